import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import { validName } from '@/lib/providers/mcp-server';
import { offerable } from '@/lib/providers/tool-schema';
import type { RunReport } from '@/lib/run/report';
import { isSettled } from '@/lib/run/status';
import { sha256 } from '@/server/platform/hash';
import type { Project } from '@/server/project/project';

/** The most that model APIs take, though MCP allows 128. */
const MAX_NAME_LENGTH = 64;

export const GET_RUN = {
  name: 'routinely_get_run',
  description: 'Gives the status, outputs and error of a run. Use it for a run that had not ended.',
  inputSchema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
  annotations: { readOnlyHint: true },
} satisfies Tool;

/** Each routine that can start, with `title` as its own name. */
export function routineTools({ routines }: Project): (Tool & { title: string })[] {
  return [...routines.values()]
    .sort((a, b) => a.name.localeCompare(b.name))
    .flatMap(({ name, description, routine, asAgent }) => {
      if (!routine || !asAgent) return [];
      const offer = offerable(description ?? `Runs "${name}".`, asAgent.inputSchema ?? {});
      return [{ name: toolName(name), title: name, ...(offer as Pick<Tool, 'description' | 'inputSchema'>) }];
    });
}

/** It depends on no other routine, so adding one never changes what a client calls. */
function toolName(routine: string): string {
  if (routine === validName(routine) && routine.length <= MAX_NAME_LENGTH && routine !== GET_RUN.name) return routine;
  const suffix = `_${sha256(routine).slice(0, 8)}`;
  return validName(routine).slice(0, MAX_NAME_LENGTH - suffix.length) + suffix;
}

/** Without the steps' outputs, which can fill a model's context. */
export function resultOf(report: RunReport, pagesUrl: string | undefined): CallToolResult {
  const { id, routine, status, outputs, error, cost_usd } = report;
  const reviews = report.reviews.map(({ id, kind, step, title }) => ({ id, kind, step, title }));
  const url = pagesUrl && `${pagesUrl}/runs/${id}`;
  const run = { id, routine, status, outputs, error, cost_usd, reviews, url, next: adviceOn(report) };
  return {
    content: [{ type: 'text', text: JSON.stringify(run) }],
    structuredContent: run,
    isError: status === 'failed' || status === 'cancelled',
  };
}

function adviceOn({ status, reviews }: RunReport): string | undefined {
  const later = `Do not start it again: call ${GET_RUN.name} later.`;
  if (!isSettled(status)) return `It is still at work. ${later}`;
  if (status !== 'waiting' && status !== 'needs_review') return undefined;
  return `It waits for ${reviews.length > 0 ? 'a person' : 'a timer or an event'}. ${later}`;
}
