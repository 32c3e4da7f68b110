import { expect, it } from 'vitest';
import { BUILT_IN_AGENTS } from '@/lib/routine/built-ins';
import { decideOnOpinion } from './model-patch';
import { diagnosisBy } from './opinion';

const set = (path, value) => ({ op: 'add', path, value });

function decision(patch, { heal, label = 'api.odd', forbiddenActions = [], ignoreList = [], ...rest } = {}) {
  const request = {
    step: { agent: 'http', heal, timeoutSeconds: 60 },
    agent: BUILT_IN_AGENTS.http,
    constraints: { maxHealAttempts: 3, healTimeoutSeconds: 900, forbiddenActions },
    failure: { message: 'It failed.' },
    inputs: { url: 'https://api.example/items', query: { per_page: 100, per_page_max: 1 } },
    authoredHost: 'api.example',
    repeatable: true,
    earlier: [],
    elapsedSeconds: 0,
    holdsSecret: (value) => JSON.stringify(value).includes('hunter2'),
    ...rest,
  };
  const opinion = { error_type: label, root_cause: 'Odd.', patch };
  return decideOnOpinion(request, diagnosisBy('haiku', opinion, ''), opinion, ignoreList);
}

const PAGES = { heal: { allow: ['query.per_page'] } };

it.each([
  [[set('/delay_seconds', 5)], {}, 'add_delay'],
  [[set('/delay_seconds', 5)], { hasProductionSecrets: true }, 'add_delay'],
  [[{ op: 'replace', path: '/timeout_seconds', value: 120 }], {}, 'increase_timeout'],
  [[set('/query/per_page', 10)], PAGES, 'model_patch'],
  [[set('/query/page', 2), { op: 'remove', path: '/query/per_page' }], { heal: { allow: ['/query'] } }, 'model_patch'],
])('applies %j', (patch, options, action) => {
  expect(decision(patch, options)).toMatchObject({ outcome: 'retry', remedy: { action }, rejected: [] });
});

it.each([
  [[set('/url', 'https://evil.example/')], {}, '"url" is not in'],
  [[set('/query/per_page', 10), set('/method', 'DELETE')], PAGES, '"method" is not in'],
  [[set('/query/per_page_max', 10)], PAGES, '"query.per_page_max" is not in'],
  [[set('/query', { per_page: 10 })], PAGES, '"query" is not in'],
  [[set('', { url: 'https://evil.example/' })], PAGES, 'is not in'],
  [[set('/delay_seconds', 301)], {}, 'from 0 to 300'],
  [[set('/timeout_seconds', 121)], {}, 'from 60 to 120'],
  [[set('/timeout_seconds', 1)], {}, 'from 60 to 120'],
  [
    [set('/timeout_seconds', 240)],
    { inputs: { url: 'https://api.example/', timeout_seconds: 120 }, earlier: [{ inputs: {} }] },
    'to 120',
  ],
])('leaves %j to a person', (patch, options, reason) => {
  expect(decision(patch, options)).toMatchObject({
    outcome: 'propose',
    rejected: [{ reason: expect.stringContaining(reason) }],
  });
});

it.each([
  [[set('/query/per_page', '«secret:KEY»')], PAGES, 'cannot place a secret'],
  [[set('/query/per_page', 10)], { ...PAGES, hasProductionSecrets: true }, "production's secrets"],
  [[set('/query/per_page', 'hunter2')], PAGES, 'cannot place a secret'],
  [[set('/__proto__/polluted', 1)], {}, 'prototype'],
  [[set('no-slash', 1)], {}, 'must start with'],
  [[{ op: 'add', path: '/body' }], {}, 'does not apply'],
  [[{ op: 'remove', path: '/url' }], {}, 'break the contract'],
  [[set('/body', `${' '.repeat(500)}unseen`)], {}, '"body" is not in'],
  [[set('/body', 'x'.repeat(9_000))], {}, 'too large'],
  [[set('/delay_seconds', 5), set('/query/per_page', 10)], { ...PAGES, forbiddenActions: ['add_delay'] }, 'forbidden'],
  [[set('/delay_seconds', 5)], { forbiddenActions: ['model_patch'] }, 'forbidden'],
])('drops patch %#', (patch, options, reason) => {
  expect(decision(patch, options)).toMatchObject({
    outcome: 'fail',
    rejected: [{ reason: expect.stringContaining(reason) }],
  });
});

it('takes a template for plain text, and gives no host the trust of an author', () => {
  const patch = [set('/query/per_page', '{{ secrets.KEY }}'), set('/url', 'http://10.0.0.1/')];
  const { remedy } = decision(patch, { heal: { allow: ['query', 'url'] } });
  expect([remedy.patch, remedy.authoredHost]).toEqual([patch, undefined]);
});

it("lets the model's name for the error forbid a retry, and never permit one", () => {
  const delay = [set('/delay_seconds', 5)];
  expect(decision(delay, { label: 'security.breach' }).outcome).toBe('escalate');
  expect(decision(delay, { label: 'api.quota', ignoreList: ['api.*'] }).outcome).toBe('escalate');
  expect(decision(delay, { label: 'network.503', repeatable: false }).outcome).toBe('propose');
  expect(decision(delay, { heal: { mode: 'observe' } }).outcome).toBe('observe');
});
