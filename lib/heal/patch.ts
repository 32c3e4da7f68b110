import jsonPatch from 'fast-json-patch';
import { isJsonObject, type Json, type JsonObject, LIST_INDEX, valueAt } from '@/lib/json';
import type { PatchOperation } from './record';

/** Why a patch does not apply. It names paths, never values. */
export class PatchError extends Error {}

/** Patches a step's inputs, which stay an object. Throws a `PatchError`. */
export function applyPatch(inputs: JsonObject, patch: PatchOperation[]): JsonObject {
  const patched = patchDocument(inputs, patch);
  if (!isJsonObject(patched)) throw new PatchError('The inputs must stay an object.');
  return patched;
}

/** RFC 6902, on a copy. Throws a `PatchError`. */
export function patchDocument(document: Json, patch: PatchOperation[]): Json {
  return structuredClone(patch).reduce(applyOperation, structuredClone(document));
}

export function patchBetween(before: JsonObject, after: JsonObject): PatchOperation[] {
  return jsonPatch.compare(before, after) as PatchOperation[];
}

// The library takes "01" for an index and does not check where a move lands, so places are looked up here first.
function applyOperation(document: Json, operation: PatchOperation): Json {
  const { op, path } = operation;
  if (op === 'move' || op === 'copy') {
    const { from } = operation;
    const value = structuredClone(existing(document, from));
    if (op === 'move' && from === path) return document;
    if (op === 'move' && keysOf(path).length > 0 && path.startsWith(`${from}/`)) {
      throw new PatchError(`"${from}" cannot move into itself.`);
    }
    const rest = op === 'move' ? applyOperation(document, { op: 'remove', path: from }) : document;
    return applyOperation(rest, { op: 'add', path, value });
  }
  if (op === 'add') checkRoom(document, path);
  else existing(document, path);
  try {
    return jsonPatch.applyOperation(document, operation, true).newDocument;
  } catch (error) {
    const hasFailedTest = error instanceof Error && error.name === 'TEST_OPERATION_FAILED';
    throw new PatchError(hasFailedTest ? `The test of "${path}" does not hold.` : `"${op}" cannot apply to "${path}".`);
  }
}

function existing(document: Json, pointer: string): Json {
  const value = valueAt(document, keysOf(pointer));
  if (value === undefined) throw new PatchError(`There is nothing at "${pointer}".`);
  return value;
}

function checkRoom(document: Json, pointer: string): void {
  const keys = keysOf(pointer);
  const key = keys.pop();
  if (key === undefined) return;
  const parent = existing(document, pointerTo(keys));
  const fits = Array.isArray(parent)
    ? key === '-' || (LIST_INDEX.test(key) && Number(key) <= parent.length)
    : isJsonObject(parent);
  if (!fits) throw new PatchError(`Nothing can be added at "${pointer}".`);
}

/** Reads a JSON Pointer. Throws a `PatchError`. */
export function keysOf(pointer: string): string[] {
  if (typeof pointer !== 'string' || !/^(\/|$)/.test(pointer)) {
    throw new PatchError(`The path "${pointer}" must start with "/".`);
  }
  const keys = pointer.split('/').slice(1).map(jsonPatch.unescapePathComponent);
  if (keys.includes('__proto__')) throw new PatchError(`The path "${pointer}" would reach a prototype.`);
  return keys;
}

/** `query.limit`, or a JSON Pointer for names that hold dots. Throws a `PatchError`. */
export function placeOf(name: Json | undefined): string[] {
  const text = String(name);
  return text.startsWith('/') ? keysOf(text) : text.split('.');
}

export function pointerTo(keys: string[]): string {
  return keys.map((key) => `/${jsonPatch.escapePathComponent(key)}`).join('');
}
