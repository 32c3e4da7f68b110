import { expect, test } from 'vitest';
import { checkRoutine } from '@/lib/routine/check';
import { systemPromptOf } from '@/server/agents/model/prompt';
import { shelveRun } from './testing/runs';
import { memoryShelf } from './testing/shelves';

const routineWith = (config: string, region = 'region') => `
agents:
  - name: echo
    command: [sh, -c, 'echo "[$ROUTINELY_CONFIG, \\"$PLACE\\"]"']
    config: ${config}
    env: { PLACE: "{{ config.host }}/{{ config.${region} }}/{{ config.tier }}" }
workflow:
  - { step: own, agent: echo }
  - { step: plain, agent: set, inputs: { region: "{{ config.region }}" } }
`;

test("an agent's config reaches its program, overrides the project's only there, and is reported", async () => {
  const files = { 'routinely.yaml': 'config: { host: api, region: us }' };
  const run = await shelveRun(memoryShelf, routineWith('{ region: 欧洲, tier: 2 }'), { files });
  const { steps, config } = await run.drive();
  expect(steps.own.output).toEqual([{ region: '欧洲', tier: 2 }, 'api/欧洲/2']);
  expect(steps.plain.output).toEqual({ region: 'us' });
  expect(config.project.region).toEqual({ value: 'us', source: 'routinely.yaml' });
  expect(config.agents).toEqual({
    echo: {
      region: { value: '欧洲', source: 'routines/test.yaml', overrides: 'us' },
      tier: { value: 2, source: 'routines/test.yaml' },
    },
  });
});

test("the checker knows an agent's keys in that agent alone, and limits their size", () => {
  const messages = (text: string) =>
    checkRoutine(text, { file: 'r.yaml', agents: new Map(), config: { host: '', region: '' } }).findings.map(
      ({ message }) => message,
    );
  expect(messages(routineWith('{ tier: 2 }', 'teir'))).toEqual([expect.stringContaining('Did you mean "tier"?')]);
  expect(messages(`${routineWith('{ tier: 2 }')}outputs: { a: "{{ config.tier }}" }`)).toEqual([
    expect.stringContaining('config has no field "tier"'),
  ]);
  const withFallbacks = 'outputs: { a: "{{ config.owner | default: 1 }}", b: "{{ config.regoin | default: 1 }}" }';
  expect(messages(routineWith('{ tier: 2 }') + withFallbacks)).toEqual([expect.stringContaining('no field "regoin"')]);
  expect(messages(routineWith(`{ tier: ${'x '.repeat(16_001)} }`))).toEqual([expect.stringContaining('32 kB')]);
});

test('a model is told its own config', () => {
  const prompt = systemPromptOf({ role: 'Review.', config: { tone: 'plain' } }, false, { conceal: (value) => value });
  expect(prompt).toContain('<config>\n{\n  "tone": "plain"\n}\n</config>');
});
