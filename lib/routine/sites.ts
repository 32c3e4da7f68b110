import type { Range } from '@/lib/finding';
import type { Report } from '@/lib/report';
import { type ParsedTemplate, parseCondition, parseTemplate } from '@/lib/template/parse';
import { hasTemplate, SyntaxProblem } from '@/lib/template/syntax';
import { locateInScalar } from '@/lib/yaml/locate';
import { stringsIn, type YamlNode, type YamlScalar } from '@/lib/yaml/tree';
import type { AgentDraft, RoutineDraft, StepDraft } from './draft';
import { inputSyntax } from './step-inputs';
import { reportUnknown } from './unknown-name';

/** A template or condition in a file. */
export interface Site {
  node: YamlScalar;
  syntax: ReturnType<typeof inputSyntax>;
  /** What its place adds to the scope, or for `env` takes away. `start` is a step's `if` or `agent`. */
  place: 'plain' | 'list' | 'start' | 'check' | 'where' | 'env' | 'launch' | 'trigger';
  template: ParsedTemplate;
  /** The agent whose own template it is. */
  agent?: AgentDraft;
  /** The step whose template it is. */
  step?: StepDraft;
}

/** Where a part of a site's text is in the file. */
export function locate(report: Report, { node }: Pick<Site, 'node'>, part: Range): Range {
  return report.isFull ? node.range : locateInScalar(report.source, node, part);
}

/** Parses the templates in a node. Those that cannot be read are reported and left out. */
export function sitesIn(
  report: Report,
  root: YamlNode | undefined,
  syntax: Site['syntax'],
  place: Site['place'],
): Site[] {
  if (!root) return [];
  const nodes = root.kind === 'scalar' && syntax === 'condition' ? [root] : stringsIn(root);
  return nodes.flatMap((node): Site[] => {
    if (syntax !== 'condition' && syntax !== 'command' && !hasTemplate(node.text)) return [];
    const template = syntax === 'condition' ? parseCondition(node.text) : parseTemplate(node.text);
    if (!(template instanceof SyntaxProblem)) return [{ node, syntax, place, template }];
    const { message, candidates, range: part } = template;
    const range = locate(report, { node }, part);
    if (!candidates) report.error('template', range, message);
    else reportUnknown(report, 'template', message, { word: node.text.slice(part.start, part.end), range, candidates });
    return [];
  });
}

export function sitesOfStep(report: Report, step: StepDraft): Site[] {
  const inputs = [...(step.inputs?.entries ?? [])].flatMap(([name, { value }]) => {
    const syntax =
      value.kind === 'scalar' && typeof value.value === 'string' ? inputSyntax(step.agent, name) : 'template';
    return sitesIn(report, value, syntax, syntax === 'condition' ? 'where' : 'plain');
  });
  const checks = step.checks.flatMap(({ kind, node }) =>
    sitesIn(report, node, kind === 'file' ? 'template' : kind, 'check'),
  );
  return [
    ...sitesIn(report, step.forEach?.list, 'template', 'list'),
    ...sitesIn(report, step.agentName, 'template', 'start'),
    ...sitesIn(report, step.condition, 'condition', 'start'),
    ...inputs,
    ...checks,
    ...sitesIn(report, step.repeat?.until, 'condition', 'check'),
  ].map((site) => Object.assign(site, { step }));
}

export function sitesOfLaunch(report: Report, { concurrency, workspace }: RoutineDraft): Site[] {
  return [concurrency?.key, workspace?.ref].flatMap((node) => sitesIn(report, node, 'template', 'launch'));
}

export function sitesOfAgent(report: Report, agent: AgentDraft): Site[] {
  return sitesIn(report, agent.env, 'template', 'env').map((site) => ({ ...site, agent }));
}
