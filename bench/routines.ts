/** A routine of `count` steps, each with the keys that `bodyOf` gives for its number. */
export function routineOf(count: number, bodyOf: (n: number) => string[]): string {
  const steps = Array.from({ length: count }, (_, n) => [`  - step: s${n}`, ...bodyOf(n).map((line) => `    ${line}`)]);
  return `workflow:\n${steps.flat().join('\n')}\n`;
}

export function after(n: number): string {
  return `depends_on: [${n > 0 ? `s${n - 1}` : ''}]`;
}

/** Each step computes its value from one or two earlier ones, in layers about ten wide. */
export function dataFlow(count: number): string {
  const pathOf = (n: number): string => `workflow.s${n}.output.n`;
  return routineOf(count, (n) => {
    const sum = n % 3 === 0 && n > 10 ? ` | plus: ${pathOf(n - 11)}` : '';
    const value = n < 10 ? String(n) : `"{{ ${pathOf(n - 10)}${sum} | modulo: 97 }}"`;
    return ['agent: set', 'inputs:', `  n: ${value}`, `  label: step ${n}`];
  });
}

export const PRINTER = `
inputs: { lines: { type: integer } }
workflow:
  - step: print
    agent: shell
    inputs:
      command: seq -f 'line %.0f of a build log, with about as much text as one has' {{ lines }}
`;

export const GATE = 'workflow: [{ step: ship, agent: approval, inputs: { title: Ship it } }]\n';
