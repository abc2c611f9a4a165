import { repoInput } from '../api/inputs.js';
import { type GitHubOperation, operation } from '../context.js';
import { readRepo } from './access.js';
import { presentFullRepo } from './present.js';

export const repoOperations: GitHubOperation[] = [
  operation({
    name: 'repos/get',
    summary: 'Get a repository',
    route: 'GET /repos/{owner}/{repo}',
    tool: 'get_repository',
    input: () => repoInput({}),
    handle: (input, context) => presentFullRepo(context, readRepo(context, input)),
  }),
];
