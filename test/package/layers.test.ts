import { expect, test } from 'vitest';
import { makeProject, ROOT, start } from '../support/cli.js';

function checkLayers(files) {
  return start(process.execPath, ['--import', 'tsx', 'scripts/layers.ts', makeProject(files)], { cwd: ROOT }).finished;
}

test('imports from higher rows and from the same folder are allowed', async () => {
  const result = await checkLayers({
    'engine/deep/a.ts': "import '../../world/b.js';\nimport '../c.js';\nimport 'node:fs';",
  });
  expect(result).toMatchObject({ code: 0, stdout: 'Layers hold in 1 files.\n' });
});

test('each kind of forbidden import fails the check', async () => {
  const { code, stdout } = await checkLayers({
    'world/static.ts': "import {\n  a,\n} from '../clones/a.js';",
    'world/type.ts': "export type { A } from '../engine/a.js';",
    'world/lazy.ts': "const load = () => import('../cli/a.js');",
    'mcp/sibling.ts': "import '../server/a.js';",
    'model/node.ts': "import { join } from 'node:path';",
    'helpers/stray.ts': '',
  });
  expect(code).toBe(1);
  expect(stdout.trim().split('\n').sort()).toEqual([
    'helpers/stray.ts: its folder is in no layer',
    'mcp/sibling.ts: mcp may not import from server ("../server/a.js")',
    'model/node.ts: model imports nothing of Node ("node:path")',
    'world/lazy.ts: world may not import from cli ("../cli/a.js")',
    'world/static.ts: world may not import from clones ("../clones/a.js")',
    'world/type.ts: world may not import from engine ("../engine/a.js")',
  ]);
});
