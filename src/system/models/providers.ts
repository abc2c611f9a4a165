/** The wire formats that we speak. */
export type Protocol = 'anthropic' | 'google' | 'openai-responses' | 'openai-chat' | 'openai-compatible';

export interface Provider {
  /** What may stand before the slash of `provider/model`. Reports use the first. */
  names: readonly [string, ...string[]];
  /** Bare model names that are this provider's. */
  family: RegExp;
  /** Keys that are surely this provider's. */
  keyShape: RegExp;
  keyVariables: readonly string[];
  urlVariables: readonly string[];
  url: string;
  /** Some of a provider's SDKs want this in a base URL and others add it, so a bare origin gets it. */
  versionPath: string;
  protocol: Protocol;
  /** What a gateway at another base URL is likelier to speak. */
  gatewayProtocol?: Protocol;
  defaultModel: string;
}

/** With no model named, the first of these that has a key is used. */
export const PROVIDERS: readonly Provider[] = [
  {
    names: ['google', 'gemini'],
    family: /^(models\/)?(gemini|gemma)-/i,
    keyShape: /^AIza/,
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
    urlVariables: ['GOOGLE_GEMINI_BASE_URL', 'GEMINI_BASE_URL'],
    url: 'https://generativelanguage.googleapis.com/v1beta',
    versionPath: '/v1beta',
    protocol: 'google',
    defaultModel: 'gemini-2.5-pro',
  },
  {
    names: ['anthropic'],
    family: /^claude-/i,
    keyShape: /^sk-ant-/,
    keyVariables: ['ANTHROPIC_API_KEY'],
    urlVariables: ['ANTHROPIC_BASE_URL'],
    url: 'https://api.anthropic.com/v1',
    versionPath: '/v1',
    protocol: 'anthropic',
    defaultModel: 'claude-sonnet-5-5',
  },
  {
    names: ['openai'],
    family: /^(ft:)?(gpt-|chatgpt-|o\d)/i,
    keyShape: /^sk-(proj-|svcacct-|\w*T3BlbkFJ)/,
    keyVariables: ['OPENAI_API_KEY'],
    urlVariables: ['OPENAI_BASE_URL'],
    url: 'https://api.openai.com/v1',
    versionPath: '/v1',
    protocol: 'openai-responses',
    gatewayProtocol: 'openai-chat',
    defaultModel: 'gpt-5.5',
  },
];
