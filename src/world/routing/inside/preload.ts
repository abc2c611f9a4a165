// Node loads this with `--require`, before the subject's own code.
import { existsSync, readFileSync } from 'node:fs';
import { handOnToChildren } from '../hand-on.js';
import { ENDED_REDIRECTION, redirectConnections } from '../redirect.js';
import {
  guardedPath,
  LATE_CERTIFICATES_VARIABLE,
  SETTINGS_VARIABLE,
  type SubjectSettings,
} from '../subject-settings.js';

const file = process.env[SETTINGS_VARIABLE];
if (file && !existsSync(file)) {
  // A shell stays routed after its session has ended, and Node must still start in it.
  redirectConnections(ENDED_REDIRECTION);
} else if (file) {
  const certificates = process.env[LATE_CERTIFICATES_VARIABLE];
  if (certificates) process.env.NODE_EXTRA_CA_CERTS = certificates;
  delete process.env[LATE_CERTIFICATES_VARIABLE];

  const settings: SubjectSettings = JSON.parse(readFileSync(file, 'utf8'));
  if (process.env.PATH) process.env.PATH = guardedPath(process.env.PATH, settings.guards);
  handOnToChildren(settings.variables, settings.preload);
  redirectConnections(settings);
}
