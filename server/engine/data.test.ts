import { expect, it, onTestFinished } from 'vitest';
import { LIMITS } from '@/lib/limits';
import { serve } from '@/server/platform/http/testing/loopback';
import { onBothJournals } from './testing/runs';

const GATE =
  '{ step: gate, agent: shell, depends_on: [first], inputs: { command: "test -e open || { touch open; exit 1; }" } }';

onBothJournals(({ create, run }) => {
  it('stores U+0000, a lone surrogate and invalid UTF-8 in an output, a log line and an error', async () => {
    const routine = await create(String.raw`
workflow:
  - step: json
    agent: shell
    inputs:
      command: printf '%s' '{"a":"x\u0000y\ud800z","b":"\\u0000"}'
      parse: json
  - step: bytes
    agent: shell
    inputs:
      command: printf 'a\0b\377c\n' >&2; exit 1
`);
    const report = await routine.drive();
    expect(report.steps.json.output.json).toEqual({ a: 'x\0y\ud800z', b: String.raw`\u0000` });
    expect(report.error.message).toContain('a\0b\ufffdc');
    expect(await routine.log()).toContain('a\0b\ufffdc');
  });

  it('keeps the order of keys, and the digits of a 19-digit id', async () => {
    const report = await run(`
workflow:
  - { step: get, agent: shell, inputs: { command: "echo '{\\"z\\":1,\\"id\\":1234567890123456789,\\"a\\":2}'", parse: json } }
  - { step: use, agent: shell, inputs: { command: "echo {{ workflow.get.output.json.id }}" } }
`);
    expect(Object.keys(report.steps.get.output.json)).toEqual(['z', 'id', 'a']);
    expect(report.steps.use.output.stdout).toBe('1234567890123456789\n');
  });

  it('keeps a 19-digit id that a heal takes from an error', async () => {
    const rule = `
error_type: api.moved
match: { regex: '"moved_to":(?P<id>\\d+)' }
fixes: [{ action: follow, patch: [{ op: replace, path: /query/id, value: "{{ error.fields.id }}" }] }]`;
    const server = await serve(({ url }, response) =>
      response.writeHead(url === '/?id=1' ? 400 : 200).end('{"moved_to":1234567890123456789}'),
    );
    const yaml = `workflow: [{ step: get, agent: http, inputs: { url: "${server.url}", query: { id: 1 } } }]`;
    const { heals } = await run(yaml, { files: { 'classifiers/moved.yaml': rule } });
    expect(heals).toMatchObject([{ status: 'success', patch: [{ value: '1234567890123456789' }] }]);
    expect(server.requests.at(-1).url).toBe('/?id=1234567890123456789');
  });

  it.each([
    ['65 KiB', 'é'.repeat(65 * 512)],
    ['text that looks like a reference to a large value', `«blob:${'a'.repeat(64)}:1»`],
  ])('hands on %s unchanged, after a restart too', async (_, text) => {
    const routine = await create(
      `
inputs: { text: { type: string } }
workflow:
  - { step: first, agent: set, inputs: { text: "{{ text }}" } }
  - ${GATE}
  - { step: use, agent: shell, depends_on: [gate], inputs: { command: cat, stdin: "{{ workflow.first.output.text }}" } }
outputs: { text: "{{ workflow.use.output.stdout }}" }
`,
      { inputs: { text } },
    );
    await routine.drive();
    expect((await routine.resume()).outputs.text).toBe(text);
    expect((await routine.log()).join('')).toBe(text);
  });

  it('fails a step whose output is read and passes 16 MB, and names the limit', async () => {
    const report = await run(`
workflow: [{ step: flood, agent: shell, inputs: { command: "head -c 200000000 /dev/zero | tr '\\\\0' x" } }]
outputs: { all: "{{ workflow.flood.output.stdout }}" }
`);
    expect(report.error).toMatchObject({ type: 'resource.exhausted', message: expect.stringContaining('16 MB') });
  });

  it("fails the step whose output would pass the limit for a run's outputs together", async () => {
    const { runOutputBytes } = LIMITS;
    Object.assign(LIMITS, { runOutputBytes: 25_000 });
    onTestFinished(() => void Object.assign(LIMITS, { runOutputBytes }));
    const print = 'agent: shell, heal: false, inputs: { command: "printf %010000d 0" }';
    const { steps } = await run(`
workflow:
  - { step: each, for_each: [1, 2], ${print} }
  - { step: shared, agent: set, inputs: { all: "{{ workflow.each.output }}" } }
  - { step: more, depends_on: [shared], ${print} }
  - { step: tidy, depends_on: [more], always: true, agent: shell, inputs: { command: "true" } }
`);
    expect(steps).toMatchObject({
      shared: { status: 'succeeded' },
      more: { error: { type: 'resource.exhausted', message: expect.stringContaining('steps together') } },
      tidy: { status: 'succeeded' },
    });
  });

  it('refuses a value that doubles at each step, before it fills the memory', async () => {
    const doubled = (n) => `"{{ workflow.s${n - 1}.output }}"`;
    const steps = Array.from({ length: 40 }, (_, n) =>
      n === 0
        ? `  - { step: s0, agent: set, inputs: { a: ${'x'.repeat(100_000)} } }`
        : `  - { step: s${n}, agent: set, inputs: { a: ${doubled(n)}, b: ${doubled(n)} } }`,
    );
    expect((await run(`workflow:\n${steps.join('\n')}`)).error.type).toBe('resource.exhausted');
  });

  it('keeps the lines of parallel steps whole and in order', async () => {
    const routine = await create(`
workflow:
  - { step: a, agent: shell, inputs: { command: seq 30000 } }
  - { step: b, agent: shell, inputs: { command: "seq 30000 | sed 's/$/\\\\r/'" } }
`);
    await routine.drive();
    const lines = await routine.lines();
    const expected = Array.from({ length: 30_000 }, (_, n) => String(n + 1));
    for (const id of ['a', 'b'])
      expect(lines.filter(({ step }) => step === id).map(({ text }) => text)).toEqual(expected);
  });

  it.each(['{{ v }}', '"{{ v }}"', "'{{ v }}'", '"$(printf %s {{ v }})"'])(
    'passes a value as text in %s',
    async (word) => {
      const value = `$(touch x); "'`;
      const command = JSON.stringify(`printf %s ${word}`);
      const yaml = `inputs: { v: { type: string } }\nworkflow: [{ step: a, agent: shell, inputs: { command: ${command} } }]`;
      const routine = await create(yaml, { inputs: { v: value } });
      expect((await routine.drive()).steps.a.output.stdout).toBe(value);
      expect(await routine.readFile('x')).toBeUndefined();
    },
  );
});
