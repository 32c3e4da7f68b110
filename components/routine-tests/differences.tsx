import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { scrollable } from '@/components/ui/scrollable';

interface DifferencesProps {
  headings: [a: string, b: string];
  rows: { name: string; a: string | null; b: string | null }[];
}

/** Values side by side, where they differ. */
export function Differences({ headings, rows }: DifferencesProps): ReactNode {
  const cell = 'wrap-anywhere px-2 py-0.5 text-left align-top';
  return (
    <div ref={scrollable} className="max-h-60 max-w-2xl overflow-auto rounded-md border">
      <table className="w-full table-fixed text-xs">
        <thead className="bg-sunken text-faint">
          <tr>
            <td />
            {headings.map((heading) => (
              <th key={heading} scope="col" className={cn(cell, 'font-medium')}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="font-mono">
          {rows.map(({ name, a, b }) => (
            <tr key={name} className="border-t">
              <th scope="row" className={cn(cell, 'font-normal text-muted')}>
                {name}
              </th>
              {[a, b].map((text, side) => (
                <td key={side} className={cn(cell, 'whitespace-pre-wrap', text === null && 'font-sans text-faint')}>
                  {text ?? 'none'}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
