import { setImmediate as tick } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { conversationsOf } from '@/lib/conversation/view';
import { SECRET } from '../testing/call';
import { pngOf } from './documents/testing/samples';
import { ask, setupWith, toolOf } from './testing/conversation';
import { byTurn, resultsOf, submit, text, textIn, thinking, toolUse } from './testing/messages-server';

const BUG = { label: 'bug' };
const look = (n) => toolUse('look', { n });
const change = (n) => toolUse('change', { n });

/** A tool that reads and one that writes, which both take a moment and note when they start and end. */
function watchedTools() {
  const seen = [];
  const run = async ({ n }) => {
    seen.push(`+${n}`);
    await tick();
    seen.push(`-${n}`);
    return `result ${n}`;
  };
  return { seen, tools: [toolOf('look', run), toolOf('change', run, { readOnly: false })] };
}

describe('tool calls', () => {
  test('that read run together, and those that write alone and in order', async () => {
    const { seen, tools } = watchedTools();
    const script = [[look(1), look(2), change(3), change(4), look(5)], submit(BUG)];
    const { output, bodies, logs } = await ask(script, {}, { tools });
    expect(output).toEqual(BUG);
    expect(seen.join(' ')).toBe('+1 +2 -1 -2 +3 -3 +4 -4 +5 -5');
    expect(resultsOf(bodies[1]).map(({ text }) => text)).toEqual([1, 2, 3, 4, 5].map((n) => `result ${n}`));
    expect(logs.system).toContain('look({"n":2}) → result 2\nchange({"n":3})\n  → result 3\n');
  });

  test('that are unknown, unfit or cut off never run', async () => {
    const { seen, tools } = watchedTools();
    const cut = { content: [change(1), toolUse('change', '{"n":2,"more":"ha')], stopReason: 'max_tokens' };
    const unfit = [toolUse('Bash', { command: 'ls' }), change('three'), toolUse('change', '{"n":4,"more":"ha')];
    const { output, bodies } = await ask([cut, unfit, submit(BUG)], {}, { tools });
    expect(output).toEqual(BUG);
    expect(seen).toEqual([]);
    expect(resultsOf(bodies[2])).toEqual(
      ['no tool "Bash"', 'needs an integer', 'not a valid JSON'].map((part) => ({
        isError: true,
        text: expect.stringContaining(part),
      })),
    );
  });

  test.each(['[1]', '"one"', '{n: 1}', '{"n":1}}'])('with the input %s are answered with an error', async (json) => {
    const { seen, tools } = watchedTools();
    const { bodies } = await ask([toolUse('change', json), submit(BUG)], {}, { tools });
    expect([seen, resultsOf(bodies[1])]).toMatchObject([[], [{ isError: true }]]);
  });

  test('beside the result run first, and it counts only if they succeed', async () => {
    const { seen, tools } = watchedTools();
    const script = [
      [submit({ label: 'early' }), change('unfit')],
      [submit(BUG), change(1)],
    ];
    expect((await ask(script, {}, { tools })).output).toEqual(BUG);
    expect(seen).toEqual(['+1', '-1']);
  });

  test('end at max_turns, with a warning before the last', async () => {
    const { seen, tools } = watchedTools();
    const { failure, bodies } = await ask(() => change(1), { maxTurns: 3 }, { tools });
    expect(failure.message).toContain('max_turns');
    expect(textIn(bodies.at(-1).messages.at(-1).content)).toContain('your last');
    expect([bodies.length, seen.length]).toEqual([3, 4]);
  });

  test('give the model images, and no secret even where a result is cut', async () => {
    const image = (tail) => ({
      mediaType: 'image/png',
      base64: Buffer.concat([pngOf(1, 1), Buffer.from(tail)]).toString('base64'),
    });
    const result = { text: `${SECRET} `.repeat(5_000), media: [image('pixels'), image(`pixels ${SECRET}`)] };
    const { bodies, requests } = await ask([look(1), submit(BUG)], {}, { tools: [toolOf('look', () => result)] });
    expect(bodies[1].messages[2].content[0].content.map(({ type }) => type)).toEqual(['text', 'image', 'text']);
    expect(requests[1].body).not.toMatch(/hunter|abcdefghij/);
  });

  test('may fail with a picture of what went wrong', async () => {
    const media = [{ mediaType: 'image/png', base64: pngOf(1, 1).toString('base64') }];
    const tools = [toolOf('look', () => ({ text: 'No such button.', isError: true, media }))];
    const { bodies } = await ask([look(1), submit(BUG)], {}, { tools });
    expect(bodies[1].messages[2].content[0].content).toMatchObject([
      { text: 'Error: No such button.' },
      { type: 'image' },
    ]);
  });
});

test('resumed after any effect, on a changed project, a conversation sends the same requests and repeats nothing', async () => {
  const script = byTurn([
    [thinking('First look.'), text('Looking.'), look(1), look(2)],
    [thinking(''), change(3)],
    [thinking('Done?'), submit({})],
    submit(BUG),
  ]);
  const whole = await ask(script, {}, { tools: watchedTools().tools, models: setupWith({ memory: 'Old.' }) });
  const effects = [...whole.stored];
  const asSent = (bodies) => JSON.stringify(bodies).replaceAll(/toolu_\d+|"signature":"[^"]*"/g, '');
  for (let kept = effects.findIndex(([key]) => key === 'opening') + 1; kept <= effects.length; kept++) {
    const { seen, tools } = watchedTools();
    const changed = { tools: [toolOf('new', () => ''), ...tools], models: setupWith({}), provider: { model: 'opus' } };
    const resumed = await ask(script, {}, { ...changed, stored: new Map(effects.slice(0, kept)) });
    const left = (pattern) => effects.slice(kept).filter(([key]) => pattern.test(key)).length;
    expect(resumed.output).toEqual(BUG);
    expect(asSent(resumed.bodies)).toBe(asSent(whole.bodies.slice(4 - left(/^turn/))));
    expect(seen).toHaveLength(2 * left(/^tool [\d.]+$/));
  }

  const nested = effects.map(([key, value]) => ({ key: `repair 1/${key}`, value: JSON.parse(value) }));
  expect(conversationsOf(nested)).toMatchObject([
    {
      prefix: 'repair 1/',
      opening: { agent: 'triage' },
      turns: [
        { thinking: 'First look.', text: 'Looking.', calls: [{ result: { text: 'result 1' } }, { input: { n: 2 } }] },
        { calls: [{ tool: 'change' }] },
        { calls: [{ tool: 'submit_result', result: undefined }] },
        { notes: [expect.stringContaining('Asking again')] },
      ],
    },
  ]);
});

test('each turn reads the one before from the cache, and every token is counted once', async () => {
  const tools = [toolOf('look', () => 'word '.repeat(1_000))];
  const { usages, reported } = await ask([look(1), look(2), look(3), submit(BUG)], {}, { tools, window: 200_000 });
  const [, , third, fourth] = usages;
  expect(third.cacheReadTokens).toBeGreaterThan(1_000);
  expect(fourth).toMatchObject({ inputTokens: 0, cacheReadTokens: third.cacheReadTokens + third.cacheWriteTokens });
  const { cache_read_input_tokens: read, cache_creation_input_tokens: written } = reported[3];
  expect(fourth.costUsd).toBeCloseTo((read * 0.2 + written * 2.5 + 20 * 10) / 1e6, 10);
});

test('a Stop hook sends the agent back at most 8 times', async () => {
  const routineHooks = [{ event: 'Stop', command: 'echo Tests fail. >&2; exit 2', timeoutSeconds: 60 }];
  const { output, bodies } = await ask(() => submit(BUG), {}, { routineHooks });
  expect(output).toEqual(BUG);
  expect(bodies).toHaveLength(9);
  expect(resultsOf(bodies[1])[0].text).toContain('Tests fail.');
});
