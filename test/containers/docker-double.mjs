// Stands in for the `docker` program, after its reference pages. It refuses any flag that it does not model. A
// container really runs: in Linux namespaces, with its mounts, its network and nothing but its own environment.
// An image is this machine's programs with the files that its Dockerfile copies; RUN lines are not run.
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

const { DOUBLE_STATE: state, DOUBLE_FAILS: failing, DOUBLE_PATH: imagePath, DOUBLE_MODULES: modules } = process.env;
const ENGINE_FAILED = 125;
const [command, ...rest] = process.argv.slice(2);

const fileOf = (kind, name) => join(state, `${kind}-${encodeURIComponent(name)}.json`);
const load = (kind, name) => fs.existsSync(fileOf(kind, name)) && JSON.parse(fs.readFileSync(fileOf(kind, name)));
const save = (kind, name, value) => fs.writeFileSync(fileOf(kind, name), JSON.stringify(value));
const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;
const toPair = (text) => text.split(/=(.*)/s).slice(0, 2);

function fail(message, code = 1) {
  console.error(`docker: ${message}`);
  process.exit(code);
}

function emptyImage(name) {
  const Id = `sha256:${createHash('sha256').update(name).digest('hex')}`;
  return { Id, Config: { Env: [`PATH=${imagePath}`, 'HOME=/tmp'], WorkingDir: '/', Cmd: [], Entrypoint: [] } };
}

function build() {
  const options = { tag: { type: 'string' }, file: { type: 'string' } };
  const { values, positionals } = parseArgs({ args: rest, options, allowPositionals: true });
  const image = { ...emptyImage(values.tag), files: fs.mkdtempSync(join(state, 'files-')) };
  const { Config } = image;
  for (const line of fs.readFileSync(values.file, 'utf8').replaceAll('\\\n', '').split('\n')) {
    const [, instruction, text] = /^(\w+) (.*)/.exec(line) ?? [];
    if (instruction === 'WORKDIR') Config.WorkingDir = text;
    if (instruction === 'ENV') Config.Env.push(text);
    if (instruction === 'CMD') Config.Cmd = JSON.parse(text);
    if (instruction === 'ENTRYPOINT') Config.Entrypoint = JSON.parse(text);
    if (instruction !== 'COPY') continue;
    const [source] = text.split(' ');
    if (!fs.existsSync(resolve(positionals[0], source))) fail(`failed to solve: "/${source}": not found`);
    fs.cpSync(resolve(positionals[0], source), join(image.files, source), { recursive: true });
  }
  for (const name of [values.tag, image.Id]) save('image', name, image);
}

const RUN_OPTIONS = {
  ...Object.fromEntries(['rm', 'interactive'].map((name) => [name, { type: 'boolean' }])),
  ...Object.fromEntries(
    ['name', 'network', 'log-driver', 'user', 'entrypoint'].map((name) => [name, { type: 'string' }]),
  ),
  ...Object.fromEntries(
    ['mount', 'tmpfs', 'env', 'env-file'].map((name) => [name, { type: 'string', multiple: true }]),
  ),
};

/** Flags end at the image's name. */
function readRun() {
  let end = 0;
  while (rest[end].startsWith('--')) end += RUN_OPTIONS[rest[end].slice(2)]?.type === 'string' ? 2 : 1;
  const { values } = parseArgs({ args: rest.slice(0, end), options: RUN_OPTIONS });
  const image = load('image', rest[end]) || fail(`Unable to find image '${rest[end]}' locally`, ENGINE_FAILED);
  const args = rest.slice(end + 1);
  const { Entrypoint, Cmd } = image.Config;
  const words = values.entrypoint ? [values.entrypoint, ...args] : [...Entrypoint, ...(args.length > 0 ? args : Cmd)];
  return { values, image, words };
}

function environmentOf(image, values) {
  const lines = (values['env-file'] ?? []).flatMap((file) => fs.readFileSync(file, 'utf8').split('\n'));
  const inherited = (values.env ?? []).map((name) => `${name}=${process.env[name]}`);
  return [...image.Config.Env, ...lines.filter(Boolean), ...inherited];
}

/** Shell lines that put a root folder together, in a mount namespace that ends with the container. */
function mountLines(root, image, values) {
  const bind = (source, target, flags = '--rbind') =>
    `${fs.statSync(source).isDirectory() ? 'mkdir -p' : 'test -e'} ${quote(root + target)} && mount ${flags} ${quote(source)} ${quote(root + target)}`;
  const tmpfs = (target) => `mkdir -p ${quote(root + target)} && mount -t tmpfs tmpfs ${quote(root + target)}`;
  const system = ['/bin', '/dev', '/etc', '/lib', '/lib64', '/proc', '/usr', ...imagePath.split(':')];
  const lines = [tmpfs(''), tmpfs('/tmp'), ...system.filter(fs.existsSync).map((path) => bind(path, path))];
  lines.push(bind(modules, '/node_modules'));
  if (image.files) lines.push(bind(image.files, image.Config.WorkingDir));
  for (const spec of values.tmpfs ?? []) lines.push(tmpfs(spec.split(':')[0]));
  for (const spec of values.mount ?? []) {
    const fields = spec
      .match(/"(?:[^"]|"")*"|[^,]+/g)
      .map((field) => field.replace(/^"|"$/g, '').replaceAll('""', '"'));
    const mount = Object.fromEntries(fields.map(toPair));
    if (!fs.existsSync(mount.source)) fail(`bind source path does not exist: ${mount.source}`, ENGINE_FAILED);
    const target = fs.existsSync(mount.target) ? fs.realpathSync(mount.target) : mount.target;
    if (target !== mount.target)
      lines.push(`mkdir -p "$(dirname ${quote(root + target)})" && touch ${quote(root + target)}`);
    lines.push(bind(mount.source, target, 'readonly' in mount ? '--bind -o ro' : '--bind'));
  }
  return lines;
}

function enterNetwork(network) {
  if (network === 'none') return ['unshare', '--user', '--map-root-user', '--net', '--mount'];
  const other = load('container', network.replace(/^container:/, '')) || fail(`No such container`, ENGINE_FAILED);
  return ['nsenter', '--target', String(other.pid), '--user', '--net', '--preserve-credentials', 'unshare', '--mount'];
}

function run() {
  const { values, image, words } = readRun();
  if (failing === 'run' && values.network !== 'none') fail('Error response from daemon: no space left', ENGINE_FAILED);
  const root = fs.mkdtempSync(join(state, 'root-'));
  const env = environmentOf(image, values);
  const inside = ['env', '-i', `--chdir=${image.Config.WorkingDir}`, ...env, ...words].map(quote).join(' ');
  const lines = [
    'set -e',
    'ip link set lo up',
    ...mountLines(root, image, values),
    `exec chroot ${quote(root)} ${inside}`,
  ];
  const [program, ...args] = enterNetwork(values.network);
  // As with a real engine, the container does not end with this program. Two shells cut the tie of parent to child.
  const launch = `exec 3<&0; ("$@" <&3 3<&- & echo "{\\"pid\\":$!}" > "$0"; wait $!; echo $? >&4) &`;
  const record = fileOf('container', values.name);
  const child = spawn('sh', ['-c', launch, record, 'setsid', program, ...args, 'sh', '-c', lines.join('\n')], {
    env: { PATH: `${imagePath}:/usr/sbin:/sbin` },
    stdio: [values.interactive ? 'inherit' : 'ignore', 'inherit', 'inherit', 'ignore', 'pipe'],
    detached: true,
  });
  child.stdio[4].on('data', (code) => {
    if (values.rm) fs.rmSync(record, { force: true });
    process.exit(Number(code));
  });
}

function remove() {
  const options = { force: { type: 'boolean' }, volumes: { type: 'boolean' } };
  for (const name of parseArgs({ args: rest, options, allowPositionals: true }).positionals) {
    const container = load('container', name);
    fs.rmSync(fileOf('container', name), { force: true });
    // It may not lead its group yet, or may have ended already.
    if (container) spawnSync('sh', ['-c', `kill -s KILL -- -${container.pid} ${container.pid}`]);
  }
}

fs.appendFileSync(join(state, 'log.jsonl'), `${JSON.stringify({ args: [command, ...rest], env: process.env })}\n`);
if (failing === 'engine') fail('Cannot connect to the Docker daemon. Is the docker daemon running?');
const commands = {
  version: () => console.log('28.0.0'),
  pull: () => save('image', rest[0], emptyImage(rest[0])),
  image: () => console.log(JSON.stringify([load('image', rest[1]) || fail(`No such image: ${rest[1]}`)])),
  rm: remove,
  build,
  run,
};
commands[command]();
