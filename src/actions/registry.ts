import { InputError } from '../model/errors.js';
import { suggestName } from '../model/nearest.js';
import type { Action } from './define-action.js';

/** Each is imported only when a plan names it. */
const BUILT_IN = new Map<string, () => Promise<{ default: Action }>>([
  ['agent.run', () => import('./agent/run-agent.js')],
  ['agent.service', () => import('./service-agent/run-service.js')],
  ['agent.model', () => import('./model-agent/run-model.js')],
  ['agent.container', () => import('./container/run-container.js')],
]);

export async function loadAction(name: string, own: readonly Action[]): Promise<Action> {
  const found = own.find((action) => action.name === name) ?? (await BUILT_IN.get(name)?.())?.default;
  if (found) return found;
  const names = [...BUILT_IN.keys(), ...own.map((action) => action.name)];
  throw new InputError({ cause: `unknown action "${name}"`, remedy: suggestName(name, names) });
}
