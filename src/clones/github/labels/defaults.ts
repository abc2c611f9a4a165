/** The labels that GitHub gives a new repository. */
export const DEFAULT_LABELS = [
  { name: 'bug', color: 'd73a4a', description: "Something isn't working", default: true },
  { name: 'documentation', color: '0075ca', description: 'Improvements or additions to documentation', default: true },
  { name: 'duplicate', color: 'cfd3d7', description: 'This issue or pull request already exists', default: true },
  { name: 'enhancement', color: 'a2eeef', description: 'New feature or request', default: true },
  { name: 'good first issue', color: '7057ff', description: 'Good for newcomers', default: true },
  { name: 'help wanted', color: '008672', description: 'Extra attention is needed', default: true },
  { name: 'invalid', color: 'e4e669', description: "This doesn't seem right", default: true },
  { name: 'question', color: 'd876e3', description: 'Further information is requested', default: true },
  { name: 'wontfix', color: 'ffffff', description: 'This will not be worked on', default: true },
];
