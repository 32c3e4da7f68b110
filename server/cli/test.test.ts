import { expect, test } from 'vitest';
import { testWorkspace } from './testing/workspace';

const FILES = {
  'routines/greet.yaml': `workflow: [{ step: say, agent: shell, inputs: { command: touch said } }]
outputs: { text: "{{ workflow.say.output.stdout }}" }
`,
  'routines/greet.test.yaml': `\ufefftests:
  - name: 它说你好
    steps: { say: { output: { stdout: 你好 } } }
    expect: { outputs: { text: 你好 } }
  - name: "it says <bye> & \\e[2J"
    steps: { say: { output: { stdout: hello } } }
    expect:
      outputs: { text: bye }
`.replaceAll('\n', '\r\n'),
  'routines/bare.yaml': 'workflow: [{ step: a, agent: set }]\n',
  'tests/astray.test.yaml': 'tests: [{ name: astray }]\n',
  'agents/writer.yaml': 'role: Write.\n',
  'agents/writer.test.yaml': 'tests: [{ name: writes, output: text }]\n',
};

test('runs tests with no database, and reports them to people, scripts and CI', async () => {
  const { run, json, has, lines, write } = await testWorkspace(FILES, { storage: false });
  const [all, one, none, unknown, byPath, astray] = await Promise.all([
    run('test --junit out/junit.xml'),
    json('test 你好 --routine=greet'),
    run('test bare'),
    run('test gret'),
    run('test routines/greet.yaml'),
    run('test tests/astray.test.yaml'),
  ]);
  expect(all.code).toBe(1);
  expect(all.stdout).toMatch(/routines\/greet.test.yaml:8:24 outputs.text is not as expected.*- bye\n +\+ hello/s);
  expect(all.stdout).not.toContain('\x1b');
  expect(all.stdout).toMatch(/\n2 passed, 1 failed\n$/);
  const xml = lines('out/junit.xml').join('\n');
  expect(xml).toMatch(/<testsuites name="routinely" tests="3" failures="1"/);
  expect(xml).toMatch(/<testcase name="it says &lt;bye&gt; &amp; \ufffd\[2J"[^>]* line="5"[^>]*>\s*<failure /);
  expect(one).toMatchObject({ code: 0, json: { passed: 1, failed: 0 }, stderr: '1 passed, 0 failed\n' });
  expect(none).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('No tests found. They go in routines/bare.test'),
  });
  expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining('Did you mean "greet"?') });
  expect(byPath.stdout).toMatch(/\n1 passed, 1 failed\n$/);
  expect(astray).toMatchObject({ code: 2, stderr: expect.stringContaining('Tests go in routines/NAME.test.yaml') });
  expect([has('.routinely'), has('said')]).toEqual([false, false]);

  write({ 'routines/bare.test.yaml': 'tests: [{ name: t, expcet: {} }]\n', 'routines/gret.test.yaml': 'tests: []\n' });
  expect((await json('lint')).json).toMatchObject([
    { file: 'routines/bare.test.yaml', code: 'unknown-key' },
    { file: 'routines/gret.test.yaml', message: expect.stringContaining('Did you mean "greet"?') },
  ]);
});

test("refuses to run all tests while a routine's stand in a folder that is not read", async () => {
  const { run } = await testWorkspace({ ...FILES, 'tests/greet.test.yaml': 'tests: []' }, { storage: false });
  expect(await run('test')).toMatchObject({ code: 2, stderr: expect.stringContaining('tests/greet.test.yaml is not') });
});
