import type { Way } from '@/lib/audit/entry';
import type { Role } from '@/lib/roles';
import type { Engine } from '@/server/engine/run-context';
import type { NewRun } from '@/server/engine/store/new-runs';
import type { Snapshots } from '@/server/engine/store/snapshots';
import type { Store } from '@/server/engine/store/store';
import type { Presence } from '@/server/engine/worker/presence';
import type { Worker } from '@/server/engine/worker/worker';
import type { Settings } from '@/server/platform/settings';
import type { Project } from '@/server/project/project';
import type { Accounts } from './accounts/auth';
import type { Metrics } from './monitoring/metrics';
import type { RunRecord } from './runs/records';

/** Who asks. */
export interface Actor {
  /** As runs record it: a person's name, or `token:NAME`. */
  name: string;
  role: Role;
  /** How this request came, for the audit log. */
  via?: Way;
  /** A personal token is its person. */
  kind: 'person' | 'service';
  groups: string[];
  /** The id of the sign-in that a browser asks with. */
  signIn?: string;
}

/** What the use cases of one process work with. */
export interface App extends Store {
  settings: Settings;
  snapshots: Snapshots;
  engine: Engine;
  worker: Worker;
  /** A command has none. */
  presence?: Presence;
  /** Only a server keeps them. */
  metrics?: Metrics;
  /** As it is on disk now. */
  project(): Promise<Project>;
  /** Loaded on first use, since most commands sign nobody in. */
  accounts(): Promise<Accounts>;
  // These three are on the way of every run, so their queries are grouped.
  createRun(run: NewRun): Promise<boolean>;
  readRun(id: string): Promise<RunRecord | undefined>;
  actorOfToken(token: string): Promise<Actor | undefined>;
}
