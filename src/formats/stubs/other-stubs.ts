import type { Plan } from '../../model/plan.js';
import type { StubAddress } from '../../model/stub.js';
import { isAmong } from '../../world/hosts.js';
import { Problems } from '../problems.js';
import type { Draft } from '../reader.js';
import { loadStubs } from './load-stubs.js';

/** The stubs that these scenarios list. One that is broken is reported when its own scenario is read. */
export async function stubsListedBy(drafts: readonly Pick<Draft, 'stubs'>[], cwd: string): Promise<StubAddress[]> {
  const addresses: StubAddress[] = [];
  for (const path of new Set(drafts.flatMap((draft) => draft.stubs ?? []))) {
    const stubs = await new Problems().attempt({}, () => loadStubs({ value: [path], at: {} }, cwd, []));
    addresses.push(...(stubs ?? []).map(({ routes: _routes, ...address }) => address));
  }
  return addresses;
}

/** A service that one scenario stubs must not be reached for real by another, unless its `egress` names it. */
export function refusingStubs(plan: Plan, stubs: readonly StubAddress[]): Plan {
  const { egress } = plan.network;
  const isAllowed = (host: string): boolean => egress !== 'all' && isAmong(egress, host);
  const otherStubs = stubs.filter(
    ({ name, hosts }) => !plan.world.clones.some((clone) => clone.name === name) && !hosts.some(isAllowed),
  );
  return otherStubs.length > 0 ? { ...plan, otherStubs } : plan;
}
