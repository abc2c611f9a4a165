import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type { Authority } from './authority.js';

/** Each names a file that replaces its client's roots, so it has to hold the usual roots as well as ours. */
const BUNDLE_VARIABLES = [
  'SSL_CERT_FILE',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'GIT_SSL_CAINFO',
  'HTTPLIB2_CA_CERTS',
];

/** Each names a file that adds to its client's roots. */
const EXTRA_VARIABLES = ['NODE_EXTRA_CA_CERTS', 'DENO_CERT'];

/** Debian, Fedora, openSUSE, and macOS or Alpine. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** For each variable, a file with what the user's client trusted before and our authority. */
export function trustFiles(authority: Authority, env: NodeJS.ProcessEnv, cwd = '.'): Record<string, string> {
  const bundleOf = (path: string | undefined): string | undefined => {
    const file = path && resolve(cwd, path);
    const stats = file ? statSync(file, { throwIfNoEntry: false }) : undefined;
    if (!file || !stats?.isFile()) return undefined;
    return authority.bundle(`${file} ${stats.size} ${stats.mtimeMs}`, () => readFileSync(file, 'utf8'));
  };
  let usual: string | undefined;
  for (const path of [env.SSL_CERT_FILE, ...SYSTEM_BUNDLES]) usual ??= bundleOf(path);
  usual ??= authority.bundle(process.version, nodeRoots);

  const files: Record<string, string> = {};
  for (const name of BUNDLE_VARIABLES) files[name] = bundleOf(env[name]) ?? usual;
  for (const name of EXTRA_VARIABLES) files[name] = bundleOf(env[name]) ?? authority.bundle();
  return files;
}

/** As PEM, every root that one of the user's clients would trust. */
export function userRoots(env: NodeJS.ProcessEnv): string[] {
  const isFile = (path: string | undefined): path is string =>
    Boolean(path && statSync(path, { throwIfNoEntry: false })?.isFile());
  const named = [...BUNDLE_VARIABLES, ...EXTRA_VARIABLES].map((name) => env[name]);
  const files = new Set([...named, SYSTEM_BUNDLES.find(isFile)].filter(isFile));
  return [nodeRoots(), ...[...files].map((file) => readFileSync(file, 'utf8'))];
}

function nodeRoots(): string {
  // Loaded only here, since most runs never need TLS in this process.
  const tls: typeof import('node:tls') = createRequire(import.meta.url)('node:tls');
  return tls.rootCertificates.join('\n');
}
