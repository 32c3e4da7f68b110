import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button';
import { pathWith } from './address';

const FORMATS = { csv: 'CSV', ndjson: 'JSON Lines' };

interface ExportLinksProps {
  path: string;
  filter: Parameters<typeof pathWith>[1];
  /** The rows' name, in the plural. */
  what: string;
}

export function ExportLinks({ path, filter, what }: ExportLinksProps): ReactNode {
  return Object.entries(FORMATS).map(([format, name]) => (
    <a
      key={format}
      download
      aria-label={`Export as ${name}`}
      title={`The ${what} that match the filters`}
      href={pathWith(path, { format, ...filter })}
      className={buttonClass()}
    >
      <Download className="size-3.5" />
      {name}
    </a>
  ));
}
