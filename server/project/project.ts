import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type ChecklistPlan, checkChecklist, isChecklistFile } from '@/lib/checklist/check';
import { type Finding, hasErrors } from '@/lib/finding';
import { type CheckContext, checkRoutine } from '@/lib/routine/check';
import { checkSettings } from '@/lib/routine/check-settings';
import { nameOfFile } from '@/lib/routine/file-name';
import type { AgentDefinition, ProjectSettings, Routine } from '@/lib/routine/model';
import { UserError } from '@/server/platform/errors';
import { type ClaudeSetup, checkClaudeSetup } from './claude-setup';
import { checkHealingFiles, type HealingFiles } from './healing-files';
import { SETTINGS_FILE } from './layout';
import { settleNames } from './routine-names';
import { checkSharedAgents, type SharedAgents } from './shared-agents';
import { asWarning, findingAtTop, type SourceFile } from './source-file';
import { areSame, SourceReader } from './source-reader';
import { type ProjectSources, readProjectSources } from './sources';

export interface CheckedFile {
  /** Relative to the project, with `/` between its parts. */
  file: string;
  source: string;
  findings: Finding[];
}

export interface RoutineFile extends CheckedFile {
  name: string;
  description?: string;
  /** Only when there is no error. */
  routine?: Routine;
  /** Those that the file declares, called or not. */
  ownAgents?: AgentDefinition[];
  /** Those that its steps call, known even while it has errors. */
  calledAgents?: AgentDefinition[];
  checklist?: ChecklistPlan;
}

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
}

/** Settings and agents: what every routine depends on. */
interface Shared extends Omit<SharedAgents, 'brokenAgents'> {
  settings: ProjectSettings;
  context: Omit<CheckContext, 'file' | 'routineNames'>;
}

export function loadProject(dir: string): Promise<Project> {
  return new ProjectLoader(dir).load();
}

/** Checks text that is not, or not yet, a file of the project. */
export function checkRoutineText(project: Pick<Project, 'context'>, file: string, source: string): RoutineFile {
  if (isChecklistFile(file)) return { file, source, name: nameOfFile(file), ...checkChecklist(source, file) };
  const { findings, routine, analysis } = checkRoutine(source, { ...project.context, file });
  const ownAgents = analysis?.draft.agents.map(({ definition }) => definition);
  return {
    file,
    source,
    findings,
    name: nameOfFile(file),
    description: analysis?.draft.description,
    routine,
    ownAgents,
    calledAgents: [
      ...new Set(analysis?.draft.steps.flatMap(({ agent, repairer }) => [agent ?? [], repairer ?? []].flat())),
    ],
  };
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

    const context = { ...shared.context, routineNames: new Set([...routines.keys()].map(nameOfFile)) };
    const checked = new Map<string, RoutineFile>();
    for (const [file, read] of routines) {
      const before = last?.sources.routines.get(file) === read ? last.checked.get(file) : undefined;
      // The names of other routines matter only to one that has errors.
      const current = kept && before?.routine ? before : checkRoutineFile(context, file, read);
      checked.set(file, before && isEquivalent(before, current, last?.shared, shared) ? before : current);
    }
    const { listed, others } = settleNames([...checked.values()]);
    const project = {
      ...shared,
      dir,
      context,
      routines: new Map(listed.map((file) => [file.name, file])),
      healingFiles,
      claude,
      files: [...shared.files, ...healingFiles.files, ...claude.files, ...listed, ...others],
    };
    this.last = { project, shared, sources, checked };
    return project;
  }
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
    JSON.stringify([a.findings, a.routine, before?.settings]) === JSON.stringify([b.findings, b.routine, now.settings])
  );
}

function checkRoutineFile(context: Project['context'], file: string, { source, fault }: SourceFile): RoutineFile {
  return fault
    ? { file, source, findings: [isChecklistFile(file) ? asWarning(fault) : fault], name: nameOfFile(file) }
    : checkRoutineText({ context }, file, source);
}

function checkShared({ settings: settingsFiles, levels }: ProjectSources): Shared {
  const read = settingsFiles.get(SETTINGS_FILE);
  const { settings, findings } = checkSettings(read?.source ?? '');
  const files: CheckedFile[] = [...settingsFiles].map(([file, { source, fault }]) => {
    const misnamed = findingAtTop('name-mismatch', `Settings are read only from ${SETTINGS_FILE}. Rename this file.`);
    return { file, source, findings: file !== SETTINGS_FILE ? [misnamed] : fault ? [fault] : findings };
  });
  const hasBrokenSettings = files.some((file) => hasErrors(file.findings));
  const { config } = settings;
  const { brokenAgents, ...found } = checkSharedAgents(levels, config);
  const providers = Object.keys(settings.providers);
  const context = { agents: found.agents, brokenAgents, config, hasBrokenSettings, providers };
  return { ...found, settings, files: [...files, ...found.files], context };
}
