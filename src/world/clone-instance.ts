import type { Recorder } from '../model/evidence.js';
import type { FaultKind } from '../model/fault.js';
import { type CallPosition, describeCall, describeWrites } from './call-log.js';
import type { Clock } from './clock.js';
import type { Awaitable, CloneDefinition, CloneState } from './define-clone.js';
import { Dispatch } from './dispatch.js';
import type { CloneRequest, Reply } from './exchange.js';
import { type FaultSchedule, SLOW_RESPONSE_MS } from './faults.js';
import type { Traffic } from './traffic.js';
import type { WebhookSender } from './webhooks.js';

/** What the clones of one world share. */
export interface Surroundings {
  clock: Clock;
  webhooks: WebhookSender;
  record: Recorder;
  traffic: Traffic;
  nextCall(): CallPosition;
}

export interface Answer {
  reply: Reply;
  /** The transport carries out `slow` and `lost-response`. */
  fault: FaultKind | undefined;
}

/** One trial's private copy of a clone. */
export class CloneInstance {
  readonly state: CloneState;
  private current: Dispatch | undefined;
  private unfinished: Promise<unknown> | undefined;

  constructor(
    readonly definition: CloneDefinition,
    seeded: CloneState,
    private readonly faults: FaultSchedule,
    private readonly surroundings: Surroundings,
  ) {
    const db: Record<string, CloneState['db'][string]> = {};
    for (const [collection, table] of Object.entries(seeded.db)) {
      db[collection] = table.fork(({ before, after, undo }) =>
        this.current?.journal.push({ collection, before, after, undo }),
      );
    }
    this.state = { db, clock: surroundings.clock, ids: seeded.ids.fork() };
  }

  /** Answers and logs one call. Calls run one at a time, so that each is a transaction. */
  call(request: CloneRequest): Awaitable<Answer> {
    const answer = this.unfinished ? this.unfinished.then(() => this.dispatch(request)) : this.dispatch(request);
    if (answer instanceof Promise) {
      const unfinished: Promise<unknown> = Promise.allSettled([answer]).then(() => {
        if (this.unfinished === unfinished) this.unfinished = undefined;
      });
      this.unfinished = unfinished;
    }
    return answer;
  }

  /** Resolves when every call received so far is in the log. */
  async idle(): Promise<void> {
    await this.unfinished;
  }

  private dispatch(request: CloneRequest): Awaitable<Answer> {
    const dispatch = new Dispatch(this.definition, this.state, request, this.faults.next(request));
    this.current = dispatch;
    const reply = dispatch.run();
    return reply instanceof Promise ? reply.then((done) => this.log(dispatch, done)) : this.log(dispatch, reply);
  }

  private log(dispatch: Dispatch, reply: Reply): Answer {
    const { definition, surroundings } = this;
    this.current = undefined;
    surroundings.traffic.noteAnswer(dispatch.fault === 'slow' ? SLOW_RESPONSE_MS : 0);
    const call = describeCall(definition, dispatch, reply, surroundings.nextCall());
    surroundings.record({ type: 'call', call, writes: describeWrites(definition, dispatch, call.number) });
    for (const webhook of dispatch.webhooks) surroundings.webhooks.send(definition.name, webhook);
    return { reply, fault: dispatch.fault };
  }
}
