const NAME = /^[\p{L}\p{M}\p{N}_-]+$/u;

/** `base` made fit for an id, with a number after it if that is taken: `fetch`, `fetch-2`, `fetch-3`. */
export function freeId(base: string, taken: Iterable<string>): string {
  const used = new Set(taken).add('__proto__');
  const id = NAME.test(base) ? base : (base.match(/[\p{L}\p{M}\p{N}_]+/gu)?.join('-') ?? 'step');
  if (!used.has(id)) return id;
  const [, stem = id, digits = '1'] = /^(.+)-([1-9]\d{0,5})$/.exec(id) ?? [];
  let number = Number(digits) + 1;
  while (used.has(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}

export function stepIdProblem(id: string, taken: Iterable<string>): string | undefined {
  return nameProblem('step', id, taken);
}

export function nameProblem(
  kind: 'step' | 'input' | 'agent' | 'artifact',
  name: string,
  taken: Iterable<string>,
): string | undefined {
  const [thing, noun] = kind === 'step' ? ['A step', 'id'] : [`An ${kind}`, 'name'];
  if (name === '') return `${thing} needs ${kind === 'step' ? 'an' : 'a'} ${noun}.`;
  if (name === '__proto__') return '"__proto__" is reserved. Choose another name.';
  if (!NAME.test(name)) return `${thing}'s ${noun} can hold only letters, digits, "-" and "_".`;
  return new Set(taken).has(name) ? `Another ${kind} is named "${name}". Choose another ${noun}.` : undefined;
}
