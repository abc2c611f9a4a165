import { MalformedGitData } from './objects.js';

export const FLUSH = Buffer.from('0000');
export const DELIMITER = Buffer.from('0001');
export const BANDS = { data: 1, message: 2 };

const LENGTH_BYTES = 4;
const LARGEST_BAND_PAYLOAD = 65_515;

/** One line of git's wire protocol, with its length in front. */
export function packet(line: string): Buffer {
  return framed(Buffer.from(`${line}\n`));
}

/** Data for one band of a `side-band-64k` stream. */
export function inBand(band: number, data: Buffer): Buffer[] {
  const packets: Buffer[] = [];
  for (let start = 0; start < data.length; start += LARGEST_BAND_PAYLOAD) {
    packets.push(framed(Buffer.of(band), data.subarray(start, start + LARGEST_BAND_PAYLOAD)));
  }
  return packets;
}

function framed(...parts: Buffer[]): Buffer {
  const length = parts.reduce((sum, part) => sum + part.length, LENGTH_BYTES);
  return Buffer.concat([Buffer.from(length.toString(16).padStart(LENGTH_BYTES, '0')), ...parts]);
}

export class PacketReader {
  private position = 0;

  constructor(private readonly data: Buffer) {}

  /** What has not been read, such as the pack after a push's commands. */
  get rest(): Buffer {
    return this.data.subarray(this.position);
  }

  /** The lines up to the next flush or delimiter, or to the end. */
  section(): string[] {
    const lines: string[] = [];
    while (this.position < this.data.length) {
      const start = this.position;
      const digits = this.data.toString('latin1', start, start + LENGTH_BYTES);
      const length = Number.parseInt(digits, 16);
      if (!/^[0-9a-f]{4}$/i.test(digits) || start + length > this.data.length) {
        throw new MalformedGitData('protocol error: bad line length');
      }
      this.position += Math.max(length, LENGTH_BYTES);
      if (length < LENGTH_BYTES) break;
      lines.push(this.data.toString('utf8', start + LENGTH_BYTES, this.position).replace(/\n$/, ''));
    }
    return lines;
  }
}

/** What follows a keyword, in each line that starts with it. */
export function valuesOf(lines: readonly string[], keyword: string): string[] {
  return lines.filter((line) => line.startsWith(`${keyword} `)).map((line) => line.slice(keyword.length + 1));
}
