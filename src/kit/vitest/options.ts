import { InputError, type Problem } from '../../model/errors.js';
import { type Fields, isObject } from '../../model/json.js';
import { suggestName } from '../../model/nearest.js';

/** Carries `Settings`, as JSON, from the config to vitest's workers. */
export const SETTINGS_VARIABLE = 'PROOFLOOP_VITEST';

export interface ServiceOptions {
  /** Calls to the service's real hosts reach the clone. There is no other mode. */
  mode?: 'route';
  /** A name from `proofloop seed list`, or a JSON or YAML file. The default is `empty`. */
  seed?: string;
  /** Seed State to lay over the seed, by collection. */
  seedState?: Fields;
}

export interface CloneOptions {
  /** By clone. Calls to any other known service are refused. */
  services: Record<string, ServiceOptions>;
  /** `test`, the default, gives each test a world of its own. With `file`, the tests of a file share one. */
  isolation?: 'test' | 'file';
  /** An ISO time at which the world's clock stands still. */
  clock?: string;
  /** Each is `<clone> <METHOD> <path> <kind> [nth]`. */
  faults?: string[];
  rateLimit?: number;
  /** Other hosts that tests may reach. The default is `all`. */
  egress?: 'all' | 'none' | string[];
  webhookHosts?: string[];
  /** The config that lists `cloneModules`. The default is the one nearest to the test file. */
  config?: string;
  /** archal's setting. It runs test files one at a time. */
  testIsolation?: 'serial';
}

export interface Settings {
  options: CloneOptions;
  /** Where relative paths start. */
  cwd: string;
  /** For temporary files. vitest kills its workers, so its main process removes this. */
  folder: string;
}

/** Each key, with the values that it may have where those are few. */
type Choices<Options> = Record<keyof Options, string[] | undefined>;

const ANY = undefined;
const OPTION_CHOICES: Choices<CloneOptions> = {
  services: ANY,
  isolation: ['test', 'file'],
  clock: ANY,
  faults: ANY,
  rateLimit: ANY,
  egress: ANY,
  webhookHosts: ANY,
  config: ANY,
  testIsolation: ['serial'],
};
const SERVICE_CHOICES: Choices<ServiceOptions> = { mode: ['route'], seed: ANY, seedState: ANY };

/** A config may be JavaScript, with no types to help. The other values are checked when the world is built. */
export function checkOptions(options: CloneOptions): void {
  const services: unknown = options?.services;
  if (!isObject(services) || Object.keys(services).length === 0 || !Object.values(services).every(isObject)) {
    throw new InputError({
      place: 'services',
      cause: 'this is not a set of clones, each with its options',
      remedy: "Write it like { services: { github: { seed: 'small-project' }, slack: {} } }.",
    });
  }
  const problems = [
    ...problemsOf(options, OPTION_CHOICES, ''),
    ...Object.entries(options.services).flatMap(([name, own]) => problemsOf(own, SERVICE_CHOICES, `services.${name}.`)),
  ];
  if (problems.length > 0) throw new InputError(problems);
}

function problemsOf(given: object, choices: Record<string, string[] | undefined>, prefix: string): Problem[] {
  return Object.entries(given).flatMap(([key, value]): Problem[] => {
    const place = `${prefix}${key}`;
    if (!Object.hasOwn(choices, key)) {
      return [{ place, cause: 'unknown option', remedy: suggestName(key, Object.keys(choices)) }];
    }
    const allowed = choices[key];
    if (!allowed || value === undefined || allowed.includes(value)) return [];
    return [{ place, cause: `"${value}" is not one of the choices`, remedy: suggestName(String(value), allowed) }];
  });
}
