import {
  type CallContext,
  type CloneState,
  cloneParts,
  type Operation,
  type Seeder,
} from '../../world/define-clone.js';
import type { Webhook } from '../../world/webhooks.js';
import type { Token } from './auth/collections.js';
import type { GitHubCollections } from './collections.js';

export interface Actor {
  /** Null for a caller with no token, and for an app that signs in as itself. */
  login: string | null;
  /** Set for an app's installation token, which reaches only what it was granted. */
  grant?: Token;
  /** The id of the app whose JSON Web Token this is. */
  appId?: number;
}

export type State = CloneState<GitHubCollections>;
export type Db = State['db'];
export type Context = CallContext<GitHubCollections, Actor>;
export type GitHubOperation = Operation<GitHubCollections, Actor>;
export type GitHubSeeder = Seeder<GitHubCollections>;

/** What the domain functions and presenters need. A call's `Context` is one, and `actingAs` makes one for a seeder. */
export interface Acting extends State {
  actor: Actor;
  request: { origin: string };
  deliver(webhook: Webhook): void;
}

export const { operation, seeder } = cloneParts<GitHubCollections, Actor>();
