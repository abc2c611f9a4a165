import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ServiceIdentity } from '../define-clone.js';

/** The ways to write a remote that is not HTTPS, with `%` for the host. */
const OTHER_REMOTES = ['git@%:', 'ssh://git@%/', 'ssh://git@%:22/', 'ssh://git@%:443/', 'git+ssh://git@%/', 'git://%/'];

/** These stand in for the system's and the user's settings. Whatever the subject sets beats them. */
export function defaultGitSettings(userEnv: NodeJS.ProcessEnv): string {
  const identity = ['[user]', 'name = proofloop agent', 'email = agent@proofloop.invalid'];
  return lines(...identity, '[init]', 'defaultBranch = main', '[safe]', ...safeDirectories(userEnv));
}

/** These beat a repository's own settings, where a checkout in CI keeps its token. */
export function overridingGitSettings(
  services: readonly ServiceIdentity[],
  cloned: readonly ServiceIdentity[],
  proxyUrl: string,
  userEnv: NodeJS.ProcessEnv,
): string {
  // An empty value empties the list that earlier files built.
  const http = ['extraHeader =', `proxy = ${proxyUrl}`];
  const settings = [
    ...['[credential]', 'helper ='],
    ...['[http]', ...http, 'schannelUseSSLCAInfo = true'],
    ...['[commit]', 'gpgSign = false', '[tag]', 'gpgSign = false'],
  ];
  for (const host of services.flatMap((service) => service.hosts)) {
    if (host.startsWith('*')) continue;
    settings.push(`[url "https://${host}/"]`, ...OTHER_REMOTES.map((form) => `insteadOf = ${form.replace('%', host)}`));
    settings.push(`[http "https://${host}/"]`, ...http);
  }
  const hasNetrc = homeFiles(userEnv, '.netrc', '_netrc').length > 0;
  for (const { hosts, credentials } of cloned) {
    const token = Object.values(credentials)[0] ?? 'proofloop-dummy';
    for (const host of hosts) {
      settings.push(`[credential "https://${host}"]`, `helper = ${quoted(helperGiving(token))}`);
      // git cannot be told to ignore a netrc file, but a header of our own takes the place of what it finds there.
      const header = `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`;
      if (hasNetrc) settings.push(`[http "https://${host}/"]`, `extraHeader = ${header}`);
    }
  }
  return lines(...settings);
}

function helperGiving(token: string): string {
  const password = `'password=${token.replaceAll("'", "'\\''")}'`;
  return `!answer() { printf '%s\\n' username=x-access-token ${password}; }; answer`;
}

/** Without these, git would refuse a checkout that belongs to another user, as is common in CI. */
function safeDirectories(userEnv: NodeJS.ProcessEnv): string[] {
  const files = homeFiles(userEnv, '.gitconfig', '.config/git/config');
  return files.flatMap((file) => readFileSync(file, 'utf8').match(/^[ \t]*directory[ \t]*=.*$/gim) ?? []);
}

function homeFiles(userEnv: NodeJS.ProcessEnv, ...names: string[]): string[] {
  const home = userEnv.HOME ?? userEnv.USERPROFILE;
  return home ? names.map((name) => join(home, name)).filter(existsSync) : [];
}

function quoted(value: string): string {
  return `"${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

function lines(...texts: string[]): string {
  return `${texts.join('\n')}\n`;
}
