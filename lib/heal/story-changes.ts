import { diffLines } from '@/lib/diff';
import type { Json, JsonObject } from '@/lib/json';
import { valueAt } from '@/lib/json';
import { clip } from '@/lib/words';
import { applyPatch, keysOf, PatchError, patchBetween } from './patch';
import type { PatchOperation } from './record';

export interface ChangedLine {
  kind: 'removed' | 'added';
  text: string;
}

const MAX_LINES = 40;
const MAX_LINE_LENGTH = 400;

/** A patch as a diff of the inputs. */
export function changesOf(inputs: JsonObject, patch: PatchOperation[]): ChangedLine[] {
  const lines = linesOf(inputs, patch).map(({ kind, text }) => ({
    kind,
    text: clip(text, MAX_LINE_LENGTH),
  }));
  if (lines.length <= MAX_LINES) return lines;
  return [...lines.slice(0, MAX_LINES), { kind: 'added', text: `… and ${lines.length - MAX_LINES} more lines` }];
}

/** Whether `changesOf` shows all that the patch adds. */
export function isShownWhole(inputs: JsonObject, patch: PatchOperation[]): boolean {
  const lines = linesOf(inputs, patch);
  return (
    lines.length <= MAX_LINES && lines.every(({ kind, text }) => kind !== 'added' || text.length <= MAX_LINE_LENGTH)
  );
}

function linesOf(inputs: JsonObject, patch: PatchOperation[]): ChangedLine[] {
  let operations = patch;
  try {
    operations = patchBetween(inputs, applyPatch(inputs, patch));
  } catch (error) {
    // A large input is stored apart, so a reader may have only its reference. The patch then speaks for itself.
    if (!(error instanceof PatchError)) throw error;
  }
  return operations.flatMap((operation): ChangedLine[] => {
    const keys = keysOf(operation.path);
    const name = keys.join('.');
    const before = valueAt(inputs, keys);
    if (operation.op === 'test') return [];
    if ('from' in operation) return [{ kind: 'added', text: `${name}: as ${keysOf(operation.from).join('.')} was` }];
    if (operation.op === 'remove') return [line('removed', name, before)];
    const { value } = operation;
    if (typeof before === 'string' && typeof value === 'string' && `${before}${value}`.includes('\n')) {
      return changedText(name, before, value);
    }
    return [...(before === undefined ? [] : [line('removed', name, before)]), line('added', name, value)];
  });
}

function line(kind: ChangedLine['kind'], name: string, value: Json | undefined): ChangedLine {
  return { kind, text: value === undefined ? name : `${name}: ${JSON.stringify(value)}` };
}

function changedText(name: string, before: string, after: string): ChangedLine[] {
  const old = before.split('\n');
  const marked = (kind: ChangedLine['kind']) => (text: string) => ({ kind, text: `${name}: ${text}` });
  return diffLines(old, after.split('\n')).flatMap(({ start, end, lines }) => [
    ...old.slice(start, end).map(marked('removed')),
    ...lines.map(marked('added')),
  ]);
}
