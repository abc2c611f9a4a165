import { defineClone } from '../../world/define-clone.js';
import { GITHUB } from '../catalogue.js';
import { accountSeeders, addDefaultUser } from './accounts/seeders.js';
import { around } from './api/around.js';
import { explain } from './api/explain.js';
import { readParameters } from './api/request.js';
import { authenticate } from './auth/authenticate.js';
import { collections } from './collections.js';
import { commentOperations } from './comments/operations.js';
import { commentSeeder } from './comments/seeders.js';
import { assigneeOperations } from './issues/assignees.js';
import { issueListOperations } from './issues/lists.js';
import { issueOperations } from './issues/operations.js';
import { issueSeeder } from './issues/seeders.js';
import { labelOperations } from './labels/operations.js';
import { labelSeeder } from './labels/seeders.js';
import { milestoneSeeder } from './milestones/seeders.js';
import { repoOperations } from './repos/operations.js';
import { repoSeeders } from './repos/seeders.js';
import { previewSeed } from './seeding/notes.js';
import { seeds } from './seeds/index.js';

export default defineClone({
  ...GITHUB,
  collections,
  operations: [
    ...repoOperations,
    ...issueOperations,
    ...issueListOperations,
    ...assigneeOperations,
    ...commentOperations,
    ...labelOperations,
  ],
  seeds,
  seeders: [
    ...accountSeeders,
    ...repoSeeders,
    labelSeeder,
    milestoneSeeder,
    issueSeeder,
    // These may be on pull requests too, so they come after them.
    commentSeeder,
  ],
  bootstrap: addDefaultUser,
  previewSeed,
  authenticate,
  explain,
  readParameters,
  unknownParameters: 'ignore',
  around,
});
