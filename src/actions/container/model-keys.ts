import { InputError } from '../../model/errors.js';
import { PROVIDERS, type Provider } from '../../system/models/providers.js';
import type { Environment } from '../../system/process/run-process.js';
import type { HeldKey } from '../../world/routing/held-keys.js';

/** A local model server takes any word for a key, and that word may well be in a path or a task. */
const SHORTEST_KEY = 12;

/** The user's model keys, and what a container is given in their place. */
export interface ModelKeys {
  held: HeldKey[];
  variables: Environment;
}

/** Throws an `InputError` for a base URL that is not one. */
export function modelKeysIn(environment: Environment): ModelKeys {
  const keys: ModelKeys = { held: [], variables: {} };
  for (const provider of PROVIDERS) {
    const setVariables = provider.keyVariables.filter((name) => environment[name]?.trim());
    const secret = environment[setVariables[0] ?? '']?.trim();
    if (!secret) continue;
    const usual = new URL(provider.url);
    const placeholder = `proofloop-placeholder-${provider.names[0]}`;
    for (const name of setVariables) keys.variables[name] = placeholder;
    // The container cannot reach a gateway on this machine, so it calls the usual host and the proxy sends that on.
    const gateway = gatewayOf(provider, environment);
    if (gateway) keys.variables[gateway.variable] = usual.origin + gateway.url.pathname.replace(/\/$/, '');
    keys.held.push({ host: usual.host, placeholder, secret, origin: (gateway?.url ?? usual).origin });
  }
  return keys;
}

function gatewayOf({ urlVariables }: Provider, environment: Environment): { variable: string; url: URL } | undefined {
  const variable = urlVariables.find((name) => environment[name]?.trim());
  if (!variable) return undefined;
  const text = (environment[variable] as string).trim();
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return { variable, url: new URL(text) };
  throw new InputError({ place: variable, cause: 'this is not an HTTP address', remedy: 'Correct it, or unset it.' });
}

/** A key may be held under another name too, or inside a longer value. */
export function withoutSecrets(environment: Environment, { held }: ModelKeys): Environment {
  const secrets = held.filter(({ secret }) => secret.length >= SHORTEST_KEY);
  const hide = (value: string | undefined): string | undefined =>
    secrets.reduce((text, { secret, placeholder }) => text?.replaceAll(secret, placeholder), value);
  return Object.fromEntries(Object.entries(environment).map(([name, value]) => [name, hide(value)]));
}

export function noModelKey(): InputError {
  return new InputError({
    cause: 'this agent calls a model, and no model key is set',
    remedy: `Set one of ${PROVIDERS.map(({ keyVariables }) => keyVariables[0]).join(', ')}. It stays outside the container.`,
  });
}
