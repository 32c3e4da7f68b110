import type { Range } from '@/lib/finding';
import type { Json } from '@/lib/json';
import { downstreamOf } from '@/lib/routine/graph';
import { propertiesOf } from '@/lib/routine/schema';
import type { Shape } from '@/lib/routine/shape';
import { completeExpression } from './complete-expression';
import type { Completion } from './completion';
import { spotAt } from './expression-at';
import { entryOf, outline, type Part, partAt } from './outline';
import { typeLabel } from './paths';
import {
  agentsOf,
  fieldOf,
  idOf,
  isAgentName,
  isArtifactName,
  isDependency,
  type Place,
  placeOf,
  type Source,
  siteAt,
  stepsOf,
} from './place';

/** What may be written at an offset, likeliest first. */
export function complete(source: Source, offset: number): Completion[] {
  const { text } = source;
  // With a letter at the cursor, there is a word even where nothing is typed yet.
  const root = outline(`${text.slice(0, offset)}x${text.slice(offset)}`);
  const found = partAt(root, offset);
  if (!found) return [];
  const { part, word } = found;
  const range = { start: word.start, end: word.end - 1 };
  if (word === part.key && part.parent) {
    return completeKey(part.parent, root, source, range).map((key) => ({ ...key, text: key.label, leadsOn: false }));
  }

  const place = placeOf(part, source);
  const holder = part.kind === 'word' ? part.parent : part;
  const site = siteAt(place, source);
  const mayBeKey = holder && part.kind !== 'entry' && /^[^\s{"']*$/.test(text.slice(range.start, range.end));
  const keys = mayBeKey ? completeKey(holder, root, source, range) : [];
  const isAmongKeys = part.kind === 'word' && (holder?.bracket === '{' || holder?.children.some(({ key }) => key));
  if (isAmongKeys) return keys;
  const spot = site && spotAt(text, word, offset, site.isCondition);
  if (spot) return [...completeExpression(spot, site.scope, place, source), ...(word.text.includes('.') ? [] : keys)];
  if (keys.length > 0) return keys;
  const values = completeValue(part, place, root, source, range);
  const isInQuotes = word.text.length < word.end - word.start;
  const inner = { start: range.start + 1, end: range.end - 1 };
  return isInQuotes ? values.map((value) => ({ ...value, text: value.label, range: inner })) : values;
}

function completeKey(holder: Part, root: Part, source: Source, range: Range): Completion[] {
  const place = placeOf(holder, source);
  const { shape, table = {} } = place;
  const given = holder.children.flatMap(({ key }) => (key && key.start !== range.start ? key.text : []));
  const usesSecondSpelling = entryOf(root, 'steps') !== undefined;
  const hidden = new Set(given);
  for (const [key, { alias }] of Object.entries(table)) {
    if (!alias) continue;
    hidden.add(usesSecondSpelling ? key : alias);
    if (given.includes(key) || given.includes(alias)) hidden.add(key).add(alias);
  }
  const column = range.start - source.text.slice(0, range.start).lastIndexOf('\n') - 1;
  const nextLine = `\n${' '.repeat(column + 2)}`;
  // A shape lists required fields first, which is not the order in which people write them.
  const names = new Set([...propertiesOf(shape.schema).map(([name]) => name), ...(shape.fields?.keys() ?? [])]);
  return [...names]
    .filter((name) => !hidden.has(name))
    .map((name) => {
      const field = fieldOf(place, name);
      const types = field.shape.types?.filter((type) => type !== 'null' && (type !== 'boolean' || !field.shape.fields));
      const opening = holder.bracket ? undefined : { object: nextLine, array: `${nextLine}- ` }[String(types)];
      const isInput = place.path[2] === 'inputs';
      const isRequired = shape.required?.includes(name) || table[field.path.at(-1) ?? '']?.required;
      return {
        kind: 'key',
        label: name,
        detail: [isInput && typeLabel(field.shape), isRequired && 'required'].filter(Boolean).join(', '),
        description: field.description,
        text: `${name}:${opening ?? ' '}`,
        range,
        leadsOn: isAgentName(field) || choicesOf(field.shape).length > 0,
      };
    });
}

function completeValue(part: Part, place: Place, root: Part, source: Source, range: Range): Completion[] {
  if (isAgentName(place)) {
    return Array.from(agentsOf(source).values(), ({ name, kind, description }) => {
      return { kind: 'agent', label: name, detail: kind, description, text: asScalar(name), range };
    });
  }
  const artifacts = Array.from(
    isArtifactName(place) ? (source.analysis?.graph.artifacts.keys() ?? []) : [],
    (name): Completion => {
      return { kind: 'value', label: name, detail: 'artifact', text: asScalar(name), range };
    },
  );
  if (isDependency(place) && place.step) {
    const { part: own, node } = place.step;
    const listed = part.kind === 'item' ? (part.parent?.children ?? []) : [];
    const waiting = node && source.analysis ? [...downstreamOf(source.analysis.graph, node)] : [];
    const barred = [idOf(own), ...listed.map(({ value }) => value), ...waiting.map(({ draft }) => draft.id)];
    const barredIds = new Set(barred.map((word) => word !== part.value && word?.text));
    const steps = stepsOf(root).flatMap((step): Completion | [] => {
      const id = idOf(step)?.text;
      if (id === undefined || barredIds.has(id)) return [];
      return { kind: 'step', label: id, detail: entryOf(step, 'agent')?.value?.text, text: id, range };
    });
    return [...steps, ...artifacts];
  }
  if (artifacts.length > 0) return artifacts;
  return choicesOf(place.shape).map((choice) => ({
    kind: 'value',
    label: String(choice),
    text: asScalar(choice),
    range,
  }));
}

function choicesOf({ schema, choices, types }: Shape): Json[] {
  if (Array.isArray(schema?.examples)) return schema.examples;
  return choices ?? (String(types) === 'boolean' ? [true, false] : []);
}

/** Bare where YAML reads it back as the same value. */
function asScalar(value: Json): string {
  const isBare = typeof value === 'string' && /^(?!(?:true|false|null)$)[\p{L}_][\p{L}\p{N}_./-]*$/iu.test(value);
  return isBare ? value : JSON.stringify(value);
}
