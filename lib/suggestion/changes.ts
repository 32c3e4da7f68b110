import { keysOf, pointerTo } from '@/lib/heal/patch';
import type { Fix, PatchOperation, Remedy } from '@/lib/heal/record';
import { isJsonObject, type Json, valueAt } from '@/lib/json';
import type { Path } from '@/lib/routine/edit/intent';
import type { Step } from '@/lib/routine/model';
import { SECRET_FORMS } from '@/lib/routine/rules/written-secrets';
import { parseTemplate } from '@/lib/template/parse';
import { orThrow } from '@/lib/template/render';
import { hasTemplate, type Reference } from '@/lib/template/syntax';
import type { Change } from './suggestion';

/** How a heal went in some recent runs. */
export interface Recurrence {
  /** As the newest of the runs had it. */
  step: Pick<Step, 'inputs'>;
  /** The rule's fixes with this action, as written. */
  fixes: Fix[];
  /** For each run, newest first, the remedies with this action in the order of their use. */
  runs: Remedy[][];
  /** Another heal changed the inputs too, so what a fix read from them may not be the routine's. */
  hasOtherRepairs: boolean;
}

class NoEdit extends Error {}

const DELAY = '/delay_seconds';
const TIMEOUT = '/timeout_seconds';

export function isOnlyDelay({ patch }: Remedy): boolean {
  return repairsOf(patch).length === 0;
}

function repairsOf(patch: PatchOperation[]): PatchOperation[] {
  return patch.filter(({ op, path }) => op !== 'test' && path !== DELAY);
}

/** The changes to a step that do for good what the heal did, or why there are none. */
export function changesFor(recurrence: Recurrence): { changes: Change[] } | { reason: string } {
  try {
    const changes = new Map<string, Change>();
    for (const remedy of recurrence.runs[0] ?? []) {
      const written = writtenPatch(recurrence, remedy);
      for (const [index, operation] of repairsOf(remedy.patch).entries()) {
        // A fix that ran twice on one key, such as a halving, counts with its last value.
        for (const change of changesOf(operation, written[index], recurrence)) changes.set(String(change.path), change);
      }
    }
    return { changes: [...changes.values()] };
  } catch (error) {
    if (error instanceof NoEdit) return { reason: error.message };
    throw error;
  }
}

/** For each operation of the remedy, the value that its rule has there. */
function writtenPatch({ fixes }: Recurrence, remedy: Remedy): (Json | undefined)[] {
  const shapeOf = (patch: PatchOperation[]): string => String(repairsOf(patch).map(({ op, path }) => op + path));
  const fitting = fixes.filter(({ patch, parameters }) =>
    patch ? shapeOf(patch) === shapeOf(remedy.patch) : (parameters?.name ?? remedy.detail) === remedy.detail,
  );
  const written = fitting.map(({ patch, parameters = {} }) => {
    if (patch) return repairsOf(patch).map((operation) => ('value' in operation ? operation.value : undefined));
    const { name, value = null, timeout_seconds: seconds = null } = parameters;
    if (name === undefined) return [seconds];
    return keysOf(remedy.patch[0]?.path ?? '').length === 1 ? [{ [String(name)]: value }] : [value];
  });
  if (new Set(written.map((values) => JSON.stringify(values))).size === 1) return written[0] ?? [];
  throw new NoEdit('The rule has several fixes of this name, and which one applies depends on the run.');
}

function changesOf(operation: PatchOperation, written: Json | undefined, recurrence: Recurrence): Change[] {
  const { inputs } = recurrence.step;
  const place = placeIn(inputs, operation.path);
  if (operation.op === 'remove') return [{ type: 'remove', ...requireWritten(place) }];
  if ('from' in operation) {
    // A name may come from the error's text, but then it must not be one run's own.
    const isIn = (remedies: Remedy[]): boolean =>
      remedies.some(({ patch }) => patch.some((other) => JSON.stringify(other) === JSON.stringify(operation)));
    if (!recurrence.runs.every(isIn)) throw new NoEdit('The names that the heal changes differ from run to run.');
    const source = requireWritten(placeIn(inputs, operation.from));
    const copy: Change = { type: 'set', ...place, value: source.was };
    if (operation.op === 'copy') return [copy];
    const isSibling = String(source.path.slice(0, -1)) === String(place.path.slice(0, -1)) && place.was === undefined;
    if (isSibling) return [{ type: 'rename-key', ...source, to: String(place.path.at(-1)) }];
    return [copy, { type: 'remove', ...source }];
  }
  const value = lastingValue(written ?? null, operation.value, recurrence);
  if (operation.path === TIMEOUT && typeof operation.value === 'number') {
    const timeout: Change = { type: 'set', path: ['timeout'], value: durationOf(longestTimeout(recurrence)) };
    return place.was === undefined ? [timeout] : [timeout, { type: 'remove', ...requireLiteral(place) }];
  }
  if (operation.op === 'add' && typeof place.path.at(-1) === 'number' && place.was !== undefined) {
    throw new NoEdit('The heal inserts into the middle of a list.');
  }
  return [{ type: 'set', ...place, value }];
}

type Place = Pick<Change, 'path' | 'was'>;

function placeIn(inputs: Json, pointer: string): Place {
  const path: Path = ['inputs'];
  let was: Json | undefined = inputs;
  for (const key of keysOf(pointer)) {
    if (was !== undefined && !isJsonObject(was) && !Array.isArray(was)) {
      throw new NoEdit(`The heal changes a part of "${path.join('.')}", which the step gets whole from a template.`);
    }
    path.push(Array.isArray(was) ? (key === '-' ? was.length : Number(key)) : key);
    was = was === undefined ? undefined : valueAt(was, [key]);
  }
  return was === undefined ? { path } : { path, was };
}

function requireWritten({ path, was }: Place): Required<Place> {
  if (was === undefined) throw new NoEdit(`The step does not write "${path.join('.')}" itself.`);
  return { path, was };
}

function requireLiteral(place: Place): Place {
  if (!textsIn(place.was).some(hasTemplate)) return place;
  throw new NoEdit(`The heal's value depends on "${place.path.join('.')}", which comes from each run's own data.`);
}

/** The rule's own template where a step can read the same, or its result where only the routine went into it. */
function lastingValue(written: Json, rendered: Json, { step, hasOtherRepairs }: Recurrence): Json {
  const references = textsIn(written).flatMap((text) => orThrow(parseTemplate(text), text).references);
  const rootOf = ({ segments }: Reference): unknown => segments[0].key;
  const isSetting = (reference: Reference): boolean => ['config', 'secrets'].includes(String(rootOf(reference)));
  if (references.every(isSetting)) return refuseSecret(written);
  if (hasOtherRepairs || references.some((reference) => rootOf(reference) !== 'inputs')) {
    throw new NoEdit("The heal's value comes from each run's own data, so no fixed value would do the same.");
  }
  for (const { segments } of references) {
    const keys = segments.slice(1).map(({ key }) => key);
    const known = keys.includes(undefined) ? keys.slice(0, keys.indexOf(undefined)) : keys;
    requireLiteral(placeIn(step.inputs, pointerTo(known.map(String))));
  }
  if (textsIn(rendered).some(hasTemplate)) throw new NoEdit("The heal's value would be read as a template.");
  return refuseSecret(rendered);
}

function refuseSecret(value: Json): Json {
  const isSecret = (text: string): boolean =>
    text.includes('«secret:') || SECRET_FORMS.some(([, form]) => text.search(form) >= 0);
  if (!textsIn(value).some(isSecret)) return value;
  throw new NoEdit("The heal's value holds a secret. Let its rule read {{ secrets.NAME }} instead.");
}

function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

function longestTimeout({ runs }: Recurrence): number {
  const operations = runs.flat().flatMap(({ patch }) => patch);
  return Math.max(...operations.map((each) => (each.path === TIMEOUT && 'value' in each ? Number(each.value) : 0)));
}

function durationOf(seconds: number): string {
  if (seconds % 3600 === 0) return `${seconds / 3600}h`;
  if (seconds % 60 === 0) return `${seconds / 60}m`;
  return Number.isInteger(seconds) ? `${seconds}s` : `${Math.ceil(seconds * 1000)}ms`;
}
