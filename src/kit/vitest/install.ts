import { InputError } from '../../model/errors.js';
import type { Environment } from '../../system/process/run-process.js';
import { handOnToChildren } from '../../world/routing/hand-on.js';
import { redirectConnections } from '../../world/routing/redirect.js';
import { SETTINGS_VARIABLE as ROUTING_VARIABLE } from '../../world/routing/subject-settings.js';
import { findInstalled, type Installed, setInstalled } from './installed.js';
import { ThreadLink } from './thread-link.js';

/**
 * Routes this process and its children to the clones. It is not undone when a file ends, because a late timer would
 * then reach the real service with the real credentials. A worker that runs several files keeps its clones.
 */
export function install(settings: string, testFolder: string, expectPassed: Installed['expectPassed']): Installed {
  const earlier = findInstalled();
  if (earlier?.settings === settings) {
    applyVariables(earlier.wiring.variables);
    return Object.assign(earlier, { expectPassed });
  }
  earlier?.uninstall();
  refuseSecondRouting();
  const link = new ThreadLink(JSON.parse(settings), testFolder);
  const wiring = link.call('wiring');
  const originals = Object.fromEntries(Object.keys(wiring.variables).map((name) => [name, process.env[name]]));
  applyVariables(wiring.variables);
  handOnToChildren(Object.keys(wiring.variables));
  const restoreConnections = redirectConnections(wiring.redirection);
  const uninstall = (): void => {
    restoreConnections();
    applyVariables(originals);
    link.close();
    setInstalled(undefined);
  };
  const installed = { settings, link, wiring, expectPassed, uninstall };
  setInstalled(installed);
  return installed;
}

function applyVariables(variables: Environment): void {
  for (const [name, value] of Object.entries(variables)) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
}

function refuseSecondRouting(): void {
  if (!process.env[ROUTING_VARIABLE]) return;
  throw new InputError({
    cause: 'vitest was started already routed to other clones, so its tests cannot have their own',
    remedy: 'Run proofloop_unroute first, or start vitest outside `proofloop run`.',
  });
}
