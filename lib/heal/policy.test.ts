import { describe, expect, it } from 'vitest';
import { BUILT_IN_AGENTS } from '@/lib/routine/built-ins';
import { applyPatch } from './patch';
import { decide } from './policy';

const DELAY = { action: 'add_delay' };
const HEADER = { action: 'set_header', parameters: { name: 'Accept', value: 'text/csv' } };
const SHELL = { agent: BUILT_IN_AGENTS.shell, inputs: { command: 'make' } };
const own = (...patch) => ({ action: 'own', patch });

function decision(fixes, { errorType = 'api.odd', fields, ignoreList, heal, constraints, failure, ...rest } = {}) {
  const request = {
    step: { id: 'fetch', agent: rest.agent?.name ?? 'http', heal, timeoutSeconds: 60 },
    agent: BUILT_IN_AGENTS.http,
    constraints: { maxHealAttempts: 3, healTimeoutSeconds: 900, forbiddenActions: [], ...constraints },
    failure: { message: 'It failed.', ...failure },
    inputs: { url: 'https://api.example/items', query: { per_page: 100 } },
    authoredHost: 'api.example',
    repeatable: true,
    earlier: [],
    elapsedSeconds: 0,
    scope: { names: { config: { mirror: 'https://mirror.example' }, secrets: { KEY: 'hunter2' }, workflow: { a: 1 } } },
    holdsSecret: (value) => JSON.stringify(value).includes('hunter2'),
    ...rest,
  };
  const decided = { errorType, ...decide(request, { errorType, fields, fixes }, ignoreList) };
  return Object.defineProperty(decided, 'request', { value: request });
}

/** Decides on each failure in turn, as the engine would. */
function series(rounds, start = {}) {
  const earlier = [];
  let inputs = start.inputs;
  return rounds.map(([fixes, options]) => {
    const heal = decision(fixes, { ...start, ...options, earlier: [...earlier], ...(inputs && { inputs }) });
    earlier.push({ inputs: heal.request.inputs, heal });
    if (heal.remedy) inputs = applyPatch(heal.request.inputs, heal.remedy.patch);
    return heal;
  });
}

it('takes the first fix that fits, and gives the reason against each one before it', () => {
  const heal = decision(
    [
      DELAY,
      { ...HEADER, when: 'error.status == 415' },
      { action: 'set_heder' },
      own({ op: 'add', path: '/body', value: 'n={{ error.fields.n }}' }),
      own({ op: 'remove', path: '/body' }),
      HEADER,
      { action: 'increase_timeout' },
    ],
    { constraints: { forbiddenActions: ['add_delay'] } },
  );
  expect(heal).toMatchObject({ outcome: 'retry', remedy: { action: 'set_header' } });
  expect(heal.rejected.map(({ reason }) => reason)).toEqual([
    'It is in "forbidden_actions".',
    '"error.status == 415" is false.',
    'It is not built in, and has no "patch". Did you mean "set_header"?',
    expect.stringMatching(/^A template failed\. .* error\.fields\.n is absent/),
    'The patch does not apply. There is nothing at "/body".',
  ]);
});

it('lets a fix read the inputs, the error, the attempt and the config, and no other step', () => {
  const value = '{{ inputs.query.per_page }} {{ error.type }} {{ error.message }} {{ error.status }}';
  const more =
    '{{ error.exit_code }} {{ error.fields.id }} {{ attempt }} {{ config.mirror }} {{ workflow.a | default: "-" }}';
  const heal = decision([own({ op: 'add', path: '/body', value: `${value} ${more}` })], {
    failure: { status: 400, exitCode: 2 },
    fields: { id: '{{ secrets.KEY }}' },
  });
  expect(heal.remedy.patch[0].value).toBe('100 api.odd It failed. 400 2 {{ secrets.KEY }} 1 https://mirror.example -');
});

it.each([
  ['resource.exhausted'],
  ['resource.disk_full'],
  ['security.breach'],
  ['security.leaked_key'],
  ['human.review_required'],
  ['api.odd', ['api.odd']],
  ['api.odd', ['api.*']],
])('never heals %s', (errorType, ignoreList) => {
  const heal = decision([DELAY], { errorType, ignoreList, heal: { mode: 'ask', maxAttempts: 9 } });
  expect(heal).toMatchObject({ outcome: 'escalate', rejected: [{ action: 'add_delay', reason: heal.reason }] });
});

it('never heals an approval', () => {
  const agent = { kind: 'built-in', name: 'approval' };
  expect(decision([DELAY], { agent })).toMatchObject({ outcome: 'fail', reason: 'An approval is never healed.' });
});

it.each([
  ['retry', {}],
  ['ask', { heal: { mode: 'ask' } }],
  ['observe', { heal: { mode: 'observe' } }],
  ['fail', { heal: false }],
  ['propose', { repeatable: false }],
  ['retry', { repeatable: false, failure: { effect: 'none' } }],
  ['retry', { repeatable: false, heal: {} }],
  ['retry', { repeatable: false, heal: {}, failure: { type: 'process.timeout' } }],
  ['propose', { repeatable: false, heal: {}, failure: { effect: 'unknown' } }],
  ['escalate', { constraints: { maxHealAttempts: 0 } }],
  ['escalate', { elapsedSeconds: 899 }],
])('decides on %s with %j', (outcome, options) => {
  expect(decision([DELAY], options).outcome).toBe(outcome);
});

it('retries a failed check only with other inputs', () => {
  const options = { errorType: 'check.failed', failure: { type: 'check.failed' } };
  const longer = own({ op: 'add', path: '/timeout_seconds', value: 99 });
  const reason = 'A failed check is never retried with nothing changed.';
  expect(decision([DELAY, longer], options)).toMatchObject({ outcome: 'fail', rejected: [{ reason }, { reason }] });
  expect(decision([HEADER], options).outcome).toBe('retry');
});

describe('over several attempts', () => {
  const thrice = (fix, options) => series(Array(3).fill([[fix], options]));

  it.each([HEADER, own({ op: 'add', path: '/delay_seconds', value: 5 })])('stops when $action fails twice', (fix) => {
    expect(thrice(fix)[1]).toMatchObject({ outcome: 'escalate', reason: 'The same repair met the same error twice.' });
  });

  it('takes a halved page size for a new repair', () => {
    const halve = own({ op: 'replace', path: '/query/per_page', value: '{{ inputs.query.per_page | divided_by: 2 }}' });
    const heals = thrice({ ...halve, when: 'inputs.query.per_page > 25' });
    expect(heals.map(({ remedy, outcome }) => remedy?.patch[0].value ?? outcome)).toEqual([50, 25, 'escalate']);
  });

  it.each([
    [{ ...DELAY, parameters: { delay_seconds: 5 } }, {}, ['5s', '10s', '20s']],
    [DELAY, { failure: { retryAfterSeconds: 1 } }, ['1s', '1s', '2s']],
    [{ action: 'increase_timeout' }, { failure: { type: 'process.timeout' } }, ['120s', '240s', '480s']],
  ])('lets %j grow', (fix, options, details) => {
    expect(thrice(fix, options).map(({ remedy }) => remedy.detail)).toEqual(details);
  });

  it('tries the fixes after a delay that did not help, and keeps waiting', () => {
    const halve = own({ op: 'replace', path: '/query/per_page', value: '{{ inputs.query.per_page | divided_by: 2 }}' });
    const heals = series(Array(3).fill([[DELAY, { ...halve, when: 'inputs.query.per_page > 50' }]]));
    expect(heals.map(({ remedy }) => remedy.patch)).toMatchObject([
      [{ path: '/delay_seconds', value: 2.5 }],
      [{ path: '/query/per_page', value: 50 }],
      [{ path: '/delay_seconds', value: 5 }],
    ]);
  });

  it("gives a step its own delay back after an earlier heal's", () => {
    const inputs = { url: 'https://api.example', delay_seconds: 1 };
    const [, second] = series([[[DELAY]], [[HEADER], { errorType: 'api.other' }]], { inputs });
    expect(second.remedy.patch.at(-1)).toEqual({ op: 'add', path: '/delay_seconds', value: 1 });
  });
});

it.each([
  [own({ op: 'remove', path: '/url' }), {}, /break the contract/],
  [own({ op: 'add', path: '/colour', value: 1 }), {}, /break the contract/],
  [own({ op: 'add', path: '/delay_seconds', value: -1 }), {}, /break the contract/],
  [own({ op: 'add', path: '/query/__proto__/x', value: 1 }), {}, /reach a prototype/],
  [own({ op: 'replace', path: '', value: {} }), {}, /single inputs/],
  [own({ op: 'replace', path: '/query/per_page', value: 100 }), {}, /change nothing/],
  [own({ op: 'add', path: '/delay_seconds', value: 3_600 }), {}, /heal_timeout/],
  [{ ...DELAY, parameters: { delay_seconds: 'soon' } }, {}, /delay_seconds.*number/],
  [{ action: 'increase_timeout' }, {}, /not the step's own time-out/],
  [HEADER, SHELL, /Only a step of the agent "http"/],
  [
    { ...HEADER, parameters: { name: 'X', value: '{{ error.fields.x }}' } },
    { fields: { x: 'a\r\nB: c' } },
    /line break/,
  ],
  [{ ...HEADER, parameters: { name: 'X', value: '{{ secrets.OTHER }}' } }, {}, /has no secret OTHER/],
  [{ ...HEADER, parameters: { name: 'X', value: '{{ secrets.KEY }}' } }, { authoredHost: undefined }, /send a secret/],
  [{ action: 'rename_input', parameters: { from: 'query', to: 'url' } }, {}, /"url" already/],
])('rejects %j', (fix, options, reason) => {
  expect(decision([fix], options).rejected).toEqual([{ action: fix.action, reason: expect.stringMatching(reason) }]);
});

it.each([
  own({ op: 'replace', path: '/command', value: '{{ error.fields.x }}' }),
  own({ op: 'replace', path: '/command', value: 'make {{ error.fields.x | raw }}' }),
  own({ op: 'replace', path: '/command', value: '{{ inputs.command | append: error.fields.x | raw }}' }),
  own({ op: 'replace', path: '/command', value: '{% assign y = error.fields.x %}make {{ y | raw }}' }),
  own({ op: 'add', path: '/stdin', value: '{{ error.fields.x }}' }, { op: 'move', from: '/stdin', path: '/command' }),
  own({ op: 'add', path: '/env', value: '{{ error.fields.map }}' }),
  { action: 'set_env', parameters: { name: '{{ error.fields.x }}', value: 1 } },
  { action: 'rename_input', parameters: { from: 'command', to: '{{ error.fields.x }}' } },
])("keeps an error's text from being run by %j", (fix) => {
  const heal = decision([fix], { ...SHELL, fields: { x: 'stdin', map: { BASH_ENV: 'x' } } });
  expect(heal).toMatchObject({ outcome: 'fail', rejected: [{ action: fix.action }] });
});

it('trusts a new host only where the rule or the config names it', () => {
  const moved = (value, options) =>
    decision([own({ op: 'replace', path: '/url', value })], { fields: { to: 'https://other.example' }, ...options });
  expect(moved('{{ config.mirror }}/items').remedy.authoredHost).toBe('mirror.example');
  expect(moved('{{ error.fields.to }}').remedy).not.toHaveProperty('authoredHost');
  const inputs = { url: 'https://api.example', headers: { authorization: 'hunter2' } };
  expect(moved('{{ error.fields.to }}', { inputs }).rejected[0].reason).toMatch(/send a secret/);
});
