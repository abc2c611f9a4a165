import { InputError } from '../../model/errors.js';
import { PROVIDERS, type Protocol, type Provider } from './providers.js';

export type Variables = Readonly<Record<string, string | undefined>>;

/** What the person who ran the command typed, as opposed to what a file says. It is never part of a plan or a run. */
export interface ModelFlags {
  apiKey?: string;
  judgeUrl?: string;
  model?: string;
  /** Answers come from a tape, so no provider or key is needed. */
  isReplay?: boolean;
}

export interface ModelAccess {
  flags: ModelFlags;
  variables: Variables;
}

export interface ModelChoice {
  /** `provider/model`, or the bare name at a URL. */
  label: string;
  protocol: Protocol;
  id: string;
  url: string;
  apiKey: string | undefined;
  /** What to do when the endpoint refuses the key, or wants one. */
  keyRemedy: string;
}

const KEY_VARIABLES = PROVIDERS.map((provider) => provider.keyVariables[0]).join(', ');
const PREFIXED = /^(\w+)[/:](.+)$/;
/** A server of one model takes any name for it. Any other refuses this one, and the failure says to name one. */
const ONLY_MODEL = 'default';
const NAME_A_MODEL = 'Name one as provider/model, where the provider is anthropic, openai or google.';

/**
 * Works out whom to ask and with which key, or throws an `InputError`. `wanted` may come from someone else's file,
 * so it never decides where a key goes.
 */
export function chooseModel(wanted: { model?: string; url?: string }, access: ModelAccess): ModelChoice {
  const url = access.flags.judgeUrl ?? wanted.url;
  const model = (access.flags.model ?? wanted.model)?.trim() || undefined;
  if (access.flags.isReplay) return onTape(model);
  const choice = url === undefined ? atProvider(model, access) : atUrl(url, model, access);
  if (choice.apiKey !== undefined && !/^[\x21-\x7e]+$/.test(choice.apiKey)) {
    throw new InputError({ cause: 'the API key holds a space or a character outside ASCII', remedy: choice.keyRemedy });
  }
  return choice;
}

/** For the model under test. `--api-key` is first of all the judge's, so it stands in only for a missing key. */
export function chooseAgentModel(model: string, { flags, variables }: ModelAccess): ModelChoice {
  if (flags.isReplay) return onTape(model.trim());
  const { provider } = parseModel(model.trim(), variables);
  const isForJudge = flags.judgeUrl !== undefined || (flags.model !== undefined && ownerOf(flags.apiKey) !== provider);
  const apiKey = isForJudge || firstSet(provider.keyVariables, variables) ? undefined : flags.apiKey;
  return chooseModel({}, { flags: { model, apiKey }, variables });
}

/** A model's name as a tape has it: the same however it was reached. Nothing if a replay names none. */
export function tapedName({ id }: ModelChoice): string | undefined {
  const [, prefix = '', rest] = PREFIXED.exec(id) ?? [];
  return (providerNamed(prefix) ? rest : id) || undefined;
}

/** It has no address, so nothing can be sent to it. */
function onTape(model = ''): ModelChoice {
  const label = model || 'the recorded model';
  return { label, protocol: 'openai-compatible', id: model, url: '', apiKey: undefined, keyRemedy: '' };
}

function providerNamed(name: string): Provider | undefined {
  return PROVIDERS.find(({ names }) => names.includes(name.toLowerCase()));
}

function atProvider(model: string | undefined, access: ModelAccess): ModelChoice {
  const { flags, variables } = access;
  const { provider, id } = model === undefined ? defaultModel(access) : parseModel(model, variables);
  const label = `${provider.names[0]}/${id}`;
  const gateway = gatewayOf(provider, variables);
  const byFlag = flags.model === undefined ? '--model with --api-key' : '--api-key';
  const keyRemedy = `Set ${provider.keyVariables[0]} to a valid key, or pass ${byFlag}.`;
  // A key that does not show whose it is goes only where the user has pointed.
  const owner = ownerOf(flags.apiKey);
  const isMeant = owner ? owner === provider : flags.model !== undefined || gateway !== undefined;
  const apiKey = (isMeant && flags.apiKey?.trim()) || firstSet(provider.keyVariables, variables);
  if (!apiKey) {
    const unused = flags.apiKey ? ` (--api-key does not look like a key for ${provider.names[0]})` : '';
    throw new InputError({ cause: `there is no API key for ${label}${unused}`, remedy: keyRemedy });
  }
  const protocol = (gateway && provider.gatewayProtocol) || provider.protocol;
  return { label, protocol, id, url: gateway ?? provider.url, apiKey, keyRemedy };
}

function atUrl(given: string, model: string | undefined, { flags, variables }: ModelAccess): ModelChoice {
  const url = baseUrl(given, '/v1', 'the judge URL');
  const { origin } = new URL(url);
  const host = PROVIDERS.find((provider) => new URL(gatewayOf(provider, variables) ?? provider.url).origin === origin);
  const keyRemedy = flags.judgeUrl
    ? 'Pass its key with --api-key, or in PROOFLOOP_JUDGE_API_KEY.'
    : `A URL from a file is sent no key. To trust it with one, pass --judge-url ${url} and --api-key.`;
  const namedKey = flags.judgeUrl && (flags.apiKey?.trim() || firstSet(['PROOFLOOP_JUDGE_API_KEY'], variables));
  const apiKey = namedKey || firstSet(host?.keyVariables ?? [], variables);
  const id = model ?? host?.defaultModel ?? ONLY_MODEL;
  return { label: id, protocol: 'openai-compatible', id, url, apiKey, keyRemedy };
}

function defaultModel({ flags: { apiKey }, variables }: ModelAccess): { provider: Provider; id: string } {
  const provider = ownerOf(apiKey) ?? PROVIDERS.find(({ keyVariables }) => firstSet(keyVariables, variables));
  if (provider) return { provider, id: provider.defaultModel };
  if (apiKey) {
    throw new InputError({ cause: 'no model is named, and --api-key does not show whose it is', remedy: NAME_A_MODEL });
  }
  throw new InputError({
    cause: 'there is no API key for a model',
    remedy: `Set one of ${KEY_VARIABLES}, or pass --judge-url for an OpenAI-compatible endpoint.`,
  });
}

function parseModel(model: string, variables: Variables): { provider: Provider; id: string } {
  const [, prefix = '', rest = ''] = PREFIXED.exec(model) ?? [];
  const named = providerNamed(prefix);
  if (named) return { provider: named, id: rest };
  const provider =
    PROVIDERS.find(({ family }) => family.test(model)) ??
    // An OpenAI-compatible gateway serves models of any name.
    PROVIDERS.find((each) => each.gatewayProtocol && gatewayOf(each, variables));
  if (provider) return { provider, id: model };
  throw new InputError({
    cause: `cannot tell who provides the model "${model}"`,
    remedy: `${NAME_A_MODEL} For an OpenAI-compatible endpoint, set OPENAI_BASE_URL.`,
  });
}

function ownerOf(apiKey: string | undefined): Provider | undefined {
  return PROVIDERS.find(({ keyShape }) => keyShape.test(apiKey?.trim() ?? ''));
}

function gatewayOf({ urlVariables, versionPath }: Provider, variables: Variables): string | undefined {
  const given = firstSet(urlVariables, variables);
  return given && baseUrl(given, versionPath, urlVariables.join(' or '));
}

function baseUrl(given: string, versionPath: string, source: string): string {
  const url = URL.parse(given);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new InputError({
      cause: `${source} is not a plain http or https address`,
      remedy: 'Write one like http://localhost:11434/v1, with no password or query.',
    });
  }
  const path = url.pathname.replace(/\/+$/, '').replace(/\/chat\/completions$/, '');
  return url.origin + (path || versionPath);
}

/** CI systems set a secret that they lack to the empty string. */
function firstSet(names: readonly string[], variables: Variables): string | undefined {
  return names.map((name) => variables[name]?.trim()).find(Boolean);
}
