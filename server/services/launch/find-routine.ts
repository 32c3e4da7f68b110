import type { PromptTarget } from '@/lib/claude/prompt';
import { didYouMean } from '@/lib/routine/suggest';
import { UserError } from '@/server/platform/errors';
import { checkRoutineText, type Project, type RoutineFile } from '@/server/project/project';
import { promptRoutine } from '@/server/project/prompt-routine';

/** A routine of the project, text from elsewhere, or one agent with a prompt. */
export type RoutineSource = { name: string } | { file: string; source: string } | { promptFor: PromptTarget };

export function findRoutine(project: Project, wanted: RoutineSource): RoutineFile {
  if ('promptFor' in wanted) return promptRoutine(project, wanted.promptFor);
  if ('source' in wanted) return checkRoutineText(project, wanted.file, wanted.source);
  const found = project.routines.get(wanted.name);
  if (found) return found;
  throw new UserError('not-found', `There is no routine "${wanted.name}".${hintFor(project, wanted.name)}`);
}

function hintFor({ dir, routines, agents, commands }: Project, name: string): string {
  if (commands.has(name)) return ` It is a command or skill: routinely run -p "/${name} ARGUMENTS"`;
  if (agents.get(name)?.kind === 'model') return ` It is a model agent: routinely run -p "PROMPT" --agent ${name}`;
  if (routines.size > 0) return didYouMean(name, routines.keys()) || ' Routines are the files in routines/.';
  return ` ${dir} has none: routines are files in routines/. Name another folder with --project, or add examples with "routinely init".`;
}
