import { useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { client } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Patch } from '@/components/runs/conversation/patch';
import { runPath } from '@/components/runs/run-path';
import { buttonClass } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { Dialog } from '@/components/ui/dialog';
import { Link } from '@/components/ui/link';
import { Markdown } from '@/components/ui/markdown';
import { Segmented } from '@/components/ui/segmented';
import { ValueTree } from '@/components/ui/value-tree';
import { fileNameOf, type StoredArtifact } from '@/lib/artifacts/artifact';
import { formatBytes } from '@/lib/bytes';
import { downloadPath, showArtifact } from './address';
import { decodeStart, isImage, MAX_IMAGE_BYTES, type Preview, plainPreview, previewOf } from './preview';

interface ArtifactProps {
  runId: string;
  artifact: StoredArtifact;
}

const VIEWS = [
  { value: 'preview', label: 'Preview' },
  { value: 'source', label: 'Source' },
];

export function ArtifactDialog(props: ArtifactProps): ReactNode {
  const { name, size, mimeType, sha256, url, fromRun, isMasked } = props.artifact;
  const facts = [url ?? fileNameOf(props.artifact), mimeType, formatBytes(size), isMasked && 'secrets are masked'];
  return (
    <Dialog wide title={name} description={facts.filter(Boolean).join(' · ')} onClose={() => showArtifact(undefined)}>
      {size === 0 ? <Note>It is empty.</Note> : isImage(mimeType) ? <Picture {...props} /> : <Content {...props} />}
      <footer className="flex items-center gap-2 rounded-b-xl border-t bg-sunken px-5 py-3 text-xs">
        <span className="truncate font-mono text-faint">sha256:{sha256}</span>
        <CopyButton label="Copy the checksum" text={() => `sha256:${sha256}`} />
        <span className="flex-1" />
        {fromRun && (
          <Link href={runPath(fromRun)} className="shrink-0 text-accent hover:underline">
            Its run
          </Link>
        )}
        <a href={downloadPath(props.runId, name)} download className={buttonClass('primary', 'shrink-0')}>
          <Download className="size-3.5" />
          Download
        </a>
      </footer>
    </Dialog>
  );
}

function Note({ children }: { children: ReactNode }): ReactNode {
  return <p className="border-t px-5 py-12 text-center text-muted">{children}</p>;
}

function Picture({ runId, artifact: { name, size, sha256 } }: ArtifactProps): ReactNode {
  const [isBroken, setBroken] = useState(false);
  if (size > MAX_IMAGE_BYTES) return <Note>This image is too large to show here. Download it to see it.</Note>;
  if (isBroken) return <Note>The browser cannot show this image.</Note>;
  return (
    <div className="flex min-h-0 justify-center overflow-auto border-t bg-sunken p-5">
      {/* As an image, an SVG runs no script and loads nothing. */}
      <img
        src={`${downloadPath(runId, name)}?sha256=${sha256}`}
        alt={name}
        onError={() => setBroken(true)}
        className="max-h-[58dvh] max-w-full object-contain"
      />
    </div>
  );
}

function Content({ runId, artifact: { name, size, sha256, mimeType } }: ArtifactProps): ReactNode {
  const query = useQuery({
    queryKey: ['artifact', sha256],
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 30_000,
    async queryFn() {
      const { base64 } = await client.artifacts.read.query({ run: runId, name, from: 0 });
      const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
      const isCut = bytes.length < size;
      return { text: decodeStart(bytes, isCut), isCut };
    },
  });
  return (
    <Loaded query={query} what="the artifact">
      {({ text, isCut }) =>
        text === undefined ? (
          <Note>There is no preview of this kind of file. Download it to open it.</Note>
        ) : (
          <Text text={text} mimeType={mimeType} isCut={isCut} />
        )
      }
    </Loaded>
  );
}

function Text({ text, mimeType, isCut }: { text: string; mimeType: string; isCut: boolean }): ReactNode {
  const [view, setView] = useState('preview');
  const rich = useMemo(() => previewOf(text, mimeType, isCut), [text, mimeType, isCut]);
  const shown = view === 'source' ? plainPreview(text, isCut) : rich;
  return (
    <>
      {(rich.kind !== 'text' || shown.isCut) && (
        <div className="flex items-center gap-3 px-5 pb-3 text-faint text-xs">
          {rich.kind !== 'text' && (
            <Segmented label="View" value={view} options={VIEWS} onChange={setView} className="shrink-0" />
          )}
          {shown.isCut && <p>This is only its start. Download it for the rest.</p>}
        </div>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section aria-label="Content" tabIndex={0} className="min-h-0 overflow-auto border-t -outline-offset-2">
        <Body preview={shown} />
      </section>
    </>
  );
}

function Body({ preview }: { preview: Preview }): ReactNode {
  switch (preview.kind) {
    case 'text':
      return <pre className="wrap-anywhere whitespace-pre-wrap p-5 font-mono text-xs leading-5">{preview.text}</pre>;
    case 'markdown':
      return (
        <div className="wrap-anywhere max-w-3xl space-y-2 p-5 leading-6 *:first:pt-0">
          <Markdown text={preview.text} />
        </div>
      );
    case 'json':
      return (
        <div className="p-4 font-mono text-xs leading-5">
          <ValueTree value={preview.value} />
        </div>
      );
    case 'table':
      return <Table rows={preview.rows} />;
    case 'diff':
      return (
        <div className="space-y-3 p-5">
          {preview.files.map((file, index) => (
            <Patch key={index} {...file} />
          ))}
        </div>
      );
  }
}

function Table({ rows: [head = [], ...rows] }: { rows: string[][] }): ReactNode {
  const cells = (row: string[], Cell: 'th' | 'td'): ReactNode =>
    row.map((cell, index) => (
      <Cell key={index} className="max-w-80 truncate px-3 py-1.5 text-left first:pl-5" title={cell}>
        {cell}
      </Cell>
    ));
  return (
    <table className="w-full text-xs tabular-nums">
      <thead className="sticky top-0 bg-sunken text-muted">
        <tr>{cells(head, 'th')}</tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index} className="border-t">
            {cells(row, 'td')}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
