import type { Range } from '@/lib/finding';
import type { Report } from '@/lib/report';
import type { StepNode } from '@/lib/routine/graph';
import { locate, type Site, sitesIn } from '@/lib/routine/sites';
import type { Reference } from '@/lib/template/syntax';
import { type ArtifactRead, PREVIOUS } from './artifact';
import type { ArtifactDraft } from './read';

export interface ArtifactNode {
  draft: ArtifactDraft;
  sites: Site[];
  /** Those of `sites` that are in its `value`. */
  valueSites: Site[];
  /** The first step that lists it in `outputs`. */
  producer?: StepNode;
}

/** What its producer knows of an artifact before there is one. */
const ADDRESS_FIELDS = ['name', 'type', 'path', 'bucket', 'key', 'url'];

/** The artifact that a reference reads. One from an earlier run is a `pin`, and is no dependency. */
export function artifactReadBy({ segments }: Reference): { name: string; pin?: string } | undefined {
  const [root, second, field] = segments;
  if (root.key !== 'artifacts' || second?.key === undefined) return undefined;
  const name = String(second.key);
  if (name.includes('/')) return { name, pin: name };
  return field?.key === 'previous' ? { name, pin: name + PREVIOUS } : { name };
}

export function artifactNodes(report: Report, drafts: ArtifactDraft[], steps: StepNode[]): Map<string, ArtifactNode> {
  const nodes = new Map<string, ArtifactNode>();
  for (const draft of drafts) {
    if (!draft.name || nodes.has(draft.name.text)) continue;
    const valueSites = sitesIn(report, draft.value, 'template', 'check');
    const sites = Object.values(draft.texts).flatMap((node) => sitesIn(report, node, 'template', 'plain'));
    nodes.set(draft.name.text, { draft, sites: [...sites, ...valueSites], valueSites });
  }
  for (const step of steps) {
    for (const { text } of step.draft.outputs) {
      const node = nodes.get(text);
      if (node) node.producer ??= step;
    }
  }
  return nodes;
}

export function outputsOf(step: StepNode, artifacts: Map<string, ArtifactNode>): ArtifactNode[] {
  return step.draft.outputs.flatMap(({ text }) => artifacts.get(text) ?? []);
}

export interface Mention extends ArtifactRead {
  locate(): Range;
}

export function mentionsIn(report: Report, sites: Site[], step?: StepNode): Mention[] {
  const isOwn = (name: string) => step?.draft.outputs.some(({ text }) => text === name);
  return sites.flatMap((site) =>
    site.template.references.flatMap((reference) => {
      const read = artifactReadBy(reference);
      if (!read || read.pin) return [];
      if (isOwn(read.name) && ADDRESS_FIELDS.includes(String(reference.segments[2]?.key))) return [];
      const inCondition = site.node === step?.draft.condition || undefined;
      const where = () => locate(report, site, reference.range);
      return { name: read.name, isOptional: reference.isOptional, inCondition, locate: where };
    }),
  );
}

/** The artifacts that a step waits for: those that it names, and those that its own artifacts name. */
export function mentionsOf(report: Report, step: StepNode, artifacts: Map<string, ArtifactNode>): Mention[] {
  const own = outputsOf(step, artifacts);
  const listed = [...step.draft.dependsOn, ...own.flatMap(({ draft }) => draft.requires)];
  return [
    ...listed.map(({ text, range }) => ({ name: text, locate: () => range })),
    ...mentionsIn(report, [...step.sites, ...own.flatMap(({ sites }) => sites)], step),
  ].filter(({ name }) => artifacts.has(name));
}
