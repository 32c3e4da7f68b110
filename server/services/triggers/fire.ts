import { hasErrors } from '@/lib/finding';
import type { JsonObject } from '@/lib/json';
import { configIn } from '@/lib/routine/environments';
import type { Verdict } from '@/lib/triggers/delivery';
import { judge } from '@/lib/triggers/judge';
import type { TriggerSource, TriggerType } from '@/lib/triggers/trigger';
import type { Project, RoutineFile } from '@/server/project/project';
import type { App } from '../app';
import { runStartedFor, startUnattended } from '../runs/start-unattended';

/** A webhook, an event or a run's end, on its way to one routine. */
export interface Firing {
  type: TriggerType;
  /** However often this is fired at the routine, it starts one run. */
  key: string;
  /** What templates see as `trigger`. */
  data: JsonObject;
  actor?: string;
  chain?: number;
  hears(trigger: TriggerSource): boolean;
  /** Asked last, and only of what would start a run. */
  veto?(): Promise<Verdict | undefined>;
}

/** `duplicate` comes with the run that the key started before. */
export async function fire(app: App, project: Project, file: RoutineFile, firing: Firing): Promise<Verdict> {
  const { type, data, actor, chain } = firing;
  const key = { routine: file.name, trigger: type, idempotencyKey: firing.key };
  const verdict = await startOrRefuse();
  // The routine may have changed since the key's first use.
  const run = verdict.run ? undefined : await runStartedFor(app, key);
  return run ? { outcome: 'duplicate', run } : verdict;

  async function startOrRefuse(): Promise<Verdict> {
    const { routine } = file;
    if (!routine) return { outcome: 'failed', reason: firstError(file) };
    const triggers = (routine.triggers ?? []).filter(firing.hears);
    const judged = judge(routine, triggers, {
      trigger: { ...data, type },
      config: configIn((file.home ?? project).settings, routine.environment),
    });
    if (!('inputs' in judged)) return judged;
    const veto = await firing.veto?.();
    if (veto) return veto;
    const started = await startUnattended(app, { ...key, inputs: judged.inputs, triggerData: data, actor, chain });
    if (started.refusal) return { outcome: 'failed', reason: started.refusal.message };
    return { outcome: started.isNew ? 'started' : 'duplicate', run: started.runId };
  }
}

export function firstError({ file, findings }: RoutineFile): string {
  const error = findings.find((finding) => hasErrors([finding]));
  return `${file} has errors.${error ? ` Line ${error.line}: ${error.message}` : ''}`;
}
