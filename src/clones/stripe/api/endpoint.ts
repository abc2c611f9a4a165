import type * as z from 'zod';
import type { Operation } from '../../../world/define-clone.js';
import { Reply } from '../../../world/exchange.js';
import { type ApiCall, type Books, find } from '../records/books.js';
import type { Kind, RowOf, StripeCollections } from '../records/collections.js';
import { respond } from './expand.js';
import { datedPaging, type Filters, pageOfRows, paging } from './lists.js';
import { expand, fields, type Shape, type Values, word } from './params.js';
import { unsupportedBy } from './unsupported.js';

export type StripeOperation = Operation<StripeCollections, ApiCall>;

type NoShape = Record<never, never>;

interface Parameters<Optional extends Shape, Required extends Shape> {
  optional?(): Optional;
  required?(): Required;
}

interface Naming {
  /** The SDK's name for it: `refunds.create`. */
  name: string;
  tool: string | false;
  summary: string;
}

export interface Endpoint<Optional extends Shape, Required extends Shape>
  extends Naming,
    Parameters<Optional, Required> {
  route: string | string[];
  /** False for a POST that changes nothing. */
  writes?: false;
  /** Returns a record or a list, which is presented and expanded, or a finished `Reply`. */
  handle(input: Values<Optional, Required>, books: Books, expanded: readonly string[]): object;
}

export function endpoint<Optional extends Shape = NoShape, Required extends Shape = NoShape>({
  optional,
  required,
  handle,
  ...declaration
}: Endpoint<Optional, Required>): StripeOperation {
  return {
    ...declaration,
    unsupported: [...unsupportedBy(declaration.name)].filter((path) => /^\w+$/.test(path)),
    input: () => fields({ ...optional?.(), expand: expand() }, required?.()),
    handle(sent, { db, ids, clock, actor, deliver }) {
      const books: Books = { db, ids, clock, now: clock.seconds(), call: actor, deliver };
      const input = sent as { expand?: string[] | null };
      const paths = input.expand ?? [];
      // Handlers store what is left of their input.
      if ('expand' in input) delete input.expand;
      const result = handle(input as Values<Optional, Required>, books, paths);
      return result instanceof Reply ? result : respond(books, result, paths);
    },
  };
}

interface RecordEndpoint<Row, Optional extends Shape, Required extends Shape> extends Parameters<Optional, Required> {
  summary?: string;
  tool?: string | false;
  handle(row: Row, input: Values<Optional, Required>, books: Books): object;
}

interface ListEndpoint<Row, Optional extends Shape> {
  optional?(): Optional;
  /** For the few lists that Stripe does not filter by `created`. */
  undated?: true;
  /** By default each parameter names an index. */
  filters?(input: Values<Optional>, books: Books): Filters;
  test?(row: Row, input: Values<Optional>): boolean;
}

/** One kind of API object. It names its endpoints, routes and tools as Stripe's SDK and MCP server do. */
export class Resource<Name extends Kind> {
  /** `payment_intent`: the path's parameter, and the noun in tool names. */
  readonly singular: string;
  readonly path: string;
  private readonly noun: string;

  constructor(
    readonly kind: Name,
    readonly sdkName: string,
    private readonly options: { path?: string; isMinor?: true } = {},
  ) {
    this.path = options.path ?? `/v1/${kind}`;
    this.singular = kind.slice(0, -1);
    this.noun = `${/^[aeiou]/.test(kind) ? 'an' : 'a'} ${this.singular.replaceAll('_', ' ')}`;
  }

  create<Optional extends Shape = NoShape, Required extends Shape = NoShape>(
    declaration: Omit<Endpoint<Optional, Required>, keyof Naming | 'route'>,
  ): StripeOperation {
    const naming = {
      name: `${this.sdkName}.create`,
      tool: this.tool(`create_${this.singular}`),
      summary: `Create ${this.noun}`,
    };
    return endpoint({ ...naming, route: `POST ${this.path}`, ...declaration });
  }

  retrieve(): StripeOperation {
    return this.on('retrieve', 'GET', { handle: (row) => row });
  }

  update<Optional extends Shape>(declaration: RecordEndpoint<RowOf<Name>, Optional, NoShape>): StripeOperation {
    return this.on('update', 'POST', declaration);
  }

  delete(handle: (row: RowOf<Name>, books: Books) => object): StripeOperation {
    const naming = { tool: this.tool(`delete_${this.singular}`), summary: `Delete ${this.noun}` };
    return this.on('del', 'DELETE', { ...naming, handle: (row, _, books) => handle(row, books) });
  }

  /** An endpoint on one record. `route` is the HTTP method, then whatever follows the record's own path. */
  on<Optional extends Shape = NoShape, Required extends Shape = NoShape>(
    method: string,
    route: string,
    { handle, required, ...declaration }: RecordEndpoint<RowOf<Name>, Optional, Required>,
  ): StripeOperation {
    const { singular, kind } = this;
    const [httpMethod, suffix = ''] = route.split(' ');
    return endpoint<Optional, Shape>({
      name: `${this.sdkName}.${method}`,
      tool: this.tool(`${method}_${singular}`),
      summary: `${method.charAt(0).toUpperCase()}${method.slice(1)} ${this.noun}`,
      route: `${httpMethod} ${this.path}/{${singular}}${suffix}`,
      ...declaration,
      required: (): Record<string, z.ZodType> => ({ [singular]: word(), ...required?.() }),
      handle: ({ [singular]: id, ...input }, books) =>
        handle(find(books, kind, id as string), input as Values<Optional, Required>, books),
    });
  }

  list<Optional extends Shape = NoShape>(declaration: ListEndpoint<RowOf<Name>, Optional> = {}): StripeOperation {
    const { optional, undated, filters, test } = declaration;
    const { kind, path } = this;
    return endpoint({
      name: `${this.sdkName}.list`,
      tool: this.tool(`list_${kind}`),
      summary: `List ${kind.replaceAll('_', ' ')}, newest first`,
      route: `GET ${path}`,
      optional: () => ({ ...optional?.(), ...(undated ? paging() : datedPaging()) }) as ReturnType<typeof datedPaging>,
      handle({ limit, starting_after, ending_before, created, ...rest }, books) {
        const input = rest as Values<Optional>;
        const chosen = filters ? filters(input, books) : (input as Filters);
        // An unknown customer is an error, where an unknown email address only matches nothing.
        if (typeof chosen.customer === 'string' && !books.db.tombstones.get('customers', chosen.customer)) {
          find(books, 'customers', chosen.customer, 'customer');
        }
        const page = { limit, starting_after, ending_before, created };
        return pageOfRows(books, kind, page, chosen, path, test && ((row) => test(row, input)));
      },
    });
  }

  /** Models take only so many tools, so what only a developer's own code calls shares one. */
  private tool(name: string): string {
    return this.options.isMinor ? 'minor' : name;
  }
}
