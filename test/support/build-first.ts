import { bundle } from '../../scripts/bundle.js';

/** Tests drive the built command line, so it is rebuilt before every test run and is never stale. */
export async function setup() {
  await bundle();
}
