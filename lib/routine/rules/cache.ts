import { objectionToCache } from '@/lib/routine/cache';
import type { StepDraft } from '@/lib/routine/draft';
import type { StepRule } from './rule';

export const checkCache: StepRule = (step, { report }) => {
  const range = step.map.entries.get('cache')?.key.range;
  if (!range || step.cacheSeconds === undefined) return;
  const objection = objectionTo(step);
  if (objection) report.error('invalid-value', range, `This step cannot be cached: ${objection}. Remove "cache".`);
  else if (step.agent?.kind === 'built-in' && step.agent.name === 'filter') {
    report.warning('invalid-value', range, '"filter" is quicker than the cache, so it never uses it. Remove "cache".');
  }
};

function objectionTo({ agent, specialists, repeat, outputs }: StepDraft): string | undefined {
  if (repeat) return 'each round of "repeat" would get the output of the first';
  for (const called of specialists ?? (agent ? [agent] : [])) {
    const writesFiles = called.kind === 'program' || called.kind === 'routine' || called.name === 'shell';
    if (writesFiles && outputs.length > 0) return 'a reused output would not write its artifacts';
    const objection = objectionToCache(called);
    if (objection) return `"${called.name}" ${objection}`;
  }
  return undefined;
}
