import type { Redirection } from './redirect.js';

/** Names the file of `SubjectSettings`. */
export const SETTINGS_VARIABLE = 'PROOFLOOP_ROUTING';

/** What the Node preload and the Python shim are told, as JSON. */
export interface SubjectSettings extends Redirection {
  version: 1;
  /** The variables that routing needs, which are handed on to a child that is started without them. */
  variables: string[];
  /** The option of NODE_OPTIONS that loads the preload. */
  preload: string;
  /** The folder of the guards for `node` and `python`, where there is one. */
  guards?: string;
}

/** `path` with the guards' folder ahead of every other. */
export function guardedPath(path: string | undefined, guards: string | undefined): string | undefined {
  if (!path || !guards) return path;
  return [guards, ...path.split(':').filter((folder) => folder !== guards)].join(':');
}

/** Stands in for NODE_EXTRA_CA_CERTS until Node has started. */
export const LATE_CERTIFICATES_VARIABLE = 'PROOFLOOP_EXTRA_CA_CERTS';
