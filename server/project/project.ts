import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { hasErrors } from '@/lib/finding';
import type { CheckContext } from '@/lib/routine/check';
import { checkSettings } from '@/lib/routine/check-settings';
import { configOfAnyEnvironment } from '@/lib/routine/environments';
import { nameOfFile } from '@/lib/routine/file-name';
import type { ProjectSettings } from '@/lib/routine/model';
import { withTriggerWarnings } from '@/lib/triggers/listing';
import { UserError } from '@/server/platform/errors';
import { type ClaudeSetup, checkClaudeSetup } from './claude-setup';
import { checkHealingFiles, type HealingFiles } from './healing-files';
import { SETTINGS_FILE } from './layout';
import { checkRoutines } from './routine-calls';
import { settleNames } from './routine-names';
import type { CheckedFile, RoutineFile } from './routine-text';
import { checkSharedAgents, type SharedAgents } from './shared-agents';
import { findingAtTop } from './source-file';
import { areSame, SourceReader } from './source-reader';
import { type ProjectSources, readProjectSources } from './sources';
import { isRoutinePath } from './texts';

export { type CheckedFile, checkRoutineText, type RoutineFile } from './routine-text';

export interface Project extends Pick<SharedAgents, 'agents' | 'commands' | 'hiddenAgents' | 'agentWarnings'> {
  dir: string;
  settings: ProjectSettings;
  routines: ReadonlyMap<string, RoutineFile>;
  healingFiles: HealingFiles;
  claude: ClaudeSetup;
  /** Every file read. */
  files: CheckedFile[];
  /** What a routine of this project is checked against. */
  context: Omit<CheckContext, 'file'>;
  /** The same, before any routine is an agent. */
  sharedContext: Shared['context'];
  sources: ProjectSources;
}

/** Settings and agents: what every routine depends on. */
interface Shared extends Omit<SharedAgents, 'brokenAgents'> {
  settings: ProjectSettings;
  context: Omit<CheckContext, 'file' | 'routineNames'>;
}

export function loadProject(dir: string): Promise<Project> {
  return new ProjectLoader(dir).load();
}

/** Loads a project again and again, reading and checking only what changed. */
export class ProjectLoader {
  readonly dir: string;
  private reader?: SourceReader;
  private last?: { project: Project; shared: Shared; sources: ProjectSources; checked: Map<string, RoutineFile> };

  constructor(dir: string) {
    this.dir = resolve(dir);
  }

  /** Gives the same object for as long as nothing changes. Calls must not overlap. */
  async load({ routines: withRoutines = true } = {}): Promise<Project> {
    const { dir, last } = this;
    if (!last) await requireFolder(dir);
    const reader = new SourceReader(this.reader);
    const sources = await readProjectSources(reader, dir, withRoutines);
    this.reader = reader;
    const { routines, memory } = sources;
    const keptIf = (...parts: ('definitions' | 'rules' | 'articles' | 'routines' | 'claude')[]) =>
      last && parts.every((part) => areSame(sources[part], last.sources[part])) ? last : undefined;
    const kept = keptIf('definitions');
    const shared = kept?.shared ?? checkShared(sources);
    const healingFiles =
      keptIf('rules', 'articles')?.project.healingFiles ?? checkHealingFiles(sources.rules, sources.articles);
    const keptSetup = isDeepStrictEqual(memory, last?.sources.memory) ? keptIf('definitions', 'claude') : undefined;
    const claude = keptSetup?.project.claude ?? checkClaudeSetup(sources.claude, memory, shared.skills);
    if (keptSetup?.project.healingFiles === healingFiles && keptIf('routines')) return keptSetup.project;

    const unchanged = (file: string) =>
      last?.sources.routines.get(file) === routines.get(file) ? last?.checked.get(file) : undefined;
    // The names of other routines matter only to one that has errors.
    const { context, checked } = checkRoutines(
      shared.context,
      routines,
      (file) => kept && unchanged(file)?.routine && unchanged(file),
    );
    for (const [file, current] of checked) {
      const before = unchanged(file);
      if (before && isEquivalent(before, current, last?.shared, shared)) checked.set(file, before);
    }
    const project = assemble(
      baseOf(dir, sources, shared, healingFiles, claude),
      context,
      withTriggerWarnings([...checked.values()]),
    );
    this.last = { project, shared, sources, checked };
    return project;
  }
}

/** A project before its routines are checked. */
type Base = Omit<Project, 'routines' | 'context'>;

function baseOf(
  dir: string,
  sources: ProjectSources,
  shared: Shared,
  healingFiles: HealingFiles,
  claude: ClaudeSetup,
): Base {
  const files = [...shared.files, ...healingFiles.files, ...claude.files];
  return { ...shared, dir, sources, sharedContext: shared.context, healingFiles, claude, files };
}

function assemble(base: Base, context: Project['context'], checked: RoutineFile[]): Project {
  const { listed, others } = settleNames(checked);
  const routines = new Map(listed.map((file) => [file.name, file]));
  return { ...base, context, routines, files: [...base.files, ...listed, ...others] };
}

/** Checks texts that need not be on disk. `pinned` takes the place of those settings in the file. */
export function checkSources(
  dir: string,
  sources: ProjectSources,
  pinned?: Partial<ProjectSettings>,
  published: RoutineFile[] = [],
): Project {
  const shared = checkShared(sources, pinned);
  const healingFiles = checkHealingFiles(sources.rules, sources.articles);
  const claude = checkClaudeSetup(sources.claude, sources.memory, shared.skills);
  return withRoutines(baseOf(dir, sources, shared, healingFiles, claude), { published });
}

/** The project with other routines in the place of all files of their names: `published` as they are, `draft` checked. */
export function withRoutines(
  project: Base & Partial<Pick<Project, 'routines'>>,
  { published, draft }: { published: RoutineFile[]; draft?: Pick<CheckedFile, 'file' | 'source'> },
): Project {
  const placed = draft ? [...published, draft] : published;
  const names = new Set(placed.map(({ file }) => nameOfFile(file)));
  const sources = new Map([...project.sources.routines].filter(([file]) => !names.has(nameOfFile(file))));
  for (const { file, source } of placed) sources.set(file, { stamp: '', source });
  const earlier = (file: string) => {
    const known = names.has(nameOfFile(file)) ? undefined : project.routines?.get(nameOfFile(file));
    return known?.file === file && known.routine && !known.listing?.named.length ? known : undefined;
  };
  const final = new Map(published.map((file) => [file.file, file]));
  const { context, checked } = checkRoutines(project.sharedContext, sources, earlier, final);
  const files = project.files.filter(({ file }) => !isRoutinePath(file));
  // Without a folder, the routines that triggers name may just not be among the texts.
  const all = project.routines ? withTriggerWarnings([...checked.values()]) : [...checked.values()];
  return assemble({ ...project, files }, context, all);
}

async function requireFolder(dir: string): Promise<void> {
  const stats = await stat(dir).catch(() => undefined);
  if (!stats?.isDirectory())
    throw new UserError('not-found', `There is no folder ${dir}. Check the path after --project.`);
}

/** A run's snapshot holds the settings too, so a routine keeps its identity only while they stay the same. */
function isEquivalent(a: RoutineFile, b: RoutineFile, before: Shared | undefined, now: Shared): boolean {
  if (a === b) return true;
  return (
    JSON.stringify([a.findings, a.routine, a.asAgent, before?.settings]) ===
    JSON.stringify([b.findings, b.routine, b.asAgent, now.settings])
  );
}

function checkShared({ settings: settingsFiles, levels }: ProjectSources, pinned?: Partial<ProjectSettings>): Shared {
  const read = settingsFiles.get(SETTINGS_FILE);
  const { settings: written, findings } = checkSettings(read?.source ?? '');
  const settings = { ...written, ...pinned };
  const files: CheckedFile[] = [...settingsFiles].map(([file, { source, fault }]) => {
    const misnamed = findingAtTop('name-mismatch', `Settings are read only from ${SETTINGS_FILE}. Rename this file.`);
    return { file, source, findings: file !== SETTINGS_FILE ? [misnamed] : fault ? [fault] : findings };
  });
  const hasBrokenSettings = files.some((file) => hasErrors(file.findings));
  const config = configOfAnyEnvironment(settings);
  const { brokenAgents, ...found } = checkSharedAgents(levels, config);
  const providers = Object.keys(settings.providers);
  const context = { agents: found.agents, brokenAgents, config, hasBrokenSettings, providers };
  return { ...found, settings, files: [...files, ...found.files], context };
}
