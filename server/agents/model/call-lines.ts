import type { ToolRecord } from '@/lib/conversation/record';
import { subjectOf } from '@/lib/conversation/view';
import { formatDuration } from '@/lib/duration';
import type { JsonObject } from '@/lib/json';
import type { CallContext } from '@/server/engine/agent';
import { previewOf } from '../excerpt';

// How a tool call reads in the step's log.

const SHORT = 100;
const NOTEWORTHY_MS = 1000;

export function describeCall(name: string, input: JsonObject, context: CallContext): string {
  const subject = subjectOf(input).replaceAll(`${context.workDir}/`, '');
  return `${previewOf(name, context, SHORT)}(${previewOf(subject, context, SHORT)})`;
}

export function describeOutcome(record: ToolRecord, context: CallContext): string {
  return summaryOf(record, context) + (record.ms >= NOTEWORTHY_MS ? ` (${formatDuration(record.ms)})` : '');
}

function summaryOf({ text, isError, refusedBy, diffs = [] }: ToolRecord, context: CallContext): string {
  if (refusedBy) return `refused: ${previewOf(text.replace(/^Refused\. /, ''), context)}`;
  if (isError) return `error: ${previewOf(text, context)}`;
  if (diffs.length > 0) return diffs.map(({ path, patch }) => `${path} ${changesIn(patch)}`).join(', ');
  const lines = text.trimEnd().split('\n').length;
  return lines > 1 ? `${lines} lines` : previewOf(text, context, SHORT) || 'done';
}

function changesIn(patch: string): string {
  const hunks = patch.slice(patch.search(/^@@/m));
  return `+${hunks.match(/^\+/gm)?.length ?? 0} -${hunks.match(/^-/gm)?.length ?? 0}`;
}
