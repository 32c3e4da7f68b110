import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Json } from '@/lib/json';
import { BUILT_IN_AGENTS } from '@/lib/routine/built-ins';
import type { Check, Step } from '@/lib/routine/model';
import type { Failure } from '@/lib/run/failure';
import { renderCommand } from '@/lib/template/command';
import { evaluateCondition } from '@/lib/template/condition';
import { renderValue } from '@/lib/template/render';
import type { Scope } from '@/lib/template/scope';
import { realPathOf } from '@/server/platform/real-path';
import type { CallContext } from './agent';
import { OUT_OF_REACH } from './confinement/confinement';
import { scopeOfStep } from './elements';
import { type RunContext, scopeWith } from './run-context';

/** The first of the step's checks that does not hold. Throws a `TemplateError`. */
export async function failedCheck(
  run: RunContext,
  step: Step,
  output: Json,
  call: CallContext,
): Promise<Failure | undefined> {
  const scope = scopeWith(scopeOfStep(run, step.id), { output });
  for (const check of step.checks) {
    const complaint = await complaintOf(run, check, scope, call);
    if (complaint)
      return { type: 'check.failed', ...(typeof complaint === 'string' ? { message: complaint } : complaint) };
  }
  return undefined;
}

async function complaintOf(
  run: RunContext,
  check: Check,
  scope: Scope,
  call: CallContext,
): Promise<string | Pick<Failure, 'message' | 'text'> | undefined> {
  if ('condition' in check) {
    return evaluateCondition(check.condition, scope) ? undefined : `The check "${check.condition}" does not hold.`;
  }
  const { rehearsal } = run.engine;
  if ('file' in check) {
    const path = String(renderValue(check.file, scope) ?? '');
    if (rehearsal) return rehearsal.check(run, call.stepId, { file: path });
    const confinement = await call.confinement();
    if (confinement && !confinement.reaches('read', realPathOf(resolve(call.workDir, path)) ?? call.dataDir))
      return `The check cannot look at ${path}, because ${OUT_OF_REACH}.`;
    const file = await stat(resolve(call.workDir, path)).catch(() => undefined);
    if (!file?.isFile())
      return `The check needs the file ${path}, which is not there. Its path starts at the project folder.`;
    return file.size > 0 ? undefined : `The check needs the file ${path} to hold something, but it is empty.`;
  }
  const { shell } = BUILT_IN_AGENTS;
  const inputs = { command: renderCommand(check.command, scope) };
  if (rehearsal) return rehearsal.check(run, call.stepId, inputs);
  const context = Object.create(call, { isRead: { value: () => false }, signal: { value: call.signal } });
  const { failure } = await run.engine.findAgent(shell).call({ agent: shell, inputs }, context);
  return failure && { message: `The check "${check.command.trim()}" failed. ${failure.message}`, text: failure.text };
}
