import { stubClone } from '../../src/clones/stub/index.js';
import { readStub } from '../../src/formats/stubs/stub-file.js';
import { startWorld } from '../support/world.js';

export function readRoutes(routes) {
  return readStub({ value: { host: 'api.test', routes }, file: 'api.json', lineOf: () => 1 });
}

/** Serves a stub with these routes until the test ends. */
export async function serve(routes) {
  const { origins, evidence } = await startWorld({ api: {} }, { own: [stubClone(readRoutes(routes))] });
  const text = async (path, options) => (await fetch(origins.api + path, options)).text();
  return { origin: origins.api, evidence, text };
}

export function postJson(value) {
  return { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) };
}
