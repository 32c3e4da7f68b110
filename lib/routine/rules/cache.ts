import { objectionToCache } from '@/lib/routine/cache';
import type { StepDraft } from '@/lib/routine/draft';
import type { Graph } from '@/lib/routine/graph';
import type { StepRule } from './rule';

export const checkCache: StepRule = (step, { report, graph }) => {
  const range = step.map.entries.get('cache')?.key.range;
  if (!range || step.cacheSeconds === undefined) return;
  const objection = objectionToRounds(step, graph) ?? objectionTo(step);
  if (objection) report.error('invalid-value', range, `This step cannot be cached: ${objection}. Remove "cache".`);
  else if (step.agent?.kind === 'built-in' && step.agent.name === 'filter') {
    report.warning('invalid-value', range, '"filter" is quicker than the cache, so it never uses it. Remove "cache".');
  }
};

/** Rounds are different calls only if their inputs differ. With `for_each`, `index` is the element's. */
function objectionToRounds(step: StepDraft, graph: Graph): string | undefined {
  if (!step.repeat) return undefined;
  const changing: unknown[] = step.forEach ? ['previous'] : ['previous', 'index'];
  const sites = graph.nodes.find(({ draft }) => draft === step)?.sites ?? [];
  const references = sites.flatMap(({ place, template }) => (place === 'plain' ? template.references : []));
  if (references.some(({ segments: [root] }) => changing.includes(root.key))) return undefined;
  return 'its inputs do not read "previous", so each round of "repeat" would get the output of the first';
}

function objectionTo({ agent, specialists, outputs }: StepDraft): string | undefined {
  for (const called of specialists ?? (agent ? [agent] : [])) {
    const writesFiles = called.kind === 'program' || called.kind === 'routine' || called.name === 'shell';
    if (writesFiles && outputs.length > 0) return 'a reused output would not write its artifacts';
    const objection = objectionToCache(called);
    if (objection) return `"${called.name}" ${objection}`;
  }
  return undefined;
}
