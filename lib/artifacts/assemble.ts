import type { Report } from '@/lib/report';
import type { RoutineDraft } from '@/lib/routine/draft';
import type { Graph, StepNode } from '@/lib/routine/graph';
import type { Site } from '@/lib/routine/sites';
import { toJson } from '@/lib/yaml/tree';
import {
  type ArtifactDefinition,
  type ArtifactRead,
  DEFAULT_CREDENTIALS,
  type RoutineArtifacts,
  type StepArtifacts,
  TEXT_KEYS,
} from './artifact';
import { filesTakenBy } from './copies';
import { type ArtifactNode, artifactReadBy, type Mention, mentionsIn, mentionsOf, outputsOf } from './links';
import { hasContent } from './rules';

const AUTHORED_NAMES = ['config', 'constraints', 'secrets', 'run'];

export function artifactSites({ artifacts }: Graph): Site[] {
  return [...artifacts.values()].flatMap(({ sites }) => sites);
}

/** Nothing for a routine without artifacts, whose runs so pay nothing for them. */
export function assembleArtifacts(
  report: Report,
  draft: RoutineDraft,
  graph: Graph,
  outputSites: Site[],
): RoutineArtifacts | undefined {
  const sites = [...graph.nodes.flatMap((node) => node.sites), ...artifactSites(graph), ...outputSites];
  const pins = sites.flatMap(({ template }) => template.references.flatMap((read) => artifactReadBy(read)?.pin ?? []));
  const fileInputs = [...(draft.inputs ?? [])].flatMap(([name, schema]) => (filesTakenBy(schema) ? name : []));
  if (graph.artifacts.size + pins.length + fileInputs.length === 0) return undefined;
  return {
    definitions: Array.from(graph.artifacts, ([name, node]) => definitionOf(name, node)),
    pins: [...new Set(pins)],
    finalReads: merged(mentionsIn(report, outputSites)),
    fileInputs,
  };
}

function definitionOf(name: string, node: ArtifactNode): ArtifactDefinition {
  const { type = 'file', texts, value } = node.draft;
  const readsData = ({ template }: Site) =>
    template.references.some(({ segments }) => !AUTHORED_NAMES.includes(String(segments[0].key)));
  return {
    name,
    type,
    templates: Object.fromEntries(Object.entries(texts).map(([key, { text }]) => [key, text])),
    fromData: TEXT_KEYS.filter((key) => node.sites.some((site) => site.node === texts[key] && readsData(site))),
    ...(value && { [node.producer && hasContent(node) ? 'content' : 'start']: toJson(value) }),
    producer: node.producer?.draft.id?.text,
  };
}

export function artifactsOfStep(report: Report, step: StepNode, { artifacts }: Graph): StepArtifacts | undefined {
  if (artifacts.size === 0) return undefined;
  const reads = merged(mentionsOf(report, step, artifacts));
  const outputs = [...new Set(step.draft.outputs.map(({ text }) => text))];
  return reads.length + outputs.length > 0 ? { reads, outputs } : undefined;
}

/** Whether the step's output is sure to become an artifact, so that no part of it may be cut short. */
export function storesOutput(step: StepNode, { artifacts }: Graph): boolean {
  return outputsOf(step, artifacts).some(({ draft }) => draft.value || !draft.texts.path);
}

/** The secrets that a run uses if they are there. */
export function defaultCredentials({ artifacts }: Graph): string[] {
  const isUsed = [...artifacts.values()].some(({ draft }) => draft.type === 's3-object' && !draft.texts.access_key_id);
  return isUsed ? Object.values(DEFAULT_CREDENTIALS) : [];
}

function merged(mentions: Mention[]): ArtifactRead[] {
  const reads = new Map<string, ArtifactRead>();
  for (const { name, isOptional, inCondition } of mentions) {
    const other = reads.get(name) ?? { name, isOptional };
    reads.set(name, {
      name,
      isOptional: isOptional && other.isOptional,
      inCondition: inCondition ?? other.inCondition,
    });
  }
  return [...reads.values()];
}
