import { mkdirSync } from 'node:fs';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { type ArgumentsOf, type ResultOf, unwrap } from '../../engine/sessions/remote-calls.js';
import { packagePath } from '../../system/package-root.js';
import type { Settings } from './options.js';
import type { TestWorlds } from './test-worlds.js';

const ANSWER_TIMEOUT_MS = 120_000;

export interface ThreadData {
  port: MessagePort;
  /** Becomes 1 when the answer to a call is waiting on the port. */
  answered: Int32Array;
  settings: Settings;
  testFolder: string;
}

/** Calls the clones' thread and waits for it, so that a test has no `await` to forget. */
export class ThreadLink {
  private readonly worker: Worker;
  private readonly port: MessagePort;
  private readonly answered = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  private trouble: string | undefined;

  constructor(settings: Settings, testFolder: string) {
    const { folder } = settings;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    this.worker = new Worker(packagePath('dist', 'vitest-thread.js'), {
      workerData: { port: port2, answered: this.answered, settings, testFolder } satisfies ThreadData,
      transferList: [port2],
      env: { ...process.env, TMPDIR: folder, TEMP: folder },
      execArgv: [],
    });
    this.worker.unref();
    this.worker.on('error', (error) => {
      this.trouble = `have crashed: ${error.stack}`;
    });
  }

  call<Name extends keyof TestWorlds>(
    method: Name,
    ...args: ArgumentsOf<TestWorlds, Name>
  ): ResultOf<TestWorlds, Name> {
    if (!this.trouble) {
      Atomics.store(this.answered, 0, 0);
      this.port.postMessage({ method, args });
      // The notice for the last answer may come late, and wake us before this one is there.
      let outcome = 'ok';
      while (outcome === 'ok') outcome = Atomics.wait(this.answered, 0, 0, ANSWER_TIMEOUT_MS);
      const answer = receiveMessageOnPort(this.port);
      if (answer) return unwrap(answer.message) as ResultOf<TestWorlds, Name>;
      this.trouble = 'have stopped answering';
    }
    throw new Error(`This says nothing about your code: proofloop's clones ${this.trouble}`);
  }

  close(): void {
    void this.worker.terminate();
  }
}
