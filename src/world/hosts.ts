/** Whether `host` is `pattern`, where `*.` stands for any subdomain. */
export function matchesHost(pattern: string, host: string): boolean {
  const name = host.toLowerCase().replace(/\.$/, '');
  const wanted = pattern.toLowerCase();
  return wanted.startsWith('*.') ? name.endsWith(wanted.slice(1)) : name === wanted;
}

export function isAmong(patterns: readonly string[], host: string): boolean {
  return patterns.some((pattern) => matchesHost(pattern, host));
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|\[::1\]|::1)$/i.test(host);
}

/** Loopback, and the other names and addresses by which a connection stays on this machine. */
export function isThisMachine(host: string): boolean {
  return isLoopback(host) || /^(0\.0\.0\.0|::|::ffff:(127\..+|7f..:.+|0:0)|.+\.localhost\.?|localhost\.)$/i.test(host);
}

/** Where a service's address variables point in a world without its clone. No machine can have such a name. */
export function standInHost(service: string): string {
  return `${service}.proofloop.invalid`;
}
