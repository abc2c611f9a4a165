import type { Stub } from '../../model/stub.js';
import { type Located, Problems, refuse } from '../problems.js';
import { isFile, pathFrom } from '../text-file.js';
import { foreignKindOf, readSource } from './source.js';
import { readStub } from './stub-file.js';

/** Reads the files that a config or a scenario lists under `stubs`. `taken` has the names that no stub may have. */
export async function loadStubs(
  { value: paths, at }: Located<string[]>,
  cwd: string,
  taken: string[],
): Promise<Stub[]> {
  const problems = new Problems();
  const stubs: Stub[] = [];
  for (const path of new Set(paths)) {
    const file = pathFrom(cwd, path);
    await problems.attempt({ file }, async () => {
      if (!isFile(path)) refuse(`there is no file ${file}`, 'Give its path from the folder of this file.', at);
      const source = await readSource(path, file);
      const stub = readStub(foreignKindOf(source) ? await (await import('./convert.js')).asStubData(source) : source);
      if (taken.includes(stub.name) || stubs.some(({ name }) => name === stub.name)) {
        refuse(`another stub or clone module is already named "${stub.name}"`, 'Rename one of them.');
      }
      stubs.push(stub);
    });
  }
  problems.throwIfAny();
  return stubs;
}
