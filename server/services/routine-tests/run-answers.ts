import { isJsonObject, type JsonObject, textOf } from '@/lib/json';
import type { AgentDefinition } from '@/lib/routine/model';
import type { Turn } from '@/lib/routine-tests/model';
import { completeOutput } from '@/lib/routine-tests/stand-in-output';
import type { Failure } from '@/lib/run/failure';
import { exitFailure } from '@/server/agents/command';
import { isTurnedAway, refusalOf } from '@/server/agents/http-failure';
import { readJson } from '@/server/agents/read-json';
import type { CallResult } from '@/server/engine/agent';
import type { StepQuestion } from '@/server/engine/rehearsal/stand-in';

/** The engine masks a failure itself, and the secrets are made up. */
const AS_IT_IS = { conceal: <Value>(value: Value) => value };
const STATUS_IN_TEXT = /(?:^|\bHTTP(?:\/[\d.]+)? |\banswered |\bstatus:? |^[a-z]+\.)([45]\d\d)\b/i;
const NEVER_CONNECTED = /\b(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH)\b/;

/** What the real agent would make of a stand-in, or how the stand-in breaks its contract. */
export function resultOf(turn: Turn, { agent, inputs, at }: StepQuestion): CallResult | { fault: string } {
  const isBuiltIn = agent.kind === 'built-in';
  // A contract speaks of a call that succeeds. A command's text and an answer's body stay readable after a failure.
  if (turn.error && !(isBuiltIn && ['shell', 'http'].includes(agent.name)))
    return { output: turn.output, failure: failureOf(turn.error, agent) };
  const completed = completeOutput(agent, turn.output, inputs);
  if (completed.fault !== undefined) return completed;
  if (!isBuiltIn || !isJsonObject(completed.output) || !isJsonObject(inputs)) return completed;
  if (agent.name === 'shell') return ofShell(completed.output, inputs, turn.error && failureOf(turn.error, agent));
  if (agent.name === 'http') return ofHttp(completed.output, inputs, at, turn.error && failureOf(turn.error, agent));
  return completed;
}

function failureOf({ type, message }: NonNullable<Turn['error']>, agent: AgentDefinition): Failure {
  if (agent.kind === 'program' || agent.name === 'shell') {
    const exitCode = Number(/\bexited with code (\d+)/.exec(message)?.[1] ?? 1);
    return { type, message, text: message, exitCode };
  }
  if (agent.name !== 'http') return { type, message };
  const status = Number((STATUS_IN_TEXT.exec(message) ?? STATUS_IN_TEXT.exec(type ?? ''))?.[1]) || undefined;
  const code = NEVER_CONNECTED.exec(message)?.[1];
  const didNothing = status ? isTurnedAway(status) : code !== undefined || type === 'api.rate_limit';
  return { type, message, status, code: status ? undefined : code, effect: didNothing ? 'none' : undefined };
}

function ofShell(given: JsonObject, inputs: JsonObject, error: Failure | undefined): CallResult {
  const output = { ...given };
  if (output.json !== undefined) output.stdout ||= `${JSON.stringify(output.json)}\n`;
  if (error) {
    output.exit_code ||= error.exitCode ?? 1;
    output.stderr ||= error.message;
  }
  const [exitCode, stdout, stderr] = [Number(output.exit_code), String(output.stdout), String(output.stderr)];
  const json =
    inputs.parse && output.json === undefined ? readJson(stdout, "The command's stdout", AS_IT_IS) : undefined;
  if (json && !json.failure) output.json = json.value;
  const exit = exitCode === 0 ? json?.failure : exitFailure('The command', { exitCode, stdout, stderr }, AS_IT_IS);
  const failure = error ? { ...exit, type: error.type, message: error.message } : exit;
  return failure ? { failure, output } : { output };
}

function ofHttp(given: JsonObject, { method, url }: JsonObject, at: number, error: Failure | undefined): CallResult {
  const named = Object.entries(given.headers as JsonObject);
  const headers = Object.fromEntries(named.map(([name, value]) => [name.toLowerCase(), textOf(value)]));
  const status = Number(given.status) < 400 ? (error?.status ?? Number(given.status)) : Number(given.status);
  const output = { ...given, status, headers };
  if (status < 400) return error ? { failure: error } : { output };
  const label = `${String(method).toUpperCase()} ${url}`;
  const refusal = refusalOf(label, { status, headers, redirects: 0, at }, textOf(given.body ?? ''), AS_IT_IS);
  return { output, failure: error ? { ...refusal, type: error.type, message: error.message } : refusal };
}
