import type { Standing } from '@/lib/publishing/publishing';
import { batched } from '@/server/platform/batch';
import type { Database, Sql } from '@/server/platform/database/database';
import { sha256 } from '@/server/platform/hash';
import { checkDefinitions, type Definitions } from '@/server/project/definitions';
import { type Project, type RoutineFile, withRoutines } from '@/server/project/project';
import type { App } from '../app';
import { readStamp } from '../files/stamp';

/** What the database knows of one routine: its newest version, and while it is protected what is published. */
interface RoutineState extends Pick<Standing, 'version' | 'commit'> {
  name: string;
  hash: string;
  definitions: string | null;
}

const STATES = `
  SELECT r.name, v.number AS version, v.hash, v.commit, p.definitions
  FROM "Routine" r JOIN "RoutineVersion" v ON v."routineId" = r.id AND v.number = r.latest
  LEFT JOIN "Publication" p ON p."routineId" = r.id AND p.number = r.live`;

interface Known {
  stamp(): Promise<string> | string;
  last?: { stamp: string; folder: Project; live: Promise<Project> };
  settled?: Project;
  /** By their stored text, so that a save does not check every publication again. */
  published?: { folder: Project; files: Map<string, RoutineFile> };
}

const known = new WeakMap<Database, Known>();

function knownOf(database: Database): Known {
  let found = known.get(database);
  if (!found) {
    const together = batched<void, string>(async (asks) => {
      const stamp = await readStamp(database);
      return asks.map(() => stamp);
    });
    found = { stamp: database.embedded ? () => readStamp(database) : together };
    known.set(database, found);
  }
  return found;
}

/** The project as it runs: the folder, with each protected routine as it is published. Every routine has its `standing`. */
export async function liveProject(app: App): Promise<Project> {
  const memory = knownOf(app.database);
  const [stamp, folder] = await Promise.all([memory.stamp(), app.project()]);
  if (memory.last?.stamp !== stamp || memory.last.folder !== folder) {
    const live = readLiveProject(app, app.database, folder);
    memory.last = { stamp, folder, live };
    live.then(
      (project) => Object.assign(memory, { settled: project }),
      () => Object.assign(memory, { last: undefined }),
    );
  }
  return memory.last.live;
}

/** What `liveProject` last gave, for a hint that cannot wait. */
export function lastLiveProject(database: Database): Project | undefined {
  return known.get(database)?.settled;
}

/** For a transaction, which sees its own writes and must not wait for another reader. */
export async function readLiveProject({ database }: App, sql: Sql, folder: Project): Promise<Project> {
  const states = await sql.query<RoutineState>(STATES, []);
  const memory = knownOf(database);
  const before = memory.published?.folder;
  const isAlike = before?.settings === folder.settings && before.claude === folder.claude && before.dir === folder.dir;
  const earlier = isAlike ? memory.published?.files : undefined;
  const files = new Map<string, RoutineFile>();
  for (const { definitions: text } of states) {
    if (text) files.set(text, earlier?.get(text) ?? checkDefinitions(JSON.parse(text) as Definitions, folder));
  }
  memory.published = { folder, files };

  const project = files.size > 0 ? withRoutines(folder, { published: [...files.values()] }) : folder;
  const newest = new Map(states.map((state) => [state.name, state]));
  const routines = [...project.routines.values()].map((file) => {
    const state = newest.get(file.name);
    const { version = null, commit = null } = state && state.hash === hashOf(file) ? state : {};
    return [file.name, file.home ? file : withStanding(file, version, commit)] as const;
  });
  return { ...project, routines: new Map(routines) };
}

const hashes = new WeakMap<RoutineFile, string>();
const marked = new WeakMap<RoutineFile, RoutineFile>();

function hashOf(file: RoutineFile): string {
  if (!hashes.has(file)) hashes.set(file, sha256(file.source));
  return hashes.get(file) as string;
}

/** The same object while nothing changes, so that its snapshot is stored once. */
function withStanding(file: RoutineFile, version: number | null, commit: string | null): RoutineFile {
  const last = marked.get(file);
  if (last?.standing?.version === version && last.standing.commit === commit) return last;
  const next = { ...file, standing: { version, commit, isPublished: false, isDraft: false } };
  marked.set(file, next);
  return next;
}
