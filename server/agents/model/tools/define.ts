import { realpathSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { z } from 'zod';
import type { JsonSchema } from '@/lib/routine/model';
import { Parked } from '@/server/engine/agent';
import { codeOf, messageOf, UserError } from '@/server/platform/errors';
import type { Access, Tool, ToolResult, ToolScope } from './tool';

interface Definition<Input> extends Pick<Tool, 'name' | 'description' | 'readOnly' | 'staysInRun'> {
  input: z.ZodType<Input>;
  access(input: Input): Access;
  /** Whatever it throws is told to the model. */
  run(input: Input, scope: ToolScope): Promise<ToolResult>;
}

export function defineTool<Input>({ input, access, run, ...tool }: Definition<Input>): Tool {
  const { $schema, ...inputSchema } = z.toJSONSchema(input, { io: 'input', target: 'draft-7' });
  return {
    ...tool,
    inputSchema: inputSchema as JsonSchema,
    access: (given) => access(given as Input),
    run: (given, scope) => orError(scope, () => run(given as Input, scope)),
  };
}

export async function orError({ context }: ToolScope, work: () => Promise<ToolResult>): Promise<ToolResult> {
  try {
    const result = await work();
    return { ...result, text: result.text.toWellFormed() };
  } catch (error) {
    context.signal.throwIfAborted();
    if (error instanceof Parked) throw error;
    return { text: messageOf(error).toWellFormed(), isError: true };
  }
}

export function invalid(message: string): UserError {
  return new UserError('invalid', message);
}

export interface Place {
  real: string;
  /** How the model and the run page see it. */
  shown: string;
}

/** Throws the guard's reason if the path is refused. */
export async function placeOf(kind: 'read' | 'write', path: string, { paths, context }: ToolScope): Promise<Place> {
  if (path.includes('\0')) throw invalid('A path cannot hold the character U+0000.');
  const verdict = await paths.check(kind, path);
  if (!verdict.ok) throw new UserError('forbidden', verdict.reason);
  return { real: verdict.real, shown: pathFrom(realpathSync(context.workDir), verdict.real) };
}

/** Relative if `path` is inside `folder`, and otherwise absolute. */
export function pathFrom(folder: string, path: string): string {
  const inside = relative(folder, path);
  return inside.split(sep)[0] === '..' || isAbsolute(inside) ? path : inside || '.';
}

export function isMissing(error: unknown): boolean {
  return codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
}
