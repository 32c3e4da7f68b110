import { artifactReadBy } from '@/lib/artifacts/links';
import { applyEdits, type TextEdit } from '@/lib/finding';
import { stepReadBy } from '@/lib/routine/graph';
import type { Site } from '@/lib/routine/sites';
import { inputReadBy } from '@/lib/routine/step-inputs';
import { parseCondition, parseTemplate } from '@/lib/template/parse';
import { type Reference, type Segment, SyntaxProblem } from '@/lib/template/syntax';
import { Refusal } from './outline';

/** Gives the name that a reference reads, if it reads the kind of thing that is being renamed. */
export type NameReader = (reference: Reference, site: Site) => string | undefined;

export const readStep: NameReader = stepReadBy;

export const readArtifact: NameReader = (reference) => artifactReadBy(reference)?.name;

/** Where they are known, `output`, `item`, `index` and `previous` win over inputs of those names. */
export const readInput: NameReader = (reference, { place, step }) => {
  const [{ key }] = reference.segments;
  const isElement = step?.forEach !== undefined && place !== 'list';
  const isRound = step?.repeat !== undefined && place !== 'list' && place !== 'start';
  const isShadowed =
    (key === 'output' && place === 'check') ||
    (key === 'item' && (isElement || place === 'where')) ||
    (key === 'index' && (isElement || isRound)) ||
    (key === 'previous' && isRound);
  return isShadowed ? undefined : inputReadBy(reference);
};

/** The text of a site with names changed, or nothing if it reads none of them. */
export function renameIn(site: Site, read: NameReader, names: ReadonlyMap<string, string>): string | undefined {
  const { text } = site.node;
  const { references } = site.template;
  const old = references.map((reference) => read(reference, site));
  if (!old.some((name) => name !== undefined && names.has(name))) return undefined;
  const wanted = old.map((name) => (name === undefined ? name : (names.get(name) ?? name)));
  // A name such as `true` or `2` reads as something else where another did not, so each spelling is read back.
  for (const spelling of SPELLINGS) {
    const edits = references.flatMap((reference, index) => {
      const name = wanted[index];
      return name === undefined || name === old[index] ? [] : [respell(text, reference, name, spelling)];
    });
    const result = applyEdits(text, edits);
    const parsed = site.syntax === 'condition' ? parseCondition(result) : parseTemplate(result);
    if (parsed instanceof SyntaxProblem || parsed.references.length !== wanted.length) continue;
    if (parsed.references.every((reference, index) => read(reference, site) === wanted[index])) return result;
  }
  throw new Refusal(`The new name cannot be written in ${text.trim().slice(0, 80)}. Choose another.`);
}

const SPELLINGS = ['as before', 'dotted', '"', "'"] as const;

function respell(text: string, { segments }: Reference, name: string, spelling: (typeof SPELLINGS)[number]): TextEdit {
  const isBare = !['workflow', 'steps', 'inputs', 'artifacts'].includes(String(segments[0].key));
  const { range, key } = segments[isBare ? 0 : 1] as Segment;
  const isQuoted =
    /["']/.test(text.charAt(range.start - 1)) &&
    text
      .slice(0, range.start - 1)
      .trimEnd()
      .endsWith('[');
  if (typeof key === 'number' && text[range.start - 1] !== '.')
    return { ...range, text: spelling === '"' ? `"${name}"` : `'${name}'` };
  if (spelling === 'as before' || (isQuoted && !isBare)) return { ...range, text: name };
  if (isQuoted)
    return {
      start: text.lastIndexOf('[', range.start),
      end: range.end,
      text: `inputs[${text[range.start - 1]}${name}`,
    };
  const member = spelling === 'dotted' ? `.${name}` : `[${spelling}${name}${spelling}]`;
  return isBare
    ? { ...range, text: `inputs${member}` }
    : { start: text.lastIndexOf('.', range.start), end: range.end, text: member };
}
