import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, messageOf } from '@/components/api/client';
import { CopyButton } from '@/components/ui/copy-button';
import { Section } from '@/components/ui/section';
import { Entry, Named, ValueTree } from '@/components/ui/value-tree';
import { formatBytes } from '@/lib/bytes';
import type { Json, JsonObject } from '@/lib/json';
import { blobReferenceIn } from '@/lib/run/references';

const BOX_CLASS = 'rounded-lg border bg-sunken py-2 pr-3 font-mono text-xs leading-5';

/** One stored value, such as a step's output. */
export function Value({ title, runId, value }: { title: string; runId: string; value: Json }): ReactNode {
  const { whole, loader } = useStored(runId, value);
  const isTree = typeof whole === 'object' && whole !== null;
  return (
    <Section title={title} aside={whole !== undefined && <Copy title={title} value={whole} />}>
      <div className={`${BOX_CLASS} ${isTree ? 'pl-1.5' : 'pl-3'}`}>
        {whole === undefined ? loader : <ValueTree value={whole} />}
      </div>
    </Section>
  );
}

/** Inputs or a run's outputs, each of which is stored by itself. */
export function Fields({ title, runId, fields }: { title: string; runId: string; fields: JsonObject }): ReactNode {
  const entries = Object.entries(fields);
  const copyable = entries.length > 0 && !entries.some(([, value]) => blobReferenceIn(value));
  return (
    <Section title={title} aside={copyable && <Copy title={title} value={fields} />}>
      <div className={`${BOX_CLASS} pl-1.5`}>
        {entries.length === 0 && <p className="pl-1.5 font-sans text-faint">None</p>}
        {entries.map(([name, value]) => (
          <Field key={name} runId={runId} name={name} value={value} />
        ))}
      </div>
    </Section>
  );
}

function Field({ runId, name, value }: { runId: string; name: string; value: Json }): ReactNode {
  const { whole, loader } = useStored(runId, value);
  if (whole === undefined) return <Named name={name}>{loader}</Named>;
  return (
    <>
      {whole !== value && (
        <div className="float-right">
          <Copy title={name} value={whole} />
        </div>
      )}
      <Entry name={name} value={whole} />
    </>
  );
}

function Copy({ title, value }: { title: string; value: Json }): ReactNode {
  return (
    <CopyButton
      label={`Copy ${title.toLowerCase()}`}
      text={() => (typeof value === 'string' ? value : JSON.stringify(value, null, 2))}
    />
  );
}

/** A large value arrives as a reference, and is fetched when a person asks for it. */
function useStored(id: string, value: Json): { whole: Json | undefined; loader?: ReactNode } {
  const blob = blobReferenceIn(value);
  const [asked, setAsked] = useState(false);
  const query = useQuery(
    api.runs.value.queryOptions(
      { id, hash: blob?.hash ?? '' },
      {
        enabled: asked && blob !== undefined,
        staleTime: Number.POSITIVE_INFINITY,
        gcTime: 30_000,
        structuralSharing: false,
      },
    ),
  );
  if (!blob) return { whole: value };

  const loader = (
    <span className="font-sans">
      {query.error && <span className="text-bad">{messageOf(query.error)} </span>}
      <button
        type="button"
        disabled={query.isFetching}
        onClick={() => (asked ? query.refetch() : setAsked(true))}
        className="text-accent enabled:hover:underline"
      >
        {query.isFetching ? 'Loading' : 'Load'} {formatBytes(blob.bytes)}
      </button>
    </span>
  );
  return { whole: query.data, loader };
}
