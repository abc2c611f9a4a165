import type { GitHubOperation } from '../context.js';
import { branchOperations } from './branch-operations.js';
import { commitOperations } from './commit-operations.js';
import { contentOperations } from './content-operations.js';
import { objectOperations } from './object-operations.js';
import { protectionOperations } from './protection-operations.js';
import { refOperations } from './ref-operations.js';
import { codeSearchOperations } from './search.js';
import { statusOperations } from './status-operations.js';
import { transportOperations } from './transport.js';

export const codeOperations: GitHubOperation[] = [
  ...contentOperations,
  ...branchOperations,
  ...commitOperations,
  ...refOperations,
  ...objectOperations,
  ...statusOperations,
  ...protectionOperations,
  ...codeSearchOperations,
  ...transportOperations,
];
