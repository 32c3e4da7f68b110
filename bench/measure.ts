export interface Figure {
  what: string;
  /** The interface through which it was measured. */
  via: 'command' | 'REST' | 'tRPC' | 'MCP' | 'page' | 'library';
  value: number;
  unit: string;
  budget?: Budget;
}

/** With `row`, it is in the table that the suite `budgets` prints. */
export type Budget = { row?: string } & ({ atMost: number } | { atLeast: number });

export type Report = (figure: Figure) => void;

export function verdictOn({ value, budget }: Figure): string {
  if (!budget) return '';
  const [isMet, words] =
    'atMost' in budget
      ? [value <= budget.atMost, `at most ${budget.atMost}`]
      : [value >= budget.atLeast, `at least ${budget.atLeast}`];
  return ` (${words}: ${isMet ? 'met' : 'MISSED'})`;
}

export type Suite = (report: Report) => Promise<void>;

export async function timeMs(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export function p95(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * 0.95) - 1] ?? Number.NaN;
}

/** After one run to warm up. */
async function sample(measure: () => Promise<number>, repeats: number): Promise<number[]> {
  await measure();
  const values: number[] = [];
  for (let n = 0; n < repeats; n++) values.push(await measure());
  return values;
}

export async function medianOf(measure: () => Promise<number>, repeats = 5): Promise<number> {
  return median(await sample(measure, repeats));
}

export async function p95Ms(work: () => Promise<unknown>): Promise<number> {
  return p95(await sample(() => timeMs(work), 20));
}

export function medianMs(work: () => Promise<unknown>, repeats?: number): Promise<number> {
  return medianOf(() => timeMs(work), repeats);
}
