import type { ReactNode } from 'react';
import type { Outputs } from '@/components/api/client';
import { Fact, Facts, Section } from '@/components/ui/section';
import { openEntry } from './entry-card';

export type Preview = Outputs['library']['get'];

const REMARKS: Record<Preview['files'][number]['fate'], string> = {
  new: '',
  same: 'there already',
  other: 'yours is kept',
  'left-out': 'left out',
};

export function EntryNeeds({ entry: { needs, routine, uses } }: { entry: Preview }): ReactNode {
  const secrets = [...needs.secrets, ...needs.optionalSecrets.map((name) => `${name} (optional)`)];
  const inputs = Object.entries(routine.inputs).flatMap(([name, schema]) => ('default' in schema ? [] : name));
  return (
    <Section title="What it needs">
      <Facts>
        <Fact name="Model">
          {needs.model ? `Yes, for at most $${routine.constraints.maxCostUsd.toFixed(2)} a run` : 'None'}
        </Fact>
        <Fact name="Secrets">{secrets.join(', ') || 'None'}</Fact>
        <Fact name="Programs">{needs.programs.join(', ') || 'None'}</Fact>
        <Fact name="Inputs">{inputs.join(', ') || 'None required'}</Fact>
        {uses.length > 0 && (
          <Fact name="Comes with">
            <span className="flex flex-wrap gap-x-3">
              {uses.map((name) => (
                <button
                  key={name}
                  type="button"
                  onClick={() => openEntry(name)}
                  className="text-accent hover:underline"
                >
                  {name}
                </button>
              ))}
            </span>
          </Fact>
        )}
      </Facts>
    </Section>
  );
}

export function EntryFiles({ files }: Pick<Preview, 'files'>): ReactNode {
  return (
    <Section title={`Its ${files.length} files. None of yours is overwritten`}>
      <ul className="space-y-1 text-xs">
        {files.map(({ file, fate }) => (
          <li key={file} className="flex justify-between gap-3">
            <span className="wrap-anywhere font-mono">{file}</span>{' '}
            <span className="shrink-0 text-faint">{REMARKS[fate]}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
