import { InputError } from '../../model/errors.js';
import { isObject } from '../../model/json.js';
import { schemaProblems } from '../../model/schema-problems.js';
import type { Stub } from '../../model/stub.js';
import { type Data, type DataPath, locate } from '../data.js';
import { refuse } from '../problems.js';
import { refuseValue } from '../values.js';
import { readHost, readStubName, stemOf } from './names.js';
import { readRoutes, type Within } from './routes.js';
import { type StubFile, stubFileSchema } from './schema.js';

const MOST_PROBLEMS = 20;
const DUMMY = 'proofloop-dummy';

/** Throws an `InputError` that has the file and the line. */
export function readStub(data: Data): Stub {
  const within: Within = (path, work) => {
    try {
      return work();
    } catch (error) {
      throw error instanceof InputError ? error.at(locate(data, path)) : error;
    }
  };
  const file = validated(data);
  const hosts = (['host', 'hosts'] as const).flatMap((key) =>
    [file[key] ?? []].flat().map((host, position) => {
      const path = Array.isArray(file[key]) ? [key, position] : [key];
      return within(path, () => readHost(host));
    }),
  );
  const baseUrlVariables = within(['baseUrlVariables'], () => readBaseUrlVariables(file.baseUrlVariables));
  if (hosts.length === 0 && Object.keys(baseUrlVariables).length === 0) {
    refuse(
      "nothing says which of the agent's calls are for this stub",
      'Add "host", or list the variable that holds its address under "baseUrlVariables".',
      locate(data, []),
    );
  }
  return {
    name: within(['name'], () => readStubName(file.name ?? stemOf(data.file))),
    hosts: [...new Set(hosts)],
    credentials: within(['credentials'], () => readVariables(file.credentials, DUMMY)),
    baseUrlVariables,
    routes: readRoutes(file.routes, data, within),
  };
}

function validated(data: Data): StubFile {
  if (!isObject(data.value)) refuse('this is not a stub', 'Give it a "host" and "routes".', locate(data, []));
  const parsed = stubFileSchema.safeParse(data.value, { jitless: true });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, MOST_PROBLEMS).flatMap((issue) => {
    const unknownKeys = issue.code === 'unrecognized_keys' ? issue.keys : [];
    return schemaProblems(stubFileSchema, { issues: [issue] }).map((problem, position) => {
      const path = [...issue.path, ...unknownKeys.slice(position, position + 1)] as DataPath;
      return { ...problem, file: data.file, line: data.lineOf(path) };
    });
  });
  throw new InputError(problems);
}

function readVariables(written: StubFile['credentials'], usual: string): Record<string, string> {
  const variables = isObject(written)
    ? written
    : Object.fromEntries([written ?? []].flat().map((name) => [name, usual]));
  const wrong = Object.keys(variables).find((name) => !/^[A-Za-z_]\w*$/.test(name));
  if (wrong !== undefined) refuseValue(wrong, "a variable's name", 'Use letters, digits and _, as in BILLING_URL.');
  return variables;
}

function readBaseUrlVariables(written: StubFile['baseUrlVariables']): Record<string, string> {
  const variables = readVariables(written, '');
  const wrong = Object.values(variables).find((path) => !/^(\/\S*)?$/.test(path));
  if (wrong !== undefined) refuseValue(wrong, 'a path', 'Give only what follows the host and port, as in /api/v1.');
  return variables;
}
