import type { Verdict } from './verdict';

const EXAMPLES = 5;

/** A column for each verdict, and then the first cases of each breach. */
export function reportOf(verdicts: Record<string, Verdict>): string {
  const columns = Object.values(verdicts);
  const row = (label: string, cells: (string | number)[]): string =>
    label.padEnd(42) + cells.map((cell) => String(cell).padStart(10)).join('');
  const section = (figures: Record<string, number>[]): string[] =>
    [...new Set(figures.flatMap(Object.keys))].map((label) =>
      row(
        label,
        figures.map((each) => each[label] ?? 0),
      ),
    );
  const sizesOf = ({ breaches }: Verdict): Record<string, number> =>
    Object.fromEntries(Object.entries(breaches).map(([check, { length }]) => [check, length]));
  const cases = Object.entries(verdicts).flatMap(([where, { breaches }]) =>
    Object.entries(breaches).flatMap(([check, found]) =>
      found.slice(0, EXAMPLES).map((each) => `${where}, ${check}: ${each}`),
    ),
  );
  return [
    row('Tried', Object.keys(verdicts)),
    ...section(columns.map(({ counts }) => counts)),
    '',
    row('Breaches', Object.keys(verdicts)),
    ...section(columns.map(sizesOf)),
    ...(cases.length > 0 ? ['', ...cases] : []),
  ].join('\n');
}
