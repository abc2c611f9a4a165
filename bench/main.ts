import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { installPeers, PEER_NODE } from './peers.js';

// Installing needs the network. Measuring gets none, because promptfoo reports telemetry even when told not to.
installPeers();

const suite = [
  PEER_NODE,
  '--import',
  'tsx',
  fileURLToPath(new URL('suite.ts', import.meta.url)),
  ...process.argv.slice(2),
];
const inNamespace = ['unshare', '-rn', 'sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', 'sh'];
const hasNamespaces = spawnSync('unshare', [...inNamespace.slice(1), 'true']).status === 0;
if (!hasNamespaces) console.warn('This system has no network namespaces, so the peers run with the network.');

const [program = '', ...args] = hasNamespaces ? [...inNamespace, ...suite] : suite;
// Loading extra certificates slows the start of every Node process.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
process.exitCode = spawnSync(program, args, { stdio: 'inherit', env }).status ?? 1;
