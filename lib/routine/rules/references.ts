import { describeTypes } from '@/lib/json';
import { RESPONSE_HEADERS } from '@/lib/routine/built-ins';
import { stepReadBy } from '@/lib/routine/graph';
import { UNKNOWN_AT_LAUNCH } from '@/lib/routine/isolation';
import { resolvePath } from '@/lib/routine/scope-shape';
import { candidatesFor, mayBe, type Shape } from '@/lib/routine/shape';
import { locate, type Site } from '@/lib/routine/sites';
import { nearest } from '@/lib/routine/suggest';
import { reportUnknown } from '@/lib/routine/unknown-name';
import { formatPath, type Reference, type Segment } from '@/lib/template/syntax';
import type { RuleContext, SiteRule } from './rule';
import { reportUnknownStep } from './step-ids';

/** A run must know its dependencies and its secrets before it starts. */
const NAMED_ONLY = new Map([
  ['workflow', 'Name the step, as in workflow.build.output, so that it is known to be a dependency.'],
  ['steps', 'Name the step, as in steps.build.output, so that it is known to be a dependency.'],
  ['artifacts', 'Name the artifact, as in artifacts.report.path, so that it is known to be a dependency.'],
  ['secrets', 'Name the secret, as in secrets.TOKEN, so that it is known before the run starts.'],
]);

const NAME_ADVICE = new Map([
  ['output', 'It is known only in "check" and "until". Elsewhere, write workflow.ID.output.'],
  ['item', 'It is known only in a step with "for_each", and in the "where" of a filter step.'],
  ['index', 'It is known only in a step with "for_each" or "repeat".'],
  ['previous', 'It is known only in the inputs, checks and "until" of a step with "repeat".'],
]);

/** Every path that a template reads must exist. */
export const checkReferences: SiteRule = (site, scope, context) => {
  const { report } = context;
  for (const reference of site.template.references) {
    const [root, second] = reference.segments;
    const advice = root.key === undefined ? 'Write the name out.' : NAMED_ONLY.get(String(root.key));
    if (site.place === 'env' && ['workflow', 'steps', 'artifacts', 'trigger'].includes(String(root.key))) {
      const message = `An agent's "env" cannot read "${root.key}". Pass the value as an input of the step.`;
      report.error('unknown-name', locate(report, site, root.range), message);
    } else if (site.place === 'launch' && UNKNOWN_AT_LAUNCH.has(String(root.key))) {
      const message = `This cannot read "${root.key}", because ${UNKNOWN_AT_LAUNCH.get(String(root.key))}. Use an input, "trigger" or "config".`;
      report.error('unknown-name', locate(report, site, root.range), message);
    } else if (root.key === 'config' && context.hasBrokenSettings) {
      const message = '"config" cannot be read until the errors in routinely.yaml are mended.';
      report.error('unknown-name', locate(report, site, root.range), message);
    } else if (advice && (root.key === undefined || second?.key === undefined)) {
      const message = `The checker cannot tell what this reads. ${advice}`;
      report.error('dynamic-reference', locate(report, site, reference.range), message);
    } else {
      checkPath(reference, site, scope, context);
    }
  }
};

function checkPath(reference: Reference, site: Site, scope: Shape, context: RuleContext): void {
  const { report, graph } = context;
  const { segments } = reference;
  const id = stepReadBy(reference);
  const rangeAt = (index: number) => locate(report, site, (segments[index] as Segment).range);
  if (id !== undefined && !graph.byId.has(id)) {
    reportUnknownStep(id, rangeAt(1), context);
    return;
  }
  const { shape, missing } = resolvePath(scope, segments);
  if (missing === undefined) {
    const source = id === undefined ? undefined : graph.byId.get(id)?.draft;
    const isShell = source?.agent?.kind === 'built-in' && source.agent.name === 'shell';
    // A slip in the name of an input has its own finding.
    const lacksParse =
      isShell && [...(source.inputs?.entries.keys() ?? [])].every((key) => key !== 'parse' && !nearest(key, ['parse']));
    if (lacksParse && segments[2]?.key === 'output' && segments[3]?.key === 'json') {
      report.error('unknown-field', rangeAt(3), `Step "${id}" has no output "json". Add "parse: json" to its inputs.`);
    }
    return;
  }
  const word = String(segments[missing]?.key);
  const name = { word, range: rangeAt(missing), candidates: candidatesFor(shape, word) };
  const holder = formatPath(segments.slice(0, missing));
  // A setting that has a fallback may be left out, but a slip in its name would hide behind that fallback.
  if (holder === 'config' && reference.isOptional && !nearest(word, name.candidates)) return;
  if (missing === 0) {
    const usual =
      site.syntax === 'condition' && segments.length === 1
        ? `If it is text, put it in quotes: "${word}". If it is an input, declare it under "inputs".`
        : 'Declare it under "inputs", or put text that is not a template between {% raw %} and {% endraw %}.';
    const otherwise = graph.byId.has(word)
      ? `To read that step, write workflow.${word}.output.`
      : (NAME_ADVICE.get(word) ?? usual);
    const candidates = graph.byId.has(word) || NAME_ADVICE.has(word) ? [] : name.candidates;
    reportUnknown(report, 'unknown-name', `Nothing is named "${word}" here.`, { ...name, candidates, otherwise });
  } else if (!mayBe(shape, 'object')) {
    const advice = mayBe(shape, 'array') ? ` Pick an element first, as in ${holder}[0], or use | map: "${word}".` : '';
    report.error(
      'unknown-field',
      name.range,
      `${holder} is ${describeTypes(shape.types ?? [])}, so it has no "${word}".${advice}`,
    );
  } else if (id !== undefined && missing === 3 && segments[2]?.key === 'output') {
    reportUnknown(report, 'unknown-field', `Step "${id}" has no output "${word}".`, name);
  } else if (shape.schema === RESPONSE_HEADERS) {
    reportUnknown(report, 'unknown-field', 'The names of headers are in lower case.', name);
  } else if (holder === 'inputs') {
    const otherwise = 'Declare it under "inputs".';
    reportUnknown(report, 'unknown-field', `The routine has no input "${word}".`, { ...name, otherwise });
  } else {
    const otherwise =
      holder === 'config'
        ? `Add it under "config" in ${site.agent ? 'this agent, or in ' : ''}routinely.yaml.`
        : undefined;
    reportUnknown(report, 'unknown-field', `${holder} has no field "${word}".`, { ...name, otherwise });
  }
}
