import { expect, test } from 'vitest';
import { checkSettings } from '@/lib/routine/check-settings';
import { chooseModel, mostItMayCost, usageOf } from './models';

const { settings } = checkSettings(`
providers:
  deepseek:
    prices: { deepseek-flash: { input: 0.1, output: 0.4, cache_read: 0.01 } }
  local: { kind: ollama, models: qwen3-coder, context_tokens: 16000 }
  elsewhere: { kind: anthropic, base_url: "https://gateway.invalid" }
  glm:
`);
const secrets = { DEEPSEEK_API_KEY: 'deep\n', ANTHROPIC_API_KEY: 'anthropic' };

function choose(agent, { rung = 0, provider = { apiKey: 'anthropic' }, ...more } = {}) {
  return chooseModel(agent, { models: { ...settings, ...more }, provider, secret: (name) => secrets[name] }, rung);
}

test('each key goes to its own provider alone', () => {
  expect(choose({}).endpoint).toMatchObject({ baseUrl: 'https://api.anthropic.com', apiKey: 'anthropic' });
  const deepseek = { baseUrl: 'https://api.deepseek.com/anthropic', apiKey: 'deep' };
  expect(choose({ provider: 'deepseek' }).endpoint).toMatchObject(deepseek);
  expect(choose({}, { defaultProvider: 'deepseek' }).endpoint).toMatchObject(deepseek);
  for (const provider of ['local', 'elsewhere']) expect(choose({ provider }).endpoint.apiKey).toBe('none');
  expect(choose({ provider: 'glm' }).failure.message).toContain('"glm" has no key. Set ZAI_API_KEY');
  expect(choose({ provider: 'deepsek' }).failure.message).toContain('Did you mean "deepseek"?');
  expect(choose({}, { provider: null }).failure.message).toContain('"default_provider: deepseek"');
});

test('auto climbs through the models that differ', () => {
  const climb = (provider) =>
    [0, 1, 2, 3]
      .map((rung) => choose({ model: 'auto', provider }, { rung }))
      .map((it) => it.model + (it.canMoveUp ? '+' : ''));
  expect(climb()).toEqual(['claude-haiku-5-5+', 'claude-sonnet-5-6+', 'claude-opus-5-6', 'claude-opus-5-6']);
  expect(climb('deepseek').slice(0, 2)).toEqual(['deepseek-flash+', 'deepseek-v4-pro']);
  expect(choose({ model: 'haiku' }, { rung: 2 })).toMatchObject({ model: 'claude-haiku-5-5', canMoveUp: false });
});

test("another vendor gets its own model for a Claude name, and only the API's common ground", () => {
  const choice = choose({ provider: 'local', model: 'claude-opus-4-5' });
  expect(choice).toMatchObject({ model: 'qwen3-coder', contextTokens: 16_000, maxTokens: 4_000 });
  expect(Object.values(choice.supports)).not.toContain(true);
  expect(Object.values(choose({}).supports)).not.toContain(false);
  expect(choose({ model: 'claude-haiku-4-5' }).supports).toMatchObject({ caching: true, thinkingDisplay: false });
});

test('each token is priced once, at its own rate', () => {
  const usage = usageOf(choose({}), 'claude-haiku-4-5-20251001', {
    input_tokens: 1_000,
    output_tokens: 100,
    cache_read_input_tokens: 10_000,
    cache_creation_input_tokens: 600,
    cache_creation: { ephemeral_1h_input_tokens: 200, ephemeral_5m_input_tokens: 400 },
  });
  expect(usage).toMatchObject({ inputTokens: 1_000, cacheReadTokens: 10_000, cacheWriteTokens: 600 });
  expect(usage.costUsd).toBeCloseTo((1_000 + 500 + 1_000 + 400 + 500) / 1e6, 10);
  const own = usageOf(choose({ provider: 'deepseek' }), '', { input_tokens: 1e6, cache_read_input_tokens: 1e6 });
  expect(own.costUsd).toBeCloseTo(0.11);
  expect(mostItMayCost(choose({}), 1e5, 1e4)).toBeCloseTo(0.25 + 0.1);
});

test('a long prompt costs more on Haiku 5.5', () => {
  expect(usageOf(choose({}), 'claude-haiku-5-5', { input_tokens: 100_000 }).costUsd).toBeCloseTo(0.01);
  expect(usageOf(choose({}), 'claude-haiku-5-5', { input_tokens: 200_000 }).costUsd).toBeCloseTo(0.1);
});

test('an unknown price is not zero, nor that of a Claude name which another vendor answers under', () => {
  const viaVariables = choose({}, { provider: { authToken: 't', baseUrl: 'https://api.z.ai/api/anthropic' } });
  for (const [choice, model] of [
    [choose({}), 'constructor'],
    [choose({ provider: 'deepseek' }), 'claude-sonnet-5-6'],
    [viaVariables, 'claude-sonnet-5-6'],
  ]) {
    expect(usageOf(choice, model, { input_tokens: 5 }).costUsd).toBeNull();
  }
  expect(mostItMayCost(viaVariables, 5, 5)).toBeNull();
});
