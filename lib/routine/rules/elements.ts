import { describeTypes } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import type { Report } from '@/lib/report';
import type { StepDraft } from '@/lib/routine/draft';
import type { AgentDefinition } from '@/lib/routine/model';
import { shapeOfNode } from '@/lib/routine/scope-shape';
import { mayBe, type Shape } from '@/lib/routine/shape';
import { locate } from '@/lib/routine/sites';
import { hasTemplate } from '@/lib/template/syntax';
import { formatNumber } from '@/lib/words';
import type { YamlScalar } from '@/lib/yaml/tree';
import type { SiteRule, StepRule } from './rule';

export type AgentResolver = (step: StepDraft, name: YamlScalar) => AgentDefinition | undefined;

/** `for_each` must be able to give a list. */
export const checkList: StepRule = (step, { report, scopes }) => {
  const list = step.forEach?.list;
  if (!list) return;
  if (list.kind === 'list' && list.items.length > LIMITS.elements) {
    const limit = formatNumber(LIMITS.elements);
    report.error(
      'limit',
      step.map.entries.get('for_each')?.key.range ?? list.range,
      `"for_each" is past the limit of ${limit} elements.`,
    );
  }
  const shape = shapeOfNode(list, scopes.at('list', step));
  if (mayBe(shape, 'array')) return;
  const isBare = list.kind === 'scalar' && !hasTemplate(list.text) && /^[\p{L}_][^\s,]*\.[^\s,]+$/u.test(list.text);
  const advice = mayBe(shape, 'string') && !isBare ? ' Make a list of text with | from_json or | split.' : '';
  const edits = isBare ? [{ ...list.range, text: JSON.stringify(`{{ ${list.text} }}`) }] : undefined;
  const message = `"for_each" needs a list, or one {{ … }} that gives a list, but this is ${describeTypes(shape.types ?? [])}.${advice}`;
  report.error('type-mismatch', list.range, message, edits && { title: 'Make it a template', edits });
};

/** In text, `previous` would fail the first round. */
export const checkPrevious: SiteRule = (site, scope, { report }) => {
  const { template, node, syntax } = site;
  const isOwn = scope.fields?.has('previous') && !scope.fields.get('inputs')?.fields?.has('previous');
  // A tag may guard it.
  if (!isOwn || node.text.includes('{%') || (template.whole && syntax !== 'command')) return;
  for (const { segments, isOptional, range } of template.references) {
    if (segments[0].key !== 'previous' || isOptional) continue;
    const message = 'The first round has no "previous". Add | default: "…", or put it inside {% if previous %}.';
    report.error('template', locate(report, site, range), message);
  }
};

/** The agents that a step's `agent` may name, when it is a template. A run pins them all before it starts. */
export function findSpecialists(report: Report, step: StepDraft, scope: Shape, resolve: AgentResolver): void {
  const name = step.agentName;
  if (!name || !hasTemplate(name.text)) return;
  const refuse = (message: string): void => {
    report.step = step.id?.text;
    report.error('unknown-agent', name.range, message);
    report.step = undefined;
  };
  const shape = shapeOfNode(name, scope);
  if (!step.forEach) {
    refuse('"agent" can be a template only with "for_each". Name the agent, or give each choice a step with an "if".');
  } else if (!shape.choices?.length || shape.choices.some((choice) => typeof choice !== 'string')) {
    refuse(
      'The checker cannot tell which agents this may name. Write one {{ … }} that reads a field with an "enum" of their names in its schema.',
    );
  } else {
    step.specialists = shape.choices.flatMap((choice) => resolve(step, { ...name, text: String(choice) }) ?? []);
    report.step = undefined;
    const builtIn = step.specialists.find(({ kind }) => kind === 'built-in');
    if (builtIn)
      refuse(`A template cannot name the built-in "${builtIn.name}". Give it a step of its own, with an "if".`);
  }
}
