import type { Report } from '@/lib/report';
import type { StepNode } from '@/lib/routine/graph';

const MAX_SPELLED = 20;

/** In each cycle, every step waits for the next and the last for the first. */
export function reportCycles(report: Report, cycles: StepNode[][]): void {
  for (const cycle of cycles) {
    const [first, second = first] = cycle;
    const edge = second && first?.edges.get(second);
    if (!first || !edge) continue;
    const ids = cycle.map(({ draft }) => draft.id?.text);
    const spelled = ids.length > MAX_SPELLED ? [...ids.slice(0, MAX_SPELLED - 1), '…', ids.at(-1)] : ids;
    const advice = [...edge.fields].some((field) => field.startsWith('artifact '))
      ? ' Of its own artifact, a step can read "path" and "previous".'
      : edge.fields.size > 0
        ? ' A check reads the output of its own step as "output".'
        : '';
    const loop = [...spelled, ids[0]].join(' → ');
    report.step = ids[0];
    const message =
      cycle.length === 1
        ? `This step waits for itself: ${loop}.${advice}`
        : `These steps wait for each other: ${loop}.`;
    report.error('cycle', edge.locate(), message);
  }
  report.step = undefined;
}
