import type { Range } from '@/lib/finding';
import { reportUnknown } from '@/lib/routine/unknown-name';
import type { YamlScalar } from '@/lib/yaml/tree';
import type { RuleContext, StepRule } from './rule';

export const checkStepIds: StepRule = (step, context) => {
  const { report, graph } = context;
  const first = step.id && graph.byId.get(step.id.text)?.draft;
  if (step.id && first && first !== step) {
    const { line } = report.position(first.range.start);
    report.error(
      'duplicate-step',
      step.id.range,
      `The step on line ${line} is named "${step.id.text}" too. Rename one.`,
    );
  }
  for (const name of step.dependsOn) reportUnknownDependency(name, context);
};

export function reportUnknownDependency({ text, range }: YamlScalar, context: RuleContext): void {
  const { graph, routine } = context;
  if (graph.byId.has(text) || graph.artifacts.has(text) || routine?.hasAllArtifacts === false) return;
  reportUnknownStep(text, range, context, [...graph.artifacts.keys()]);
}

export function reportUnknownStep(
  word: string,
  range: Range,
  { report, graph }: RuleContext,
  artifacts: string[] = [],
): void {
  // A step whose id is missing or repeated may be the one that is meant.
  if (report.isFull || graph.byId.size < graph.nodes.length) return;
  const candidates = [...graph.byId.keys()].filter((id) => id !== report.step).concat(artifacts);
  const kind = artifacts.length > 0 ? 'step or artifact' : 'step';
  reportUnknown(report, 'unknown-step', `There is no ${kind} "${word}".`, { word, range, candidates });
}
