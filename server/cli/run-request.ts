import { createReadStream, existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import { parse as parseEnv } from 'dotenv';
import type { EnvironmentName } from '@/lib/environments';
import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import { LIMITS, MEGABYTE } from '@/lib/limits';
import { parseInputText } from '@/lib/routine/input-text';
import type { Routine } from '@/lib/routine/model';
import { readRunInputs } from '@/lib/routine/run-inputs';
import { codeOf, messageOf, UserError } from '@/server/platform/errors';
import { providerFrom } from '@/server/platform/provider';
import type { Credentials } from '@/server/platform/secrets/vault';
import type { Environment } from '@/server/platform/settings';
import type { CheckedFile } from '@/server/project/project';
import type { RoutineSource } from '@/server/services/launch/find-routine';
import type { LaunchRequest } from '@/server/services/launch/launch';
import { isRemote } from './connect';
import { formatFindings } from './findings';
import { hasColor } from './terminal';
import { type Uploader, withUploads } from './uploads';

export interface RequestOptions {
  project: string;
  routine?: string;
  input?: string[];
  inputs?: string;
  envFile?: string;
  environment?: EnvironmentName;
  local?: boolean;
  /** Inputs that the command has made itself. */
  given?: JsonObject;
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

export async function readText(path: string, maxBytes: number): Promise<string> {
  try {
    // Counted as it comes, since a pipe has no size.
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > maxBytes) throw new Error(`it is over the limit of ${maxBytes / MEGABYTE} MB`);
      chunks.push(chunk);
    }
    return utf8.decode(Buffer.concat(chunks));
  } catch (error) {
    const causes: Record<string, string> = {
      ENOENT: 'there is no such file',
      EISDIR: 'it is a folder',
      ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
    };
    throw new UserError('invalid', `Cannot read ${path}: ${causes[codeOf(error) ?? ''] ?? messageOf(error)}.`);
  }
}

export async function routineSource(argument: string | undefined, options: RequestOptions): Promise<RoutineSource> {
  const wanted = argument ?? options.routine;
  if (!wanted || (options.routine && options.routine !== wanted)) {
    const usage =
      'Name one routine: "routinely run NAME" or "routinely run FILE". For one agent: routinely run -p "PROMPT".';
    throw new UserError('invalid', usage + (wanted || isRemote() ? '' : await routinesIn(options.project)));
  }
  if (/^\/[\w:-]+$/.test(wanted) && !existsSync(wanted)) {
    throw new UserError(
      'invalid',
      `There is no file ${wanted}. For a command or skill: routinely run -p "${wanted} ARGUMENTS"`,
    );
  }
  if (!/\/|\.(ya?ml|md)$/i.test(wanted)) return { name: wanted };
  // With --project, a path may be meant from there.
  const path = (await stat(wanted).catch(() => undefined)) ? wanted : relative('.', resolve(options.project, wanted));
  return { file: relative(options.project, path), source: await readText(path, LIMITS.routineBytes) };
}

async function routinesIn(dir: string): Promise<string> {
  const { routines } = await (await import('@/server/project/project')).loadProject(dir);
  return routines.size > 0 ? `\nThis project has: ${[...routines.keys()].join(', ')}` : '';
}

/** Prints the checker's findings, and gives the routine if it has no errors. */
export function runnable(file: CheckedFile & { routine?: Routine }): Routine {
  if (file.findings.length > 0) console.error(formatFindings(file, { color: hasColor(process.stderr) }));
  if (file.routine) return file.routine;
  const problems = file.findings
    .filter(({ severity }) => severity === 'error')
    .map(({ line, column, message }) => ({ path: `${file.file}:${line}:${column}`, message }));
  throw new UserError('invalid', `${file.file} has errors, so the run did not start.`, problems);
}

export async function callerEnvironment({ envFile }: RequestOptions): Promise<Environment> {
  if (!envFile) return process.env;
  // Node 20's own parseEnv loses the variable that follows a line of spaces.
  return { ...process.env, ...parseEnv(await readText(envFile, LIMITS.requestBytes)) };
}

export function callerCredentials(routine: Routine, env: Environment, { local }: { local?: boolean }): Credentials {
  // A model key stays on its machine.
  const isHere = local || !isRemote();
  const names = [...routine.secrets, ...((isHere && routine.modelSecrets) || [])];
  const secrets = names.flatMap((name) => (typeof env[name] === 'string' ? [[name, env[name]]] : []));
  return { secrets: Object.fromEntries(secrets), provider: isHere ? providerFrom(env) : undefined };
}

export async function launchRequest(
  routine: Routine,
  options: RequestOptions,
  env: Environment,
  upload: Uploader,
): Promise<LaunchRequest> {
  const typed = (options.input ?? []).map((pair) => readPair(routine.inputs, pair));
  const given = {
    ...options.given,
    ...(options.inputs && (await readInputsFile(options.inputs))),
    ...Object.fromEntries(typed),
  };
  const inputs = await withUploads(routine, given, options.project, upload);
  assertInputsFit(routine, inputs);
  return { inputs, environment: options.environment, ...callerCredentials(routine, env, options) };
}

/** The launch checks them too, but cannot say how a command gives them. */
function assertInputsFit(routine: Routine, inputs: JsonObject): void {
  const read = readRunInputs(routine, inputs);
  if (read.ok) return;
  const usage = Object.entries(routine.inputs)
    .filter(([name]) => read.problems.some(({ path }) => path === name))
    .map(([name, { description = '' }]) => `  --input ${name}=VALUE  ${description}`.trimEnd());
  throw new UserError('invalid', [...read.problems.map(({ message }) => message), ...usage].join('\n'), read.problems);
}

export function readPair(inputs: Routine['inputs'], pair: string): [string, Json] {
  const at = pair.indexOf('=');
  if (at < 1) throw new UserError('invalid', `--input needs NAME=VALUE, not "${pair}".`);
  const name = pair.slice(0, at);
  const read = parseInputText(Object.hasOwn(inputs, name) ? inputs[name] : undefined, pair.slice(at + 1));
  if (read.ok) return [name, read.value];
  throw new UserError('invalid', `Input "${name}": ${read.message}`, [{ path: name, message: read.message }]);
}

export async function readJsonFile(path: string): Promise<Json> {
  const text = await readText(path, LIMITS.requestBytes);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UserError('invalid', `${path} is not JSON: ${messageOf(error)}`);
  }
}

export async function readInputsFile(path: string): Promise<JsonObject> {
  if (path.includes('=') && !existsSync(path))
    throw new UserError('invalid', `--inputs takes a JSON file. For one value, write --input ${path}`);
  const inputs = await readJsonFile(path);
  if (isJsonObject(inputs)) return inputs;
  throw new UserError('invalid', `${path} must hold a JSON object, with a key for each input.`);
}
