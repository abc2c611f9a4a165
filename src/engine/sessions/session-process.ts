// The background process of one session. `startSession` sends it an order, and leaves when it has answered.
import { once } from 'node:events';
import { loadProject } from '../../formats/project.js';
import { VERSION } from '../../model/version.js';
import { serveControl } from './control.js';
import { resultOf } from './remote-calls.js';
import { Session } from './session.js';
import type { SessionOrder } from './start-session.js';
import { newSecret, SESSION_FORMAT_VERSION, type SessionState, StateFiles, thisNetwork } from './state-file.js';

const WATCH_EVERY_MS = 500;

/** Gives false when another process has got there first with the same id. */
async function serve({ id, name, root, configFile, spec, ttlMs }: SessionOrder): Promise<boolean> {
  const files = new StateFiles(process.env);
  const { registry } = await loadProject(root, configFile ?? undefined);
  const session = await Session.open(spec, registry, ttlMs);
  process.on('exit', () => session.stage.close());
  const keys = { secret: newSecret(), proof: newSecret() };
  const state: SessionState = {
    formatVersion: SESSION_FORMAT_VERSION,
    proofloopVersion: VERSION,
    id,
    name,
    root,
    configFile,
    pid: process.pid,
    network: thisNetwork(),
    port: await serveControl(session, keys),
    ...keys,
    folder: session.stage.folder,
  };
  if (!files.publish(state)) return false;
  process.on('exit', () => files.remove(state));
  setInterval(() => {
    if (Date.now() >= session.lifetime.endMs || !files.holds(state)) process.exit();
    files.touch(state);
  }, WATCH_EVERY_MS);
  return true;
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());

const [order] = await once(process, 'message');
const result = await resultOf(() => serve(order));
process.send?.(result, undefined, undefined, () => {
  if (!('value' in result && result.value)) process.exit();
});
