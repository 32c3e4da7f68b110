import { Cloud, Database, Download, File, History, type LucideIcon, Upload } from 'lucide-react';
import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { useSearchParam } from '@/components/ui/search-params';
import { Section } from '@/components/ui/section';
import { fileNameOf, type StoredArtifact } from '@/lib/artifacts/artifact';
import { formatBytes } from '@/lib/bytes';
import type { Step } from '@/lib/routine/model';
import type { RunState } from '@/lib/run/state';
import { downloadPath, showArtifact } from './address';

const ArtifactDialog = dynamic(async () => (await import('./artifact-dialog')).ArtifactDialog, { ssr: false });

const ICONS = { file: File, memory: Database, 's3-object': Cloud };

function describe(artifact: StoredArtifact): { Icon: LucideIcon; note: string } {
  const { name, type, path, url, fromRun } = artifact;
  if (fromRun) return { Icon: History, note: 'From an earlier run' };
  if (name.startsWith('inputs.')) return { Icon: Upload, note: fileNameOf(artifact) };
  return { Icon: ICONS[type], note: url ?? path ?? 'Memory' };
}

interface ArtifactListProps {
  runId: string;
  state: RunState;
  /** Only what this step produces and reads. */
  step?: Step;
}

export function ArtifactList({ runId, state, step }: ArtifactListProps): ReactNode {
  const names = step && [...(step.artifacts?.outputs ?? []), ...(step.artifacts?.reads ?? []).map(({ name }) => name)];
  const artifacts = [...(state.artifacts?.stored.values() ?? [])].filter(({ name }) => names?.includes(name) ?? true);
  if (artifacts.length === 0) return null;
  return (
    <Section title="Artifacts">
      <ul className="max-h-80 divide-y overflow-auto rounded-lg border">
        {artifacts.map((artifact) => {
          const { name, size } = artifact;
          const { Icon, note } = describe(artifact);
          return (
            <li key={name} className="flex">
              <button
                type="button"
                aria-label={`Preview ${name}`}
                onClick={() => showArtifact(name)}
                className="flex min-w-0 flex-1 items-center gap-2.5 py-2 pr-2 pl-3 text-left -outline-offset-2 hover:bg-hover"
              >
                <Icon className="size-3.5 shrink-0 text-faint" />
                <span className="min-w-0 flex-1">
                  <span className="block truncate font-medium">{name}</span>
                  <span className="block truncate text-faint text-xs">{note}</span>
                </span>
                <span className="shrink-0 text-faint text-xs tabular-nums">{formatBytes(size)}</span>
              </button>
              <a
                href={downloadPath(runId, name)}
                download
                aria-label={`Download ${name}`}
                title="Download"
                className="flex w-9 shrink-0 items-center justify-center text-muted -outline-offset-2 hover:bg-hover hover:text-ink"
              >
                <Download className="size-3.5" />
              </a>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

/** The preview that the address asks for. */
export function ShownArtifact({ runId, state }: Omit<ArtifactListProps, 'step'>): ReactNode {
  const name = useSearchParam('artifact');
  const artifact = state.artifacts?.stored.get(name ?? '');
  return artifact && <ArtifactDialog key={artifact.name} runId={runId} artifact={artifact} />;
}
