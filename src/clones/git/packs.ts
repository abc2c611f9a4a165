import { createHash } from 'node:crypto';
import { constants, deflateSync, inflateSync } from 'node:zlib';
import { messageOf } from '../../model/errors.js';
import type { ObjectStore } from './object-store.js';
import { type GitObject, MalformedGitData, type ObjectType } from './objects.js';

const TYPE_CODES: readonly (ObjectType | undefined)[] = [undefined, 'commit', 'tree', 'blob', 'tag'];
const OFFSET_DELTA = 6;
const REF_DELTA = 7;
const HEADER_BYTES = 12;
const SHA_BYTES = 20;
export const LARGEST_UNPACKED_BYTES = 256 * 1024 * 1024;

/** A pack that would take more memory than a clone allows itself. */
export class PackTooLarge extends Error {}

interface Delta {
  offset: number;
  /** An offset in the pack, or a SHA. */
  base: number | string;
  instructions: Buffer;
}

/** Every trial that clones a seeded repository sends the same objects. */
const packedEntries = new WeakMap<GitObject, Buffer>();

export function writePack(objects: readonly GitObject[]): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  header.write('PACK');
  header.writeUInt32BE(2, 4);
  header.writeUInt32BE(objects.length, 8);
  const content = Buffer.concat([header, ...objects.map(packedEntry)]);
  return Buffer.concat([content, checksumOf(content)]);
}

function packedEntry(object: GitObject): Buffer {
  const known = packedEntries.get(object);
  if (known) return known;
  const { type, body } = object;
  const header: number[] = [];
  let byte = (TYPE_CODES.indexOf(type) << 4) | (body.length & 0x0f);
  for (let rest = body.length >>> 4; rest > 0; rest >>>= 7) {
    header.push(byte | 0x80);
    byte = rest & 0x7f;
  }
  const entry = Buffer.concat([Buffer.from([...header, byte]), deflateSync(body, { level: constants.Z_BEST_SPEED })]);
  packedEntries.set(object, entry);
  return entry;
}

/** Stores a pack's objects and gives their SHAs. Deltas may build on objects already stored, as a thin pack's do. */
export function readPack(pack: Buffer, objects: ObjectStore): string[] {
  if (pack.length < HEADER_BYTES + SHA_BYTES || pack.toString('latin1', 0, 4) !== 'PACK') {
    throw new MalformedGitData('bad pack header');
  }
  const content = pack.subarray(0, -SHA_BYTES);
  if (!checksumOf(content).equals(pack.subarray(-SHA_BYTES))) throw new MalformedGitData('pack checksum mismatch');
  const budget = new Budget();
  const cursor = new Cursor(content, HEADER_BYTES);
  const stored = new Map<number, string>();
  let deltas: Delta[] = [];
  for (let remaining = pack.readUInt32BE(8); remaining > 0; remaining -= 1) {
    const offset = cursor.position;
    const first = cursor.byte();
    const code = (first >> 4) & 7;
    const size = budget.spend((first & 0x0f) + (first & 0x80 ? cursor.size() * 16 : 0));
    const type = TYPE_CODES[code];
    if (type) {
      stored.set(offset, objects.write(type, cursor.inflate(size)));
      continue;
    }
    if (code !== OFFSET_DELTA && code !== REF_DELTA) throw new MalformedGitData(`unknown object type ${code}`);
    const base = code === OFFSET_DELTA ? offset - cursor.distance() : cursor.take(SHA_BYTES).toString('hex');
    deltas.push({ offset, base, instructions: cursor.inflate(size) });
  }
  while (deltas.length > 0) {
    const waiting: Delta[] = [];
    for (const delta of deltas) {
      const base = objects.find(typeof delta.base === 'string' ? delta.base : (stored.get(delta.base) ?? ''));
      if (base) stored.set(delta.offset, objects.write(base.type, applyDelta(base.body, delta.instructions, budget)));
      else waiting.push(delta);
    }
    if (waiting.length === deltas.length) throw new MalformedGitData(`pack has ${waiting.length} unresolved deltas`);
    deltas = waiting;
  }
  return [...stored.values()];
}

function applyDelta(base: Buffer, instructions: Buffer, budget: Budget): Buffer {
  const cursor = new Cursor(instructions, 0);
  if (cursor.size() !== base.length) throw new MalformedGitData('delta does not fit its base');
  const result = Buffer.alloc(budget.spend(cursor.size()));
  let written = 0;
  while (cursor.position < instructions.length) {
    const command = cursor.byte();
    const piece =
      command & 0x80
        ? new Cursor(base, cursor.sparseNumber(command & 0x0f)).take(cursor.sparseNumber((command >> 4) & 7) || 0x10000)
        : cursor.take(command);
    if (command === 0 || written + piece.length > result.length) throw new MalformedGitData('bad delta');
    written += piece.copy(result, written);
  }
  if (written !== result.length) throw new MalformedGitData('bad delta');
  return result;
}

function checksumOf(content: Buffer): Buffer {
  return createHash('sha1').update(content).digest();
}

class Budget {
  private spent = 0;

  spend(bytes: number): number {
    this.spent += bytes;
    if (!(this.spent <= LARGEST_UNPACKED_BYTES)) throw new PackTooLarge();
    return bytes;
  }
}

/** Reads the number and data encodings of gitformat-pack(5). */
class Cursor {
  constructor(
    private readonly data: Buffer,
    public position: number,
  ) {}

  take(length: number): Buffer {
    if (this.position + length > this.data.length) throw new MalformedGitData('pack ends early');
    this.position += length;
    return this.data.subarray(this.position - length, this.position);
  }

  byte(): number {
    return this.take(1).readUInt8();
  }

  /** Seven bits a byte, least significant first. */
  size(): number {
    let size = 0;
    for (let scale = 1, byte = 0x80; byte & 0x80; scale *= 128) {
      byte = this.byte();
      size += (byte & 0x7f) * scale;
    }
    return size;
  }

  /** How far back an offset delta's base is. */
  distance(): number {
    let distance = -1;
    for (let byte = 0x80; byte & 0x80; ) {
      byte = this.byte();
      distance = (distance + 1) * 128 + (byte & 0x7f);
    }
    return distance;
  }

  /** A little-endian number, of which only the bytes flagged in `present` are written. */
  sparseNumber(present: number): number {
    let value = 0;
    for (let index = 0; present >> index; index += 1) {
      if (present & (1 << index)) value += this.byte() * 256 ** index;
    }
    return value;
  }

  inflate(size: number): Buffer {
    try {
      // A fitting chunk size matters: a small result would otherwise keep a whole 16 KiB chunk alive.
      const options = { info: true, maxOutputLength: size + 1, chunkSize: size + constants.Z_MIN_CHUNK };
      const { buffer, engine } = inflateSync(this.data.subarray(this.position), options) as unknown as Inflated;
      if (buffer.length !== size) throw new Error('wrong size');
      this.position += engine.bytesWritten;
      return buffer;
    } catch (error) {
      throw new MalformedGitData(`bad object at offset ${this.position}: ${messageOf(error)}`);
    }
  }
}

/** What zlib returns with `info`, which Node's types leave out. `bytesWritten` is the input that it used. */
interface Inflated {
  buffer: Buffer;
  engine: { bytesWritten: number };
}
