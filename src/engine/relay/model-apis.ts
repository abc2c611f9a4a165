import { PROVIDERS, type Provider } from '../../system/models/providers.js';

/** OpenAI-compatible APIs that agents name in their code, each with the variable that usually holds its key. */
const COMPATIBLE_APIS: Record<string, string> = {
  'openrouter.ai': 'OPENROUTER_API_KEY',
  'api.groq.com': 'GROQ_API_KEY',
  'api.mistral.ai': 'MISTRAL_API_KEY',
  'api.deepseek.com': 'DEEPSEEK_API_KEY',
  'api.x.ai': 'XAI_API_KEY',
  'api.together.xyz': 'TOGETHER_API_KEY',
  'api.fireworks.ai': 'FIREWORKS_API_KEY',
  'api.cerebras.ai': 'CEREBRAS_API_KEY',
  '*.openai.azure.com': 'AZURE_OPENAI_API_KEY',
};

/** Names that only an agent's libraries read. The judge has no use for them. */
const OTHER_NAMES: Record<string, { keys: string[]; urls: string[] }> = {
  anthropic: { keys: ['ANTHROPIC_AUTH_TOKEN'], urls: ['ANTHROPIC_API_URL', 'ANTHROPIC_API_BASE'] },
  openai: { keys: [], urls: ['OPENAI_API_BASE'] },
};

export interface ModelApi extends Pick<Provider, 'keyShape' | 'keyVariables' | 'urlVariables' | 'versionPath'> {
  name: string;
  /** What the provider's own SDK takes its base URL to be. Only OpenAI's has the version in it. */
  usualUrl: string;
}

export const MODEL_APIS: readonly ModelApi[] = PROVIDERS.map(({ names: [name], url, ...provider }) => ({
  name,
  usualUrl: name === 'openai' ? url : new URL(url).origin,
  keyShape: provider.keyShape,
  versionPath: provider.versionPath,
  keyVariables: [...provider.keyVariables, ...(OTHER_NAMES[name]?.keys ?? [])],
  urlVariables: [...provider.urlVariables, ...(OTHER_NAMES[name]?.urls ?? [])],
}));

export const MODEL_HOSTS: readonly string[] = [
  ...PROVIDERS.map(({ url }) => new URL(url).hostname),
  ...Object.keys(COMPATIBLE_APIS),
];

export const COMPATIBLE_KEY_VARIABLES: readonly string[] = Object.values(COMPATIBLE_APIS);

export const KEY_VARIABLES: readonly string[] = [
  ...MODEL_APIS.flatMap((api) => api.keyVariables),
  ...COMPATIBLE_KEY_VARIABLES,
];

export const URL_VARIABLES: readonly string[] = MODEL_APIS.flatMap((api) => api.urlVariables);
