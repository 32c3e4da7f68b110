import type { Range } from '@/lib/finding';
import { downstreamOf, stepReadBy } from '@/lib/routine/graph';
import { headOf } from '@/lib/routine/read/fields';
import { NAME } from '@/lib/routine/read/values';
import type { RuleContext, SiteRule, StepRule } from '@/lib/routine/rules/rule';
import { reportUnknownDependency } from '@/lib/routine/rules/step-ids';
import { locate, type Site } from '@/lib/routine/sites';
import { reportUnknown } from '@/lib/routine/unknown-name';
import type { Reference } from '@/lib/template/syntax';
import { stringsIn } from '@/lib/yaml/tree';
import { canWriteFiles } from './artifact';
import { type ArtifactNode, artifactReadBy } from './links';

function reportUnknownArtifact(word: string, range: Range, { report, graph, routine }: RuleContext): void {
  if (!routine?.hasAllArtifacts) return;
  const name = { word, range, candidates: graph.artifacts.keys(), otherwise: 'Declare it under "artifacts".' };
  reportUnknown(report, 'unknown-artifact', `There is no artifact "${word}".`, name);
}

export const checkStepOutputs: StepRule = (step, context) => {
  for (const { text, range } of step.outputs) {
    const producer = context.graph.artifacts.get(text)?.producer?.draft;
    if (!producer) reportUnknownArtifact(text, range, context);
    else if (producer !== step) {
      const message = `Step "${producer.id?.text}" produces "${text}" too. An artifact has one producer.`;
      context.report.error('duplicate-artifact', range, message);
    }
  }
};

/** Checks come before the engine writes a file, so they would find none, or that of an earlier run. */
export const checkEarlyFileChecks: StepRule = ({ checks, outputs, agent }, { report, graph }) => {
  for (const { text: name } of outputs) {
    const { texts, value } = graph.artifacts.get(name)?.draft ?? {};
    if (!texts?.path || (!value && canWriteFiles(agent))) continue;
    for (const { kind, node } of checks) {
      if (kind !== 'file' || (node.text !== texts.path.text && !node.text.includes(`artifacts.${name}.path`))) continue;
      const message = `The artifact "${name}" is written after the checks, so this cannot see it. Check "output" instead.`;
      report.warning('no-effect', node.range, message);
    }
  }
};

/** An input such as `artifacts: [binary]` looks like a dependency, and is only text. */
export const checkNamedArtifacts: StepRule = ({ id, inputs }, { report, graph }) => {
  const step = id && graph.byId.get(id.text);
  const named = inputs?.entries.get('artifacts') ?? inputs?.entries.get('artifact');
  if (!step || !named) return;
  for (const { text: name, range } of stringsIn(named.value)) {
    const producer = graph.artifacts.get(name)?.producer;
    if (!producer || downstreamOf(graph, producer).has(step)) continue;
    const message = `This is plain text, so the step starts before the artifact "${name}" exists. Write "{{ artifacts.${name} }}" to wait for it and get it.`;
    report.warning('runs-at-once', range, message);
    return;
  }
};

export const checkArtifactReads: SiteRule = (site, _scope, context) => {
  const { report, graph } = context;
  for (const reference of site.place === 'env' ? [] : site.template.references) {
    const name = artifactReadBy(reference)?.name;
    if (name === undefined || graph.artifacts.has(name)) continue;
    const range = locate(report, site, reference.segments[1]?.range ?? reference.range);
    const cut = name.lastIndexOf('/');
    if (cut < 0) reportUnknownArtifact(name, range, context);
    else if (cut === 0 || !NAME.test(name.slice(cut + 1))) {
      report.error('invalid-name', range, 'Another routine\'s artifact is written artifacts["ROUTINE/NAME"].');
    }
  }
  for (const part of site.syntax === 'command' ? site.template.parts : []) {
    if (typeof part === 'string' || part.expression.kind !== 'reference') continue;
    const { reference } = part.expression;
    const read = reference.segments.length === 2 ? artifactReadBy(reference) : undefined;
    if (!read) continue;
    const field = graph.artifacts.get(read.name)?.draft.type === 'memory' ? 'value' : 'path';
    const message = `The command gets a description of the artifact, as JSON. You may mean its ".${field}".`;
    report.warning('type-mismatch', locate(report, site, reference.range), message);
  }
};

/** Whether a reference reads what only a step of this run can give. */
function readsThisRun(reference: Reference, { place }: Site): boolean {
  const read = artifactReadBy(reference);
  if (read) return !read.pin;
  return stepReadBy(reference) !== undefined || (place === 'check' && reference.segments[0].key === 'output');
}

/** Whether `value` says what to store, and not what memory starts with. */
export function hasContent({ draft, valueSites }: ArtifactNode): boolean {
  if (draft.type !== 'memory') return draft.value !== undefined;
  return valueSites.some((site) =>
    site.template.references.some((reference) => readsThisRun(reference, site) || artifactReadBy(reference)),
  );
}

export function checkArtifacts(context: RuleContext): void {
  const { report, graph, routine } = context;
  const paths = new Map<string, string>();
  for (const draft of routine?.artifacts ?? []) {
    const { name, requires, texts } = draft;
    const node = name && graph.artifacts.get(name.text);
    if (!node) continue;
    if (node.draft !== draft) {
      report.error('duplicate-artifact', name.range, `Two artifacts are named "${name.text}". Rename one.`);
      continue;
    }
    for (const required of requires) reportUnknownDependency(required, context);
    if (!node.producer) checkUnproduced(name.text, node, context);
    else if (texts.path) {
      const other = paths.get(texts.path.text);
      if (other && draft.type === graph.artifacts.get(other)?.draft.type) {
        report.warning('parallel-writes', texts.path.range, `The artifact "${other}" is written to this path too.`);
      }
      paths.set(texts.path.text, name.text);
    }
  }
}

function checkUnproduced(name: string, { draft, sites }: ArtifactNode, { report, graph }: RuleContext): void {
  // A slip in a step's `outputs` has its own finding.
  if (graph.nodes.some((step) => step.draft.outputs.some(({ text }) => !graph.artifacts.has(text)))) return;
  const refuse = (range: Range, fault: string, otherwise: string): void => {
    const message = `The artifact "${name}" ${fault}, but no step produces it. List it in a step's "outputs"${otherwise}.`;
    report.error('no-producer', range, message);
  };
  const early = sites.flatMap((site) =>
    site.template.references.filter((read) => readsThisRun(read, site)).map(({ range }) => locate(report, site, range)),
  );
  if (draft.requiresEntry && draft.requires.length > 0) {
    const { text, range } = draft.requiresEntry.key;
    refuse(range, `has "${text}"`, `, or remove "${text}" to read it as it is`);
  } else if (early[0]) refuse(early[0], 'reads what a step gives', '');
  else if (draft.type === 'memory' && !draft.value) refuse(headOf(draft.map), 'is memory', ', or give it a "value"');
  else if (draft.type !== 'memory' && draft.value) refuse(draft.value.range, 'has a "value"', '');
}
