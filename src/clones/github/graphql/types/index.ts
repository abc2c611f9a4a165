import type { AnyResolvers } from '../engine/fields.js';
import { accountTypes } from './accounts.js';
import { checkTypes } from './checks.js';
import { commentTypes } from './comments.js';
import { gitTypes } from './git.js';
import { issueTypes } from './issues.js';
import { protectionTypes } from './protection.js';
import { pullTypes } from './pulls.js';
import { query } from './query.js';
import { releaseTypes } from './releases.js';
import { repoTypes } from './repos.js';
import { reviewTypes } from './reviews.js';

/** The resolvers of each GraphQL type that is served from records. */
export const TYPES: Record<string, AnyResolvers> = {
  Query: query,
  ...accountTypes,
  ...repoTypes,
  ...issueTypes,
  ...commentTypes,
  ...pullTypes,
  ...reviewTypes,
  ...gitTypes,
  ...protectionTypes,
  ...checkTypes,
  ...releaseTypes,
};
