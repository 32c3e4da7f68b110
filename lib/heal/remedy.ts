import { type JsonObject, ownValue } from '@/lib/json';
import { checkValue } from '@/lib/routine/contract';
import { inputSyntax, prepareCall, refuseLineBreaks } from '@/lib/routine/step-inputs';
import { didYouMean } from '@/lib/routine/suggest';
import { fileStepId } from '@/lib/run/elements';
import { evaluateCondition } from '@/lib/template/condition';
import { TemplateError } from '@/lib/template/error';
import { parseTemplate } from '@/lib/template/parse';
import { orThrow, renderValue } from '@/lib/template/render';
import type { Scope } from '@/lib/template/scope';
import { ACTIONS } from './actions';
import { applyPatch, keysOf, PatchError } from './patch';
import { renderPatch } from './patch-template';
import type { Diagnosis, Fix, PatchOperation, Remedy } from './record';
import { type HealRequest, Unfit } from './request';

export interface Proposal {
  remedy: Remedy;
  /** The inputs of the next attempt. */
  patched: JsonObject;
  /** The longest that the step would wait before that attempt. */
  waitSeconds: number;
}

/** An action that the policy may take. */
export interface Offer {
  action: string;
  propose(): Proposal | { reason: string };
}

/** Makes a rule's fix into a patch that fits this attempt, or says why there is none. */
export function propose(fix: Fix, request: HealRequest, diagnosis: Diagnosis): Proposal | { reason: string } {
  return orReason(() => {
    const scope = scopeOfFix(request, diagnosis);
    if (fix.when !== undefined && !evaluateCondition(fix.when, scope)) return { reason: `"${fix.when}" is false.` };
    refuseMissingSecrets([fix.parameters, fix.patch], scope);
    const planned = plan(fix, request, scope);
    const patch = [...planned.patch, ...withoutEarlierDelay(request, diagnosis, planned.patch)];
    return checked({ action: fix.action, ...planned, patch }, request);
  });
}

/** The patch's values are data, and are not rendered. */
export function proposeAsWritten(remedy: Remedy, request: HealRequest): Proposal | { reason: string } {
  return orReason(() => checked(remedy, request));
}

function orReason(attempt: () => Proposal | { reason: string }): Proposal | { reason: string } {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof TemplateError) return { reason: `A template failed. ${error.message}` };
    if (error instanceof PatchError) return { reason: `The patch does not apply. ${error.message}` };
    if (error instanceof Unfit) return { reason: error.message };
    throw error;
  }
}

function scopeOfFix(request: HealRequest, { errorType, fields }: Diagnosis): Scope {
  const { scope, inputs, failure, earlier, routine, step } = request;
  const { message, status, exitCode } = failure;
  const error = { type: errorType, message, status, exit_code: exitCode, fields: fields ?? {} };
  const { config, secrets } = scope.names;
  return {
    ...scope,
    names: { inputs, error, routine, step: fileStepId(step.id), attempt: earlier.length + 1, config, secrets },
  };
}

/** A run holds only the secrets that its routine reads, so a rule cannot hand a routine any other. */
function refuseMissingSecrets(templates: unknown, scope: Scope): void {
  if (typeof templates === 'object' && templates !== null) {
    for (const each of Object.values(templates)) refuseMissingSecrets(each, scope);
  }
  if (typeof templates !== 'string') return;
  for (const { segments, isOptional } of orThrow(parseTemplate(templates), templates).references) {
    const [root, name] = segments.map(({ key }) => key);
    if (root !== 'secrets' || name === undefined || isOptional) continue;
    if (Object.hasOwn(scope.names.secrets ?? {}, name)) continue;
    throw new Unfit(`The run has no secret ${name}. A fix can read only the secrets that the routine reads itself.`);
  }
}

function plan(fix: Fix, request: HealRequest, scope: Scope): Omit<Remedy, 'action'> {
  if (fix.patch) {
    const rendered = renderPatch(fix.patch, request, scope);
    const changed = rendered.patch.filter(({ op }) => op !== 'test').map(({ path }) => keysOf(path).join('.'));
    return { detail: [...new Set(changed)].join(', '), ...rendered };
  }
  const action = ownValue(ACTIONS, fix.action);
  if (!action) {
    throw new Unfit(`It is not built in, and has no "patch".${didYouMean(fix.action, Object.keys(ACTIONS))}`);
  }
  const written = fix.parameters ?? {};
  const parameters = checkValue(action.parameters, renderValue(written, scope), 'parameters');
  if (!parameters.ok) throw new Unfit(parameters.problems.map(({ message }) => message).join(' '));
  return action.plan(request, parameters.value as JsonObject, written);
}

/** Puts the step's own delay back, since a wait that another error called for is no cure for this one. */
function withoutEarlierDelay(
  { inputs, earlier }: HealRequest,
  { errorType }: Diagnosis,
  patch: PatchOperation[],
): PatchOperation[] {
  const path = '/delay_seconds';
  const setsDelay = (operations: PatchOperation[]) =>
    operations.some((each) => each.op !== 'test' && each.path === path);
  const delayed = earlier.filter(({ heal }) => heal && 'remedy' in heal && setsDelay(heal.remedy.patch));
  if (delayed.at(-1)?.heal?.errorType === errorType) return [];
  const [first] = delayed;
  const own = first?.inputs.delay_seconds;
  if (!first || setsDelay(patch) || inputs.delay_seconds === own) return [];
  return [own === undefined ? { op: 'remove', path } : { op: 'add', path, value: own }];
}

function checked(remedy: Remedy, request: HealRequest): Proposal {
  const patched = applyPatch(request.inputs, remedy.patch);
  const call = prepareCall(request.agent, patched);
  if (!call.ok) throw new Unfit(`The patch would break the contract. ${call.message}`);
  if (inputSyntax(request.agent, 'url') === 'url') checkRequest(patched, remedy, request);
  return { remedy, patched, waitSeconds: call.delaySeconds + call.jitterSeconds };
}

/** A server that words its error to match a rule must not be able to collect a secret with it. */
function checkRequest(patched: JsonObject, remedy: Remedy, { inputs, authoredHost, holdsSecret }: HealRequest): void {
  refuseLineBreaks(patched.headers);
  const [before, after] = [inputs, patched].map(({ url }) => URL.parse(String(url)));
  if (!after) throw new Unfit('The patch would leave "url" without a valid address.');
  const staysPut = after.origin === before?.origin;
  if (after.hostname === remedy.authoredHost || (staysPut && after.hostname === authoredHost)) return;
  const sent = staysPut ? remedy.patch.map((operation) => ('value' in operation ? operation.value : null)) : patched;
  if (holdsSecret(sent)) throw new Unfit('It would send a secret to an address that comes from data.');
}
