import * as z from 'zod';
import { pathParametersOf, type Stub, type StubReply, type StubResponse, type StubRoute } from '../../model/stub.js';
import { headOf } from '../../model/text.js';
import {
  type CallContext,
  type CloneDefinition,
  defineClone,
  defineCollection,
  type Operation,
  type Tables,
} from '../../world/define-clone.js';
import { Gap, type Reply } from '../../world/exchange.js';
import { identityOf } from './identity.js';
import { meets } from './matching.js';
import { replyOf } from './replies.js';
import { partsOf, readStubParameters } from './request.js';

const LONGEST_SHOWN_INPUT = 200;

const collections = {
  // A stub has no records to change, so each write that it takes is kept as one, to show as a side effect.
  requests: defineCollection({
    schema: z.strictObject({ id: z.number(), operation: z.string(), method: z.string(), path: z.string() }),
    key: ['id'],
    label: 'request {method} {path}',
    role: 'calls',
  }),
  // As records, the counts are forked for each trial and saved with a session.
  counters: defineCollection({
    schema: z.strictObject({ name: z.string(), count: z.number() }),
    key: ['name'],
    label: 'counter {name}',
    role: 'private',
  }),
};

type Declared = typeof collections;

export function stubClone(stub: Stub): CloneDefinition {
  return defineClone({
    ...identityOf(stub),
    collections,
    seeders: [],
    readParameters: readStubParameters,
    operations: stub.routes.map(operationOf),
  });
}

function operationOf(route: StubRoute): Operation<Declared> {
  const pathParameters = pathParametersOf(route.route);
  return {
    name: route.name,
    tool: route.name,
    summary: route.summary,
    route: route.route,
    writes: route.writes,
    input: () => inputOf(route, pathParameters),
    handle: (_, context) => answer(route, pathParameters, context),
  };
}

/** The types only describe the tool. Which values get which answer is for the stub's conditions to say. */
function inputOf({ parameters }: StubRoute, pathParameters: string[]): z.ZodType {
  const described = Object.entries(parameters).map(([name, about]) => [
    name,
    z
      .unknown()
      .meta({ ...about })
      .optional(),
  ]);
  const inPath = pathParameters.map((name) => [name, z.union([z.string(), z.number()])]);
  return z.looseObject(Object.fromEntries([...described, ...inPath]));
}

function answer(route: StubRoute, pathParameters: string[], context: CallContext<Declared>): Reply {
  const { db, clock, request, parameters } = context;
  const parts = partsOf(context, pathParameters);
  const position = route.responses.findIndex(({ when }) => meets(parts, when));
  const response = route.responses[position];
  if (!response) {
    const sent = headOf(JSON.stringify(parameters), LONGEST_SHOWN_INPUT);
    throw new Gap(`${route.route} with ${sent}, which no response of its stub matches`);
  }
  const reply = replyInTurn(response, countUp(db, `${route.name} ${position}`));
  if (!reply) throw new Gap(`another call to ${route.route}, as its sequence has ended`);
  // After a 5xx nobody knows whether the change was made, so only a 4xx counts as no change.
  const isRefused = reply.status >= 400 && reply.status < 500;
  if (route.writes && !isRefused) {
    db.requests.insert({ id: countUp(db, ''), operation: route.name, method: request.method, path: request.path });
  }
  return replyOf(reply, { ...parts, count: countUp(db, route.name), now: new Date(clock.now()).toISOString() });
}

function replyInTurn({ sequence, afterLast }: StubResponse, turn: number): StubReply | undefined {
  if (afterLast === 'restart') return sequence[(turn - 1) % sequence.length];
  return sequence[turn - 1] ?? (afterLast === 'repeat' ? sequence.at(-1) : undefined);
}

function countUp(db: Tables<Declared>, name: string): number {
  const count = (db.counters.get(name)?.count ?? 0) + 1;
  db.counters.put({ name, count });
  return count;
}
