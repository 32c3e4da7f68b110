import { formatNumber } from '@/lib/words';
import { medianMs, type Suite } from '../measure';
import { inProject } from '../project';
import { routineOf } from '../routines';

const fanOutOf = (call: string): string => `
inputs: { list: { type: array } }
workflow:
  - { step: each, for_each: "{{ inputs.list }}", ${call} }
  - { step: merge, agent: set, inputs: { count: "{{ workflow.each.output | size }}" } }
`;

export const fanOut: Suite = (report) =>
  inProject(({ define, serving }) =>
    serving(async (server) => {
      define(
        'five',
        routineOf(5, () => ['agent: shell', 'inputs: { command: sleep 1 }']),
      );
      const value = await medianMs(() => server.run('five'), 3);
      report({ what: 'five one-second steps', via: 'REST', value, unit: 'ms', budget: { atMost: 1_100 } });

      async function time(routine: string, count: number, repeats: number): Promise<number> {
        const list = Array.from({ length: count }, (_, n) => n);
        const value = await medianMs(() => server.run(routine, { list }), repeats);
        report({ what: `${formatNumber(count)} elements of ${routine}`, via: 'REST', value, unit: 'ms' });
        return value;
      }
      define('set', fanOutOf('agent: set, inputs: { n: "{{ item }}" }'));
      const many = await time('set', 10_000, 5);
      const ratio = many / (await time('set', 1_000, 9));
      report({ what: '10,000 elements against 1,000', via: 'REST', value: ratio, unit: '×', budget: { atMost: 12 } });

      define('shell', fanOutOf('agent: shell, inputs: { command: "echo {{ item }}" }'));
      await time('shell', 1_000, 1);
    }),
  );
