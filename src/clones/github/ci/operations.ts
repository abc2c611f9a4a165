import type { GitHubOperation } from '../context.js';
import { checkOperations } from './check-operations.js';
import { logOperations } from './logs.js';
import { runOperations } from './run-operations.js';
import { workflowOperations } from './workflow-operations.js';

export const ciOperations: GitHubOperation[] = [
  ...checkOperations,
  ...workflowOperations,
  ...runOperations,
  ...logOperations,
];
