import { partsOf, type Remote } from './fetch-plan.js';
import type { ObjectStore } from './object-store.js';
import { MalformedGitData, ZERO_SHA } from './objects.js';
import { BANDS, FLUSH, inBand, PacketReader, packet } from './packets.js';
import { readPack } from './packs.js';
import { HEADS, isValidRefName, refsClash } from './refs.js';
import { advertise } from './upload-pack.js';

const CAPABILITIES = 'report-status delete-refs side-band-64k quiet atomic ofs-delta object-format=sha1';

/** Null stands for a ref that does not exist. */
export interface RefUpdate {
  name: string;
  before: string | null;
  after: string | null;
}

export interface RefRefusal {
  /** What git prints in brackets after the ref. */
  reason: string;
  /** What git prints after `remote:`. */
  explanation?: string;
}

/** The hosting service's part in a push. */
export interface Receiver {
  refusalOf(update: RefUpdate): RefRefusal | undefined;
  apply(update: RefUpdate): void;
}

export interface PushOutcome {
  answer: Buffer[];
  /** `refs/heads/main: protected branch hook declined`, for each ref that was refused. */
  refusals: string[];
}

export function advertiseReceivePack(remote: Remote): Buffer[] {
  return advertise(remote.refs(), CAPABILITIES);
}

/** Throws `MalformedGitData` for a bad request or pack, and its caller must then discard the objects stored. */
export function receivePack(remote: Remote, receiver: Receiver, request: Buffer): PushOutcome {
  const reader = new PacketReader(request);
  const commands = reader.section().filter((line) => !line.startsWith('shallow '));
  // Before a large push, git sends an empty request to see whether it is let in.
  if (commands.length === 0) return { answer: [], refusals: [] };
  const capabilities = commands[0]?.split('\0')[1]?.split(' ') ?? [];
  const updates = commands.map(parseCommand);
  if (reader.rest.length > 0) checkConnected(remote.objects, readPack(reader.rest, remote.objects));

  const refused = new Map<RefUpdate, RefRefusal>();
  const refs = new Map(remote.refs().map(({ name, sha }) => [name, sha]));
  for (const update of updates) {
    const refusal = gitRefusalOf(update, refs, remote.objects) ?? receiver.refusalOf(update);
    if (refusal) refused.set(update, refusal);
    else if (update.after) refs.set(update.name, update.after);
    else refs.delete(update.name);
  }
  const isAbandoned = refused.size > 0 && capabilities.includes('atomic');
  for (const update of updates.filter((candidate) => !refused.has(candidate))) {
    if (isAbandoned) refused.set(update, { reason: 'atomic transaction failed' });
    else receiver.apply(update);
  }
  const refusals = [...refused].map(([{ name }, { reason }]) => `${name}: ${reason}`);
  return { answer: report(updates, refused, capabilities), refusals };
}

function parseCommand(line: string): RefUpdate {
  const [, before, after, name] = /^([0-9a-f]{40}) ([0-9a-f]{40}) ([^\0]+)/.exec(line) ?? [];
  if (!before || !after || !name) throw new MalformedGitData('protocol error: expected old/new/ref');
  return { name, before: before === ZERO_SHA ? null : before, after: after === ZERO_SHA ? null : after };
}

/** Whatever a stored object names is stored too. All other code relies on it. */
function checkConnected(objects: ObjectStore, received: readonly string[]): void {
  for (const sha of received) {
    const object = objects.read(sha);
    for (const part of partsOf(objects, object)) objects.read(part, object.type === 'commit' ? 'tree' : undefined);
    if (object.type !== 'commit') continue;
    for (const parent of objects.commit(sha).parents) objects.read(parent, 'commit');
  }
}

function gitRefusalOf(
  { name, before, after }: RefUpdate,
  refs: ReadonlyMap<string, string>,
  objects: ObjectStore,
): RefRefusal | undefined {
  if (!name.startsWith('refs/') || !isValidRefName(name.slice('refs/'.length))) return { reason: 'funny refname' };
  if (after && !objects.find(after)) return { reason: 'missing necessary objects' };
  const current = refs.get(name) ?? null;
  if (current !== before) return { reason: `cannot lock ref '${name}': is at ${current} but expected ${before}` };
  if (after && name.startsWith(HEADS) && objects.typeOf(after) !== 'commit') return { reason: 'failed to update ref' };
  const clash = before ? undefined : [...refs.keys()].find((other) => refsClash(name, other));
  return clash ? { reason: `cannot lock ref '${name}': '${clash}' exists; cannot create '${name}'` } : undefined;
}

function report(updates: RefUpdate[], refused: Map<RefUpdate, RefRefusal>, capabilities: string[]): Buffer[] {
  const lines = updates.map((update) => {
    const refusal = refused.get(update);
    return refusal ? `ng ${update.name} ${refusal.reason}` : `ok ${update.name}`;
  });
  const status = capabilities.includes('report-status') ? [packet('unpack ok'), ...lines.map(packet), FLUSH] : [];
  if (!capabilities.includes('side-band-64k')) return status;
  const explanations = [...refused.values()].map(({ explanation }) => (explanation ? `${explanation}\n` : ''));
  return [
    ...inBand(BANDS.message, Buffer.from(explanations.join(''))),
    ...inBand(BANDS.data, Buffer.concat(status)),
    FLUSH,
  ];
}
