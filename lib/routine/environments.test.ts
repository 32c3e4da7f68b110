import { expect, it } from 'vitest';
import { checkSettings } from './check-settings';
import { configIn, configOfAnyEnvironment, constraintsIn } from './environments';

const SETTINGS = `config: { api: local, 区域: 北京 }
environments:
  staging:
  production:
    config: { api: live, pager: on-call }
    constraints: { max_cost: 50, forbidden_actions: [set_env], batch: 500 }
`;

it.each([SETTINGS, `\ufeff${SETTINGS.replaceAll('\n', '\r\n')}`])(
  'lays what an environment says over the rest (%#)',
  (text) => {
    const { settings, findings } = checkSettings(text);
    expect(findings).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('"pager" has no value in development and staging') },
    ]);
    expect(configIn(settings, 'production')).toEqual({ api: 'live', 区域: '北京', pager: 'on-call' });
    expect(configIn(settings, 'staging')).toEqual({ api: 'local', 区域: '北京' });
    expect(Object.keys(configOfAnyEnvironment(settings)).sort()).toEqual(['api', 'pager', '区域']);

    const own = {
      maxCostUsd: 1,
      maxHealAttempts: 0,
      forbiddenActions: ['add_delay'],
      values: { max_heal_attempts: 0, batch: 5 },
    };
    expect(constraintsIn(settings, 'staging', own)).toBe(own);
    expect(constraintsIn(settings, 'production', own)).toEqual({
      maxCostUsd: 50,
      maxHealAttempts: 0,
      forbiddenActions: ['add_delay', 'set_env'],
      values: { max_cost: 50, max_heal_attempts: 0, batch: 500, forbidden_actions: ['add_delay', 'set_env'] },
    });
  },
);

it.each([
  ['{ prod: {} }', 'Did you mean "production"?'],
  ['{ qa: {} }', 'Choose from: development, staging, production.'],
  ['{ staging: { secrets: { A: b } } }', 'has no key "secrets"'],
  ['{ staging: { constraints: { max_cost: lots } } }', 'needs a number'],
])('refuses environments: %s', (text, message) => {
  expect(checkSettings(`environments: ${text}`).findings).toMatchObject([
    { severity: 'error', message: expect.stringContaining(message) },
  ]);
});
