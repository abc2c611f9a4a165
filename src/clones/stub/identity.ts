import type { StubAddress } from '../../model/stub.js';
import type { ServiceIdentity } from '../../world/define-clone.js';
import { standInHost } from '../../world/hosts.js';

export function identityOf({ name, hosts, credentials, baseUrlVariables }: StubAddress): ServiceIdentity {
  const standIn = Object.keys(baseUrlVariables).length > 0 ? [standInHost(name)] : [];
  return { name, hosts: [...hosts, ...standIn], credentials, baseUrlVariables };
}
