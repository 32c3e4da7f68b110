import type { Json } from '@/lib/json';
import type { FileMark, StoredArtifact } from './artifact';

export type ArtifactHappening =
  | { type: 'artifact.stored'; artifact: StoredArtifact }
  | { type: 'artifact.marked'; name: string; mark: FileMark }
  /** What earlier runs had has been taken. What they lacked stays absent. */
  | { type: 'artifacts.pinned' };

/** Replaced on every change. */
export interface ArtifactsState {
  stored: ReadonlyMap<string, StoredArtifact>;
  marks: ReadonlyMap<string, FileMark>;
  isPinned?: true;
}

export function artifactsAfter(before: ArtifactsState | undefined, event: ArtifactHappening): ArtifactsState {
  const state = before ?? { stored: new Map(), marks: new Map() };
  if (event.type === 'artifacts.pinned') return { ...state, isPinned: true };
  if (event.type === 'artifact.marked') return { ...state, marks: new Map(state.marks).set(event.name, event.mark) };
  return { ...state, stored: new Map(state.stored).set(event.artifact.name, event.artifact) };
}

/** Converts the parts of an artifact that are users' data. */
export function mapArtifact(artifact: StoredArtifact, convert: (value: Json) => Json): StoredArtifact {
  const { path, url, value } = artifact;
  return {
    ...artifact,
    ...(path !== undefined && { path: String(convert(path)) }),
    ...(url !== undefined && { url: String(convert(url)) }),
    ...(value !== undefined && { value: convert(value) }),
  };
}
