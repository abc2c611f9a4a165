import { findOrg } from '../accounts/accounts.js';
import { validationFailed } from '../api/errors.js';
import { sameName } from '../api/fields.js';
import { nodeId, type Schemas } from '../api/wire.js';
import type { Db } from '../context.js';
import type { Repo } from '../repos/collections.js';

type IssueType = NonNullable<Schemas['issue-type']>;

/** The issue types that every organization starts with. */
export const ISSUE_TYPES: IssueType[] = (
  [
    { id: 1, name: 'Task', description: 'A specific piece of work', color: 'yellow' },
    { id: 2, name: 'Bug', description: 'An unexpected problem or behavior', color: 'red' },
    { id: 3, name: 'Feature', description: 'A request, idea, or new functionality', color: 'blue' },
  ] as const
).map((type) => ({ ...type, node_id: nodeId('IssueType', type.id), is_enabled: true }));

export function findIssueType(name: string | null): IssueType | undefined {
  return name === null ? undefined : ISSUE_TYPES.find((type) => sameName(type.name, name));
}

/** The type's name as it is stored. A user's own repositories have no types. */
export function resolveIssueType(db: Db, repo: Repo, value: string | null | undefined): string | null | undefined {
  if (value === null || value === undefined) return value;
  const type = findOrg(db, repo.owner) && findIssueType(value);
  if (!type) throw validationFailed({ value, resource: 'Issue', field: 'type', code: 'invalid' });
  return type.name;
}
