import type { Mutations } from '../engine/fields.js';
import { commentMutations } from './comments.js';
import { issueMutations } from './issues.js';
import { pullMutations } from './pulls.js';
import { repoMutations } from './repos.js';
import { reviewMutations } from './reviews.js';
import { triageMutations } from './triage.js';

export const MUTATIONS: Mutations = {
  ...issueMutations,
  ...triageMutations,
  ...commentMutations,
  ...pullMutations,
  ...reviewMutations,
  ...repoMutations,
};
