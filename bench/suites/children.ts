import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { medianMs, type Suite, timeMs } from '../measure';
import { inProject } from '../project';

const CHILD = `
inputs: { n: { type: integer } }
workflow: [{ step: a, agent: set, inputs: { n: "{{ n }}" } }]
outputs: "{{ workflow.a.output.n }}"`;
const MANY = `
inputs: { items: { type: array } }
workflow: [{ step: a, agent: child, for_each: "{{ items }}", inputs: { n: "{{ item }}" } }]`;
const CACHED = 'workflow: [{ step: a, agent: shell, cache: 1h, inputs: { command: "echo >> calls; sleep 1" } }]';
const CHAIN = 20;

export const children: Suite = (report) =>
  inProject(({ dir, define, serving }) => {
    const links = Array.from({ length: CHAIN }, (_, index) => {
      const n = index === 0 ? 0 : `"{{ workflow.s${index - 1}.output }}"`;
      return `{ step: s${index}, agent: child, inputs: { n: ${n} } }`;
    });
    define('child', CHILD);
    define('chain', `workflow: [${links.join(', ')}]`);
    define('many', MANY);
    define('cached', CACHED);
    return serving(async ({ run }) => {
      const each = (await medianMs(() => run('chain'), 3)) / CHAIN;
      report({ what: 'a one-step child run, one after another', via: 'REST', value: each, unit: 'ms' });
      for (const count of [100, 1_000]) {
        const items = Array.from({ length: count }, (_, index) => index);
        const value = (await timeMs(() => run('many', { items }))) / count;
        report({ what: `${count} child runs by for_each, each`, via: 'REST', value, unit: 'ms' });
      }
      await run('cached');
      const value = await medianMs(() => run('cached'));
      report({ what: 'a cached rerun of a one-second step', via: 'REST', value, unit: 'ms' });
      const calls = readFileSync(join(dir, 'calls'), 'utf8').length - 1;
      report({
        what: 'calls that cached reruns make',
        via: 'REST',
        value: calls,
        unit: 'calls',
        budget: { atMost: 0 },
      });
    });
  });
