import { type ChecklistPlan, checkChecklist, isChecklistFile } from '@/lib/checklist/check';
import type { Finding } from '@/lib/finding';
import type { Standing } from '@/lib/publishing/publishing';
import { routineAsAgent } from '@/lib/routine/as-agent';
import { type CheckContext, checkRoutine } from '@/lib/routine/check';
import { nameOfFile } from '@/lib/routine/file-name';
import type { AgentDefinition, Routine, RoutineAgent } from '@/lib/routine/model';
import { type Listing, listingOf } from '@/lib/triggers/listing';
import type { Definitions } from './definitions';
import type { Project } from './project';
import { asWarning, type SourceFile } from './source-file';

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
  /** What another routine calls. Only when there is no error. */
  asAgent?: RoutineAgent;
  /** Those that the file declares, called or not. */
  ownAgents?: AgentDefinition[];
  /** Those that its steps call, known even while it has errors. */
  calledAgents?: AgentDefinition[];
  /** The names of the routines that its steps call, known even while either has errors. */
  calledRoutines?: string[];
  checklist?: ChecklistPlan;
  listing?: Listing;
  /** Known where there is a database. */
  standing?: Standing;
  /** Of a published routine: the project that its publication's texts make, and those texts. */
  home?: Project;
  definitions?: Definitions;
}

export type ProjectContext = Omit<CheckContext, 'file'>;

/** Checks text that is not, or not yet, a file of the project. */
export function checkRoutineText(project: { context: ProjectContext }, file: string, source: string): RoutineFile {
  const name = nameOfFile(file);
  if (isChecklistFile(file)) {
    const checked = checkChecklist(source, file);
    return {
      file,
      source,
      name,
      ...checked,
      asAgent: checked.routine && routineAsAgent(checked.routine, file, undefined),
    };
  }
  const { findings, routine, analysis } = checkRoutine(source, { ...project.context, file });
  const called = analysis?.draft.steps.flatMap(({ agent, repairer, specialists = [] }) => [
    agent,
    repairer,
    ...specialists,
  ]);
  return {
    ...{ file, source, findings, name, routine },
    description: analysis?.draft.description,
    asAgent: routine && routineAsAgent(routine, file, analysis),
    listing: analysis && listingOf(analysis.draft),
    ownAgents: analysis?.draft.agents.map(({ definition }) => definition),
    calledAgents: [...new Set(called)].filter((agent) => agent !== undefined),
    calledRoutines: [...(analysis?.draft.calledRoutines ?? [])],
  };
}

export function checkRoutineFile(context: ProjectContext, file: string, { source, fault }: SourceFile): RoutineFile {
  return fault
    ? { file, source, findings: [isChecklistFile(file) ? asWarning(fault) : fault], name: nameOfFile(file) }
    : checkRoutineText({ context }, file, source);
}
