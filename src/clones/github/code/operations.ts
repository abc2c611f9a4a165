import type { GitHubOperation } from '../context.js';
import { archiveOperations } from './archives.js';
import { branchOperations } from './branch-operations.js';
import { commitCommentOperations } from './commit-comments.js';
import { commitOperations } from './commit-operations.js';
import { contentOperations } from './content-operations.js';
import { objectOperations } from './object-operations.js';
import { protectionOperations } from './protection-operations.js';
import { refOperations } from './ref-operations.js';
import { codeSearchOperations } from './search.js';
import { statusOperations } from './status-operations.js';
import { summaryOperations } from './summaries.js';
import { transportOperations } from './transport.js';

export const codeOperations: GitHubOperation[] = [
  ...contentOperations,
  ...branchOperations,
  ...commitOperations,
  ...commitCommentOperations,
  ...archiveOperations,
  ...summaryOperations,
  ...refOperations,
  ...objectOperations,
  ...statusOperations,
  ...protectionOperations,
  ...codeSearchOperations,
  ...transportOperations,
];
