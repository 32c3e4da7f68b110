import { expect, test } from 'vitest';
import { pngOf } from './documents/testing/samples';
import { ask, toolOf } from './testing/conversation';
import { resultsOf, submit, text, textIn, thinking, toolUse } from './testing/messages-server';

const BUG = { label: 'bug' };
const look = (n) => toolUse('look', { n });
const page = (n, length) => `page ${n} `.padEnd(length, 'lorem ipsum ');

/** Looks at `count` pages, saying `words` each time, however the conversation is cut up. A summary has no tools. */
function reader(count, words = '') {
  let n = 0;
  return (body) => {
    if (!body.tools) return `I have read ${n} pages.`;
    return ++n > count ? submit(BUG) : [thinking('Next.'), text(words), look(n)];
  };
}

test('a large result is cut as it enters, and the agent can read the rest', async () => {
  const whole = Array.from({ length: 20_000 }, (_, n) => `第${n}行😀`).join('\n');
  const readOn = (input) => toolUse('read_result', input);
  const script = [look(1), [readOn({ id: '1.1', offset: 15_000 }), readOn({ id: '9.9' })], submit(BUG)];
  const { bodies } = await ask(script, {}, { tools: [toolOf('look', () => whole)] });
  const [cut, more, missing] = resultsOf(bodies[2]);
  expect(cut.text.length).toBeLessThan(30_200);
  expect(cut.text).toMatch(/^第0行.*read_result with {"id":"1.1","offset":15000}.*第19999行😀$/s);
  expect(more.text).toContain(whole.slice(15_010, 44_990).replace(/^.*\n|\n.*$/g, ''));
  expect(missing.isError).toBe(true);
});

test('old results are cleared before the history grows too dear, with no summary while that is enough', async () => {
  const tools = [toolOf('look', ({ n }) => page(n, 28_000))];
  const { output, bodies, rejections, stored } = await ask(reader(18), {}, { tools, window: 200_000 });
  expect([output, rejections, bodies.length]).toEqual([BUG, [], 19]);
  const index = bodies.findLastIndex(({ messages }) => messages.length === 1);
  const story = textIn(bodies[index].messages[0].content);
  expect(story).toContain('It crashes.');
  expect(story).toContain('characters were cleared. To read them, call read_result with {"id":"1.1"');
  expect(story).toContain(page(index, 28_000));

  stored.delete('turn 19');
  expect((await ask([submit(BUG)], {}, { tools, stored })).bodies).toEqual([bodies.at(-1)]);
});

test('a window that proves small is learnt from one refusal, and the work is summarised when clearing is not enough', async () => {
  const tools = [toolOf('look', ({ n }) => page(n, 2_000))];
  const script = reader(20, 'A long thought. '.repeat(200));
  const { output, bodies, rejections, usages, logs } = await ask(script, {}, { tools, window: 12_000 });
  expect([output, rejections.length]).toEqual([BUG, 1]);
  const index = bodies.findIndex((body) => !body.tools);
  expect(textIn(bodies[index + 1].messages[0].content)).toMatch(/I have read (\d+) pages.*page \1 lorem/s);
  expect(usages).toHaveLength(bodies.length);
  expect(logs.system).toContain('Summarising');
});

test('a first message that counts for far more than its bytes, as a PDF does, leaves the rest its room', async () => {
  const next = reader(5);
  const script = (body) => ({ content: next(body), usage: { input_tokens: 90_000 } });
  const { bodies } = await ask(script, {}, { tools: [toolOf('look', ({ n }) => page(n, 20_000))] });
  expect(bodies.map(({ messages }) => messages.length)).toEqual([1, 3, 5, 7, 9, 11]);
});

test.each([
  { status: 400, message: 'prompt is too long' },
  { content: look(2), stopReason: 'model_context_window_exceeded' },
  { status: 400, message: 'Invalid signature: the block is bound to a different conversation' },
])('after %j it goes on in a new conversation, and gives up if that does not help', async (refusal) => {
  const tools = [toolOf('look', ({ n }) => `page ${n}`)];
  const first = [thinking('Hm.'), look(1)];
  const { output, bodies } = await ask([first, refusal, submit(BUG)], {}, { tools });
  expect(output).toEqual(BUG);
  expect(bodies[2].messages.map(({ content }) => textIn(content))).toEqual([expect.stringContaining('page 1')]);
  expect((await ask([first, ...Array(8).fill(refusal)], {}, { tools })).failure).toBeDefined();
});

test.each([
  { status: 413, message: 'Request exceeds the maximum size' },
  { status: 400, message: 'Unreadable.', code: 'media_processing_failed' },
  { status: 400, message: 'Too wide.', code: 'image_dimensions_too_large' },
  { status: 400, message: 'A maximum of 100 PDF pages may be provided.' },
])('after %j it goes on without the files that tools gave, and keeps its window', async (refusal) => {
  const media = [{ mediaType: 'image/png', base64: pngOf(1, 1).toString('base64') }];
  const tools = [toolOf('look', ({ n }) => (n === 1 ? { text: 'A picture.', media } : page(n, 20_000)))];
  const { output, bodies } = await ask([look(1), refusal, look(2), look(3), submit(BUG)], {}, { tools });
  expect([output, bodies.map(({ messages }) => messages.length)]).toEqual([BUG, [1, 3, 1, 3, 5]]);
  const story = textIn(bodies[2].messages[0].content);
  for (const words of ['no longer shown', refusal.message]) expect(story).toContain(words);
  expect((await ask([refusal], {}, { tools })).failure.status).toBe(refusal.status);
});
