import { expect, test } from 'vitest';
import { newRunId } from '../run-id';
import { shelveRun } from '../testing/runs';
import { memoryShelf } from '../testing/shelves';

const create = (yaml, options = {}) => shelveRun(memoryShelf, yaml, options);

async function eventsNamed({ engine }, name) {
  const events = [];
  for await (const event of engine.events.subscribe({ name })) events.push(event);
  return events;
}

test('a wait for a time counts toward no time-out, and refuses a time that is ambiguous', async () => {
  const run = await create(`
constraints: { timeout: 1m }
inputs: { at: { default: "2030-01-31T09:00" } }
workflow:
  - { step: long, agent: wait, inputs: { for: 2h } }
  - { step: past, agent: wait, inputs: { until: "2001-01-01T00:00:00Z" }, depends_on: [long] }
  - { step: vague, agent: wait, inputs: { until: "{{ inputs.at }}" }, depends_on: [past] }`);
  const driveAfter = (minutes) => {
    run.engine.clock = { ...run.engine.clock, now: () => Date.now() + minutes * 60_000 };
    return run.drive();
  };
  for (const minutes of [0, 110]) expect((await driveAfter(minutes)).steps.long.status).toBe('waiting');
  const { steps } = await driveAfter(121);
  expect(steps).toMatchObject({
    long: { status: 'succeeded', attempts: 1, output: null },
    past: { status: 'succeeded' },
    vague: { error: { type: 'contract.input', message: expect.stringContaining('no time zone') } },
  });
});

test('an event is stored once though its worker dies just after, and holds no secret', async () => {
  const run = await create(
    'workflow: [{ step: tell, agent: emit, inputs: { event: done, payload: { key: "is {{ secrets.KEY }}" } } }]',
    { secrets: { KEY: 'hunter2-0123456789' } },
  );
  const { append } = run.engine.events;
  const stored = new Promise<void>((resolve) => {
    run.engine.events.append = (event) => append(event).then(() => new Promise(() => resolve()));
  });
  const first = await run.start();
  await stored;
  first.abandon(new Error('killed'));
  run.engine.events.append = append;

  const { steps } = await run.drive();
  expect(await eventsNamed(run, 'done')).toMatchObject([
    { event_id: steps.tell.output, agent_role: 'test', stage: 'tell', payload: { key: 'is «secret:KEY»' } },
  ]);
});

test('waits side by side share an event, and each later wait or round takes the next', async () => {
  const run = await create(`
workflow:
  - { step: a, agent: wait, inputs: { event: tick } }
  - { step: b, agent: wait, for_each: [1, 5], inputs: { event: tick, where: event.payload == item } }
  - { step: c, agent: wait, inputs: { event: tick }, depends_on: [a], repeat: { until: output == 4, max: 5 } }
  - { step: d, agent: wait, inputs: { event: tick }, depends_on: [b, c] }`);
  for (const payload of [1, 2, 3, 4, 5])
    await run.engine.events.append({ event_id: newRunId(), name: 'tick', payload });
  expect((await run.drive()).steps).toMatchObject({
    a: { output: 1 },
    b: { output: [1, 5] },
    c: { output: [2, 3, 4] },
    d: { error: { type: 'outcome.no_event', message: expect.stringContaining('without --local') } },
  });
});
