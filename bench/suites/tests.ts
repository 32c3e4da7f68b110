import { medianMs, type Suite } from '../measure';
import { inProject } from '../project';

const ROUTINE = `inputs:
  version: { type: string }
workflow:
  - step: build
    agent: shell
    inputs: { command: "make {{ inputs.version }}" }
  - step: health
    agent: http
    inputs: { url: "https://example.com/{{ workflow.build.output.stdout }}" }
  - step: pause
    agent: wait
    inputs: { for: 1h }
    depends_on: [health]
  - step: sign-off
    agent: approval
    inputs: { title: Tag it? }
    depends_on: [pause]
  - step: result
    agent: set
    inputs: { version: "{{ inputs.version }}" }
    depends_on: [sign-off]
outputs:
  version: "{{ workflow.result.output.version }}"
`;

const testOf = (n: number): string => `  - name: version ${n} is tagged
    inputs: { version: v${n} }
    steps:
      build: { output: { stdout: ok } }
      health: [{ error: HTTP 503 }, { output: { status: 200 } }]
      sign-off: { approve: true }
    expect:
      outputs: { version: v${n} }
      heals: [{ step: health, action: add_delay }]
`;

/** Each test has five steps, a heal, an hour's wait and an approval. */
export const tests: Suite = (report) =>
  inProject(async ({ define, command }) => {
    define('release', ROUTINE);
    for (const count of [1, 1_000]) {
      define('release.test', `tests:\n${Array.from({ length: count }, (_, n) => testOf(n)).join('')}`);
      for (const name of ['test', 'lint']) {
        const what = `${name}, ${count === 1 ? '1 test' : '1,000 tests'}`;
        report({ what, via: 'command', value: await medianMs(() => command(name), 3), unit: 'ms' });
      }
    }
  });
