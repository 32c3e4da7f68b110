import { NO_STEPS } from '@/lib/routine/read/routine';
import type { RunSummary } from '@/lib/run/report';
import { isClaudeFile, MCP_FILE } from '@/server/project/layout';
import type { CheckedFile, RoutineFile } from '@/server/project/project';
import type { App } from './app';
import { pinModels } from './launch/models';
import { liveProject } from './publishing/live';
import { definitionsFor, type Wanted } from './publishing/start';
import { recentRuns } from './runs/history';
import { obstacleWithSecrets } from './secrets/supply';

const RECENT_RUNS = 10;

export interface RoutineSummary {
  name: string;
  description?: string;
  file: string;
  stepCount: number;
  /** Its only error is that it has no steps yet. */
  isBlank: boolean;
  errorCount: number;
  warningCount: number;
  recentRuns: RunSummary[];
}

export async function listRoutines(app: App): Promise<{ routines: RoutineSummary[]; brokenFiles: CheckedFile[] }> {
  const project = await liveProject(app);
  const files = [...project.routines.values()].sort((a, b) => a.name.localeCompare(b.name));
  const runs = new Map(files.map(({ name }) => [name, [] as RunSummary[]]));
  for (const run of await recentRuns(app, [...runs.keys()], RECENT_RUNS)) runs.get(run.routine)?.push(run);

  const listed = new Set(files.map(({ file }) => file));
  return {
    routines: files.map(({ name, description, file, routine, findings }) => {
      const errorCount = findings.filter(({ severity }) => severity === 'error').length;
      const [stepCount, warningCount] = [routine?.steps.length ?? 0, findings.length - errorCount];
      const isBlank = errorCount === 1 && findings.some(({ message }) => message === NO_STEPS);
      return {
        name,
        description,
        file,
        stepCount,
        isBlank,
        errorCount,
        warningCount,
        recentRuns: runs.get(name) ?? [],
      };
    }),
    brokenFiles: project.files
      .filter(({ file, findings }) => findings.length > 0 && !listed.has(file) && !isForeign(file))
      .map(({ file, source, findings }) => ({ file, source, findings })),
  };
}

/** Warnings about what Routinely leaves out of Claude Code's files are many and lasting, so `lint` and /agents have them. */
function isForeign(file: string): boolean {
  return file === MCP_FILE || (isClaudeFile(file) && !/\/(routines|classifiers)\//.test(file));
}

export type RoutineDetails = Pick<
  RoutineFile,
  'name' | 'description' | 'file' | 'source' | 'findings' | 'routine' | 'checklist'
> & {
  /** Why it cannot start from this server's pages. */
  obstacle?: string;
};

export async function describeRoutine(app: App, wanted: Wanted): Promise<RoutineDetails> {
  const { project, file: found } = await definitionsFor(app, wanted);
  const { name, description, file, source, findings, routine, checklist } = found;
  const pinned = routine && pinModels(project, routine);
  const obstacle = await obstacleWithSecrets(app, project, found);
  return { name, description, file, source, findings, routine: pinned?.routine, checklist, obstacle };
}
