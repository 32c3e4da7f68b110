import type { EnvironmentName } from '@/lib/environments';
import type { JsonObject } from '@/lib/json';
import type { Snapshot } from '@/lib/routine/model';
import type { RunState } from '@/lib/run/state';

/** A stored run. Its secrets are references, and their values are never read. */
export interface PastRun {
  id: string;
  createdAt: string;
  version: number | null;
  environment: EnvironmentName;
  trigger: string;
  triggerData?: JsonObject;
  inputs: JsonObject;
  snapshot: Snapshot;
  state: RunState;
  /** The runs that it called, by id, where they were asked for. */
  children: Map<string, PastRun>;
}
