import { isIP } from 'node:net';
import type { Environment } from '../../system/process/run-process.js';
import { isThisMachine } from '../../world/hosts.js';
import { COMPATIBLE_KEY_VARIABLES, KEY_VARIABLES, type ModelApi, URL_VARIABLES } from './model-apis.js';

const DUMMY_KEY = 'proofloop-replay';
const AZURE_VARIABLES = ['AZURE_OPENAI_API_KEY', 'AZURE_OPENAI_ENDPOINT', 'OPENAI_API_VERSION'];
const SCHEME_AND_HOST = /^https?:\/\/([^/?#]*@)?[^/?#]+/i;

/** Where an agent would have sent one provider's calls. */
export interface BaseUrl {
  url: URL;
  /** The variables that lead there, each with its text. */
  variables: Record<string, string>;
  /** Nobody named it, so each SDK would have used its own spelling of the provider's address. */
  isUsual: boolean;
}

/**
 * Nothing when a variable of ours might send the agent where it would not have gone. `dotenv` is what the agent may
 * load by itself, and such loaders let a variable that is already set win.
 */
export function baseUrlOf(api: ModelApi, env: Environment, dotenv: Environment): BaseUrl | undefined {
  const hasKey = setAmong(api.keyVariables, env).length > 0;
  if (setAmong(api.urlVariables, env).length > 0) return namedUrl(api, env);
  // An agent that has no key without its file must be loading it. One that has a key may not be.
  if (setAmong(api.urlVariables, dotenv).length > 0) return hasKey ? undefined : namedUrl(api, dotenv);
  if (!hasKey && setAmong(api.keyVariables, dotenv).length === 0) return undefined;
  // OpenAI's Azure client reads the same variable, and refuses it beside an endpoint.
  const usesAzure = [env, dotenv].some((each) => setAmong(AZURE_VARIABLES, each).length > 0);
  if (api.name === 'openai' && usesAzure) return undefined;
  return { url: new URL(api.usualUrl), variables: { [api.urlVariables[0] as string]: api.usualUrl }, isUsual: true };
}

/**
 * Whether the agent can only mean the provider itself. An agent may use OpenAI's variables for another company's API,
 * and fall back to that when no base URL is set. One of ours would then send that company's key to OpenAI.
 */
export function surelyUses(api: ModelApi, env: Environment, dotenv: Environment): boolean {
  const all = { ...dotenv, ...env };
  const keys = setAmong(api.keyVariables, all).map((name) => (all[name] as string).trim());
  const hasRival = api.name === 'openai' && setAmong(COMPATIBLE_KEY_VARIABLES, all).length > 0;
  return !hasRival && keys.every((key) => api.keyShape.test(key));
}

function namedUrl(api: ModelApi, env: Environment): BaseUrl | undefined {
  const named = setAmong(api.urlVariables, env).map((name) => [name, (env[name] as string).trim()] as const);
  const text = named[0]?.[1] ?? '';
  const url = SCHEME_AND_HOST.test(text) && !text.includes('$') ? URL.parse(text) : null;
  if (!url) return undefined;
  const variables = Object.fromEntries(named.filter(([, each]) => URL.parse(each)?.origin === url.origin));
  return { url, variables, isUsual: false };
}

/** Only the origin changes, so that an SDK finds `/v1` wherever the user put it. */
export function variablesAt(origin: string, { variables }: BaseUrl): Environment {
  const moved = (text: string): string =>
    text.replace(SCHEME_AND_HOST, (_, login = '') => origin.replace('//', () => `//${login}`));
  return Object.fromEntries(Object.entries(variables).map(([name, text]) => [name, moved(text)]));
}

/** The vendors' own SDKs add the version to a base URL, and others expect it there already. */
export function pathAt({ isUsual }: BaseUrl, { versionPath }: ModelApi, path: string): string {
  return isUsual && /^\/(messages|models|files|skills)\b/.test(path) ? versionPath + path : path;
}

/** The hosts that base URLs name, of those for which the proxy can have a certificate. */
export function gatewayHostsIn(env: Environment): string[] {
  const hosts = setAmong(URL_VARIABLES, env).map((name) => URL.parse(env[name] as string)?.hostname ?? '');
  return hosts.filter((host) => /^[\w.-]+$/.test(host) && !isIP(host) && !isThisMachine(host));
}

/** The names of the model variables that are set. An agent may choose its provider by them. */
export function modelVariablesIn(...environments: Environment[]): string[] {
  return [...new Set(environments.flatMap((env) => setAmong([...KEY_VARIABLES, ...URL_VARIABLES], env)))];
}

/** What changes in an environment so that it has no real key, and a dummy for each of the recording's. */
export function dummyKeys(recorded: readonly string[]): Environment {
  return Object.fromEntries(KEY_VARIABLES.map((name) => [name, recorded.includes(name) ? DUMMY_KEY : undefined]));
}

/** The variables that a recording had, with no address of its own. */
export function replayEnvironment(api: ModelApi, recorded: readonly string[]): Environment {
  const urls = api.urlVariables.filter((name) => recorded.includes(name)).map((name) => [name, api.usualUrl]);
  return { ...dummyKeys(recorded), ...Object.fromEntries(urls) };
}

/** CI systems set a secret that they lack to the empty string. */
function setAmong(names: readonly string[], env: Environment): string[] {
  return names.filter((name) => env[name]?.trim());
}
