import { expect, test } from 'vitest';
import { chooseAgentModel, chooseModel } from './choose-model.js';

const KEYS = { GEMINI_API_KEY: 'g', ANTHROPIC_API_KEY: 'a', OPENAI_API_KEY: 'o' };
const LOCAL = 'http://localhost:1/v1';
const choose = (wanted, flags = {}, variables = KEYS) => chooseModel(wanted, { flags, variables });

test.each([
  ['anthropic/claude-x', 'anthropic/claude-x', 'a', 'https://api.anthropic.com/v1'],
  ['claude-x', 'anthropic/claude-x', 'a', 'https://api.anthropic.com/v1'],
  ['OpenAI/other/name', 'openai/other/name', 'o', 'https://api.openai.com/v1'],
  ['o3-mini', 'openai/o3-mini', 'o', 'https://api.openai.com/v1'],
  ['gemini/gemini-x', 'google/gemini-x', 'g', 'https://generativelanguage.googleapis.com/v1beta'],
])('%s is %s', (model, label, apiKey, url) => {
  expect(choose({ model })).toMatchObject({ label, apiKey, url });
});

test('a name of no known family is asked of the gateway', () => {
  const choice = choose({ model: 'meta/llama3' }, {}, { ...KEYS, OPENAI_BASE_URL: 'http://localhost:1/' });
  expect(choice).toMatchObject({ id: 'meta/llama3', protocol: 'openai-chat', url: LOCAL, apiKey: 'o' });
});

test('with no model named, the key decides', () => {
  expect(choose({}).label).toBe('google/gemini-2.5-pro');
  expect(choose({}, {}, { GEMINI_API_KEY: ' ', OPENAI_API_KEY: 'o' }).label).toMatch(/^openai\//);
  expect(choose({}, { apiKey: 'sk-ant-1' })).toMatchObject({ protocol: 'anthropic', apiKey: 'sk-ant-1' });
  expect(() => choose({}, { apiKey: 'whose' }, {})).toThrow('does not show whose it is');
});

test.each([
  ['a file names another provider than the key is for', { model: 'gpt-5' }, { apiKey: 'sk-ant-1' }, 'o'],
  ['a file names the provider for a key of no known shape', { model: 'gpt-5' }, { apiKey: 'k' }, 'o'],
  ['the user names the provider for it', {}, { model: 'gpt-5', apiKey: 'k' }, 'k'],
  ['a file names a URL', { model: 'gpt-5', url: LOCAL }, { apiKey: 'k' }, undefined],
  ['a file names a look-alike URL', { model: 'gpt-5', url: 'https://api.openai.com.test/v1' }, {}, undefined],
  ["a file names the provider's own URL", { model: 'gpt-5', url: 'https://api.openai.com/v1' }, {}, 'o'],
  ['the user names a URL but no key', { model: 'gpt-5' }, { judgeUrl: LOCAL }, undefined],
  ['the user names a URL and a key', { model: 'gpt-5' }, { judgeUrl: LOCAL, apiKey: 'k' }, 'k'],
])('the key that is sent when %s', (_, wanted, flags, apiKey) => {
  expect(choose(wanted, flags).apiKey).toBe(apiKey);
});

test("the judge's key is not the agent's", () => {
  const agent = (flags) => chooseAgentModel('openai/gpt-5', { flags, variables: {} });
  expect(agent({ apiKey: 'k' }).apiKey).toBe('k');
  expect(() => agent({ apiKey: 'k', judgeUrl: LOCAL })).toThrow('no API key');
  expect(() => agent({ apiKey: 'k', model: 'claude-x' })).toThrow('no API key');
});

test.each([
  [{ model: 'llama3' }, 'cannot tell who provides'],
  [{ model: 'm', url: 'http://user:pass@localhost' }, 'not a plain http or https address'],
])('%j is refused', (wanted, cause) => {
  expect(() => choose(wanted)).toThrow(cause);
});
