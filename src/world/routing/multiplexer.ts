import { Duplex, type Readable, type Writable } from 'node:stream';

/** A frame is its kind in one byte, its channel and its payload's length in four each, and then the payload. */
const HEADER_BYTES = 9;
const KINDS = ['open', 'data', 'taken', 'end', 'close', 'signal'] as const;
const NOTHING = Buffer.alloc(0);

type Kind = (typeof KINDS)[number];

export interface MultiplexerEvents {
  /** The other side has opened a channel. Only one of the two sides may open them. */
  onChannel?(channel: Duplex, label: string): void;
  /** The other side has called `signal`. Everything that it sent before that has arrived. */
  onSignal(): void;
}

/** Carries many two-way channels over one pair of pipes. Node's HTTP/2 would do, but it fails on anything but a socket. */
export class Multiplexer {
  private readonly channels = new Map<number, Channel>();
  private unread: Buffer = NOTHING;
  private opened = 0;

  constructor(
    input: Readable,
    private readonly output: Writable,
    private readonly events: MultiplexerEvents,
  ) {
    input.on('data', (chunk: Buffer) => this.read(chunk));
    input.on('close', () => this.closeChannels());
    output.on('error', () => this.closeChannels());
  }

  open(label: string): Duplex {
    const id = ++this.opened;
    this.send('open', id, Buffer.from(label));
    return this.add(id);
  }

  signal(): void {
    this.send('signal', 0);
  }

  closeChannels(): void {
    for (const channel of this.channels.values()) channel.destroy();
  }

  private add(id: number): Channel {
    const channel = new Channel((kind, payload) => this.send(kind, id, payload));
    this.channels.set(id, channel);
    return channel.once('close', () => this.channels.delete(id));
  }

  private send(kind: Kind, id: number, payload: Buffer = NOTHING): void {
    const header = Buffer.alloc(HEADER_BYTES, KINDS.indexOf(kind));
    header.writeUInt32BE(id, 1);
    header.writeUInt32BE(payload.length, 5);
    this.output.write(Buffer.concat([header, payload]));
  }

  private read(chunk: Buffer): void {
    this.unread = Buffer.concat([this.unread, chunk]);
    while (this.unread.length >= HEADER_BYTES) {
      const frame = this.unread;
      const end = HEADER_BYTES + frame.readUInt32BE(5);
      if (frame.length < end) return;
      this.unread = frame.subarray(end);
      this.receive(KINDS[frame.readUInt8(0)], frame.readUInt32BE(1), frame.subarray(HEADER_BYTES, end));
    }
  }

  private receive(kind: Kind | undefined, id: number, payload: Buffer): void {
    if (kind === 'signal') this.events.onSignal();
    else if (kind === 'open') this.events.onChannel?.(this.add(id), payload.toString());
    else this.channels.get(id)?.receive(kind, payload);
  }
}

/** It sends a chunk only when the last has been taken, so a slow reader holds up its own channel and no other. */
class Channel extends Duplex {
  private onTaken: (() => void) | undefined;
  private owesTaken = false;
  private hasEnded = false;
  private isAbandoned = false;

  constructor(private readonly send: (kind: Kind, payload?: Buffer) => void) {
    super();
  }

  receive(kind: Kind | undefined, payload: Buffer): void {
    switch (kind) {
      case 'data':
        this.owesTaken = true;
        if (this.push(payload)) this._read();
        break;
      case 'taken':
        this.release();
        break;
      case 'end':
        this.hasEnded = true;
        this.push(null);
        break;
      case 'close':
        this.isAbandoned = true;
        // What the other side finished sending is still to be read.
        if (this.hasEnded && !this.readableEnded) this.once('end', () => this.destroy()).release();
        else this.destroy();
    }
  }

  override _read(): void {
    if (this.owesTaken) this.send('taken');
    this.owesTaken = false;
  }

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    if (this.isAbandoned || chunk.length === 0) {
      done();
      return;
    }
    this.onTaken = done;
    this.send('data', chunk);
  }

  override _final(done: () => void): void {
    this.send('end');
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.send('close');
    done(error);
  }

  private release(): void {
    const done = this.onTaken;
    this.onTaken = undefined;
    done?.();
  }
}
