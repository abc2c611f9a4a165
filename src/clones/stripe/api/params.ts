import * as z from 'zod';
import { integer, seedTime } from '../../../world/parameters.js';
import type { MetadataChanges } from '../records/metadata.js';
import { CURRENCIES } from '../records/money.js';
import type { Address } from '../records/types.js';

const LONGEST_TEXT = 5000;
const LONGEST_METADATA_KEY = 40;
const LONGEST_METADATA_VALUE = 500;

export type Shape = Record<string, z.ZodType>;
export type Values<Optional extends Shape, Required extends Shape = Record<never, never>> = {
  [Name in keyof Optional]?: z.output<Optional[Name]>;
} & { [Name in keyof Required]: z.output<Required[Name]> };

/** An object of parameters: those that may be left out, then those that may not. Any other is refused. */
export function fields<Optional extends Shape, Required extends Shape = Record<never, never>>(
  optional: Optional,
  required?: Required,
): z.ZodType<Values<Optional, Required>> {
  const shape: Shape = { ...required };
  for (const [name, schema] of Object.entries(optional)) shape[name] = optionalOf(schema);
  return z.strictObject(shape) as unknown as z.ZodType<Values<Optional, Required>>;
}

const optionals = new WeakMap<z.ZodType, z.ZodType>();

function optionalOf(schema: z.ZodType): z.ZodType {
  const optional = optionals.get(schema) ?? schema.optional();
  optionals.set(schema, optional);
  return optional;
}

/** A parameter that the empty string unsets. */
export function unsettable<Value>(schema: z.ZodType<Value>): z.ZodType<Value | null> {
  return z.preprocess((value) => (value === '' ? null : value), schema.nullable());
}

/** Schemas are immutable, and building one costs more than using it. */
export function shared<Schema>(build: () => Schema): () => Schema {
  let schema: Schema | undefined;
  return () => {
    schema ??= build();
    return schema;
  };
}

export const word = shared((): z.ZodType<string> => z.string().min(1).max(LONGEST_TEXT));
export const text = shared((): z.ZodType<string | null> => unsettable(z.string().max(LONGEST_TEXT)));
export const natural = shared((): z.ZodType<number> => integer(z.number().min(0)));
export const positive = shared((): z.ZodType<number> => integer(z.number().min(1)));
export const signed = shared((): z.ZodType<number> => integer());
/** A time in Seed State. */
export const time = shared(seedTime);
export const timestamp = shared((): z.ZodType<number> => integer(z.number().min(0).max(9_999_999_999)));

export const flag = shared((): z.ZodType<boolean> => {
  const words: Record<string, boolean> = { true: true, True: true, false: false, False: false };
  return z.preprocess((value) => (typeof value === 'string' ? (words[value] ?? value) : value), z.boolean());
});

export function decimal(schema: z.ZodNumber = z.number()): z.ZodType<number> {
  return z.preprocess((value) => (typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? +value : value), schema);
}

export const currency = shared((): z.ZodType<string> => {
  const error = ({ input }: { input: unknown }): string => `Invalid currency: ${input}.`;
  return z
    .string()
    .toLowerCase()
    .refine((code) => CURRENCIES.has(code), { error });
});

export const email = shared((): z.ZodType<string | null> => {
  const error = ({ input }: { input: unknown }): string => `Invalid email address: ${input}`;
  return unsettable(z.string().refine((value) => value.length <= 512 && /^[^\s@]+@[^\s@]+$/.test(value), { error }));
});

export const url = shared((): z.ZodType<string> => {
  const error = 'Invalid URL: An explicit scheme (such as https) must be provided.';
  return z.string().refine((value) => /^[a-z][\w+.-]*:\/\//i.test(value) && URL.canParse(value), { error });
});

export const metadata = shared((): z.ZodType<MetadataChanges> => {
  const value = z.union([z.string(), z.number(), z.boolean(), z.null()]);
  const record = z.record(z.string(), value).check(({ value: entries, issues }) => {
    for (const key in entries) {
      const message = metadataProblem(key, String(entries[key]));
      if (message) issues.push({ code: 'custom', message, input: entries });
    }
  });
  return unsettable(record);
});

function metadataProblem(key: string, value: string): string | undefined {
  if (key.length > LONGEST_METADATA_KEY) {
    return `Metadata keys can have up to ${LONGEST_METADATA_KEY} characters, but you passed in a key that is ${key.length} characters. Invalid key: ${key}`;
  }
  if (value.length > LONGEST_METADATA_VALUE) {
    return `Metadata values can have up to ${LONGEST_METADATA_VALUE} characters, but you passed in a value that is ${value.length} characters.`;
  }
  return /[[\]]/.test(key) ? `Metadata keys cannot contain square brackets. Invalid key: ${key}` : undefined;
}

export const NO_ADDRESS: Address = {
  city: null,
  country: null,
  line1: null,
  line2: null,
  postal_code: null,
  state: null,
};

export const addressParts = shared(
  (): z.ZodType<Partial<Address>> =>
    fields({ city: text(), country: text(), line1: text(), line2: text(), postal_code: text(), state: text() }),
);

export const address = shared(
  (): z.ZodType<Address> => addressParts().transform((sent) => ({ ...NO_ADDRESS, ...sent })),
);

/** An update names only the parts of an address that change. */
export function mergeAddress(
  current: Address | null | undefined,
  parts: Partial<Address> | null | undefined,
): Address | null {
  if (parts === undefined) return current ?? null;
  return parts && { ...NO_ADDRESS, ...current, ...parts };
}

export interface Shipping {
  address: Address;
  name: string;
  carrier?: string | null;
  phone?: string | null;
  tracking_number?: string | null;
}

export const shipping = shared(
  (): z.ZodType<Shipping | null> =>
    unsettable(
      fields({ carrier: text(), phone: text(), tracking_number: text() }, { address: address(), name: word() }),
    ),
);

export const statementDescriptor = shared((): z.ZodType<string | null> => {
  const error = 'The statement descriptor must be at most 22 characters, and contain none of < > \\ \' " *.';
  return unsettable(z.string().refine((value) => /^[^<>\\'"*]{0,22}$/.test(value), { error }));
});

export const customFields = shared(
  (): z.ZodType<{ name: string; value: string }[] | null> =>
    unsettable(z.array(fields({}, { name: word(), value: word() })).max(4)),
);

export interface Range {
  gt?: number;
  gte?: number;
  lt?: number;
  lte?: number;
}

/** A time to match exactly, or bounds on one. */
export const range = shared((): z.ZodType<Range> => {
  const bounds = fields({ gt: signed(), gte: signed(), lt: signed(), lte: signed() });
  return z.preprocess((value) => (typeof value === 'object' ? value : { gte: value, lte: value }), bounds);
});

export const expand = shared((): z.ZodType<string[] | null> => unsettable(z.array(z.string())));
