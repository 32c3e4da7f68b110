import { hasErrors } from '@/lib/finding';
import type { CheckResult, Proposal } from '@/lib/publishing/publishing';
import { nameOfFile } from '@/lib/routine/file-name';
import type { Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import { type Definitions, gatherDefinitions } from '@/server/project/definitions';
import { SETTINGS_FILE } from '@/server/project/layout';
import { type Project, type RoutineFile, withRoutines } from '@/server/project/project';
import { type DiskFile, readRoutineFile } from '@/server/project/routine-files';
import { readBeside } from '../files/test-file';
import { authorsOf, changesBetween } from './changes';
import { type Guarded, ownText } from './publications';
import { testChanges } from './tests';

/** One version of a routine, with what it would reach if it were published now. */
interface Candidate {
  project: Project;
  root: RoutineFile;
  definitions: Definitions;
  commit: string | null;
  tests: DiskFile;
}

/** Each adds its findings to a request, and an error from any of them stops it. */
const CHECKS: { name: string; find(candidate: Candidate, changed: string[]): CheckResult['findings'] }[] = [
  {
    name: 'Checker',
    find: ({ project, root }, changed) =>
      project.files
        .filter(({ file }) => file === root.file || file === SETTINGS_FILE || changed.includes(file))
        .flatMap(({ file, findings }) => findings.map(({ fix: _, ...finding }) => ({ ...finding, file }))),
  },
];

export async function candidateFor(
  sql: Sql,
  live: Project,
  { name, file, version, tests: pushed }: { name: string; file: string; version: number; tests?: DiskFile },
): Promise<Candidate> {
  const [row] = await sql.query<{ text: string; commit: string | null }>(
    'SELECT text, commit FROM "RoutineVersion" JOIN "Routine" r ON r.id = "routineId" WHERE r.name = $1 AND number = $2',
    [name, version],
  );
  if (!row) throw new UserError('not-found', `"${name}" has no version ${version}. Its history lists those it has.`);
  const published = [...live.routines.values()].filter((other) => other.home && other.name !== name);
  const project = withRoutines(live, { published, draft: { file, source: JSON.parse(row.text) } });
  const root = project.routines.get(name) as RoutineFile;
  const definitions = gatherDefinitions(project, root);
  for (const member of Object.keys(definitions.versions)) {
    const { version = null, commit = null } = live.routines.get(nameOfFile(member))?.standing ?? {};
    definitions.versions[member] = { version, commit };
  }
  definitions.versions[file] = { version, commit: row.commit };
  const tests = pushed ?? (await readBeside(live.dir, file));
  if (tests.state === 'text') definitions.tests = { file: tests.file, text: tests.text };
  return { project, root, definitions, commit: row.commit, tests };
}

export function checkCandidate(candidate: Candidate, changed: string[]): { checks: CheckResult[]; fault?: string } {
  const checks = CHECKS.map(({ name, find }) => ({ name, findings: find(candidate, changed) }));
  const error = checks.flatMap(({ findings }) => findings).find((finding) => hasErrors([finding]));
  return { checks, fault: error && `It has errors. ${error.file}:${error.line}: ${error.message}` };
}

export interface Plan {
  proposal: Proposal;
  definitions: Definitions;
  candidate: Candidate;
  /** As the proposal shows it. */
  disk: DiskFile;
}

/** What publishing `version` would do now. It writes nothing, and runs no test. `tests` takes the place of the test file on disk. */
export async function propose(
  sql: Sql,
  live: Project,
  guarded: Guarded,
  version: number,
  tests?: DiskFile,
): Promise<Plan> {
  const { name, approvals, live: publication } = guarded;
  const candidate = await candidateFor(sql, live, { name, file: publication.definitions.file, version, tests });
  const { definitions, commit } = candidate;
  const changes = [
    ...changesBetween(publication.definitions, definitions),
    ...testChanges(publication.definitions, candidate.tests),
  ];
  const changed = changes.filter(({ via }) => via === null).map(({ file }) => file);
  const { checks, fault } = checkCandidate(candidate, changed);
  const disk = await readRoutineFile(live.dir, name);
  const isKnown =
    disk.state !== 'text' || [publication.definitions, definitions].some((it) => ownText(it) === disk.text);
  const overwrites = isKnown ? null : disk.text;
  const unreadable = disk.state === 'unreadable' ? `${disk.file} is in the way. ${disk.fault}` : undefined;
  const unchanged = changes.length === 0 ? 'It is the same as what is live.' : undefined;
  const proposal = {
    ...{ routine: name, version, liveVersion: publication.version, changes, overwrites, checks, approvals, commit },
    hash: sha256(JSON.stringify([name, version, publication.number, approvals, changes, overwrites, checks])),
    authors: await authorsOf(sql, name, publication.number, changes),
    refusal: fault ?? unchanged ?? unreadable ?? null,
  };
  return { proposal, definitions, candidate, disk };
}
