import type { Vocabulary } from '../../../model/vocabulary.js';
import { IN_REPO } from '../api/fields.js';

const STATE_FIELDS = ['state', 'state_reason'];
const LOCK_FIELDS = ['locked', 'active_lock_reason'];

/** How criteria speak of issues and pull requests alike. */
export const THREAD_VOCABULARY: Omit<Vocabulary, 'nouns'> = {
  states: {
    open: { holds: 'it.state == "open"', fields: STATE_FIELDS },
    closed: { holds: 'it.state == "closed"', fields: STATE_FIELDS },
    reopened: {
      holds: 'it.state == "open" && it.state_reason == "reopened"',
      from: 'it.state == "closed"',
      fields: STATE_FIELDS,
    },
    locked: { holds: 'it.locked', fields: LOCK_FIELDS },
    unlocked: { holds: '!it.locked', fields: LOCK_FIELDS },
    assigned: { holds: 'size(it.assignees) > 0', fields: ['assignees'] },
    unassigned: { holds: 'size(it.assignees) == 0', fields: ['assignees'] },
    unlabeled: { holds: 'size(it.labels) == 0', fields: ['labels'] },
    unlabelled: { holds: 'size(it.labels) == 0', fields: ['labels'] },
  },
  creationVerbs: ['opened', 'filed'],
  nameField: 'title',
  textFields: ['title', 'body'],
  mentions: [{ pattern: '#(\\d+)', field: 'number' }],
  fields: {
    title: { field: 'title', kind: 'text' },
    body: { field: 'body', kind: 'text' },
    description: { field: 'body', kind: 'text' },
    number: { field: 'number', kind: 'number' },
    state: { field: 'state', kind: 'text' },
    label: { field: 'labels', kind: 'list', phrases: ['labeled', 'labelled', 'tagged'] },
    assignee: { field: 'assignees', kind: 'list', phrases: ['assigned to'] },
    author: { field: 'user', kind: 'text', phrases: ['authored by'] },
    milestone: { field: 'milestone', kind: 'text' },
  },
  links: [IN_REPO],
};
