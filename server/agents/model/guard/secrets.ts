import type { JsonObject } from '@/lib/json';
import { renderCommand } from '@/lib/template/command';
import { TemplateError } from '@/lib/template/error';
import type { CallContext } from '@/server/engine/agent';
import type { Tool, ToolResult } from '../tools/tool';

const REFERENCE = /(«secret:[^«»]*»)/;

/** The input with its secrets' values. In a command each stays data, as a template's values do in a shell step. */
export function withSecrets(
  tool: Tool,
  input: JsonObject,
  context: CallContext,
): { input: JsonObject } | { problem: string } {
  const access = tool.access(input);
  if (access.kind !== 'command') return { input: context.reveal(input) };
  const pieces = access.command.split(REFERENCE);
  const secret = pieces.map((piece, index) => (index % 2 === 1 ? context.reveal(piece) : piece));
  const template = secret.map(
    (text, index) => `{{ inputs.secret[${index}]${text === pieces[index] ? ' | raw' : ''} }}`,
  );
  try {
    return { input: { ...input, command: renderCommand(template.join(''), { names: { inputs: { secret } } }) } };
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    // The advice that follows is for a routine's author.
    const [fault = ''] = error.message
      .replace(/\{\{ inputs\.secret\[(\d+)\] \}\}/g, (_, index) => pieces[index] ?? '')
      .split('. ');
    return {
      problem: `${fault.replace(/\.$/, '')}. Give a secret to the program itself, as an argument or a variable.`,
    };
  }
}

/** Images are left alone: a chance match in their base64 would only break them. */
export function withoutSecrets({ media, ...result }: ToolResult, context: CallContext): ToolResult {
  const concealed = context.conceal(JSON.parse(JSON.stringify(result)) as typeof result);
  return media ? { ...concealed, media } : concealed;
}
