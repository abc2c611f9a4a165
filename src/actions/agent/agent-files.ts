import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import type { Usage } from '../../model/evidence.js';
import { isObject, type Json } from '../../model/json.js';

const LARGEST_FILE_BYTES = 16 * 1024 * 1024;
const USAGE_FIELDS = ['inputTokens', 'outputTokens', 'llmCallCount'] as const;

/** Reads and removes a JSON file that the agent may have written. Undefined if it is missing, too large or broken. */
export function takeAgentFile(path: string): Json | undefined {
  if (!existsSync(path)) return undefined;
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LARGEST_FILE_BYTES ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
  } catch {
    return undefined;
  } finally {
    rmSync(path, { recursive: true, force: true });
  }
}

/** Figures that make no sense count as none, so that a limit on tokens is ungraded rather than passed. */
export function usageFrom(metrics: unknown): Usage | undefined {
  if (!isObject(metrics) || !USAGE_FIELDS.some((field) => field in metrics)) return undefined;
  const usage: Usage = { inputTokens: 0, outputTokens: 0, llmCallCount: 0 };
  for (const field of USAGE_FIELDS) {
    const value = field in metrics ? metrics[field] : 0;
    if (typeof value !== 'number' || value < 0) return undefined;
    usage[field] = value;
  }
  return usage;
}
