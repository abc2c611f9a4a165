import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Where proofloop keeps what it can make again, for all of a user's projects. */
export function cacheFolder(env: NodeJS.ProcessEnv): string {
  if (env.PROOFLOOP_CACHE_DIR) return resolve(env.PROOFLOOP_CACHE_DIR);
  const home = env.HOME || homedir();
  const usual: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(home, 'Library', 'Caches'),
    win32: env.LOCALAPPDATA,
  };
  return resolve(env.XDG_CACHE_HOME || usual[process.platform] || join(home, '.cache'), 'proofloop');
}
