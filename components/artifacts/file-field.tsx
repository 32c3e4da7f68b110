import { useMutation } from '@tanstack/react-query';
import { Paperclip, Upload, X } from 'lucide-react';
import { type ComponentProps, type ReactNode, useEffect, useRef, useState } from 'react';
import { client, messageOf } from '@/components/api/client';
import { IconButton } from '@/components/ui/button';
import { hashOfCopy } from '@/lib/artifacts/copies';
import { overLimit, PIECE_BYTES } from '@/lib/artifacts/pieces';
import { LIMITS } from '@/lib/limits';

/** A form waits while this mutation is under way. */
export const UPLOADING = { mutationKey: ['upload'] };

function base64Of(piece: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',').at(-1) ?? '');
    reader.onerror = () => reject(new Error('The file cannot be read. If it is a folder, pack it first.'));
    reader.readAsDataURL(piece);
  });
}

async function upload(file: File, signal: AbortSignal, onSent: (bytes: number) => void): Promise<string> {
  const { artifacts } = client;
  const { id } = await artifacts.beginUpload.mutate(undefined, { signal });
  for (let position = 0; position < file.size; position += PIECE_BYTES) {
    const piece = file.slice(position, position + PIECE_BYTES);
    await artifacts.appendUpload.mutate({ id, position, base64: await base64Of(piece) }, { signal });
    onSent(piece.size);
  }
  return (await artifacts.finishUpload.mutate({ id, name: file.name }, { signal })).path;
}

interface FileFieldProps extends Pick<ComponentProps<'input'>, 'id' | 'multiple'> {
  /** One path, or with `multiple` a list of them as JSON. */
  text: string;
  onChange: (text: string) => void;
}

/** Uploads a file as soon as it is chosen or dropped. */
export function FileField({ text, onChange, ...input }: FileFieldProps): ReactNode {
  const paths: string[] = text === '' ? [] : input.multiple ? JSON.parse(text) : [text];
  const change = (next: string[]) => onChange(input.multiple ? JSON.stringify(next) : (next[0] ?? ''));
  const [share, setShare] = useState(0);
  const controller = useRef<AbortController>(null);
  useEffect(() => () => controller.current?.abort(), []);

  const sending = useMutation({
    ...UPLOADING,
    async mutationFn(files: File[]) {
      const large = files.find(({ size }) => size > LIMITS.artifactBytes);
      if (large) throw new Error(overLimit(large.name));
      controller.current = new AbortController();
      const { signal } = controller.current;
      const total = files.reduce((sum, { size }) => sum + size, 0);
      setShare(0);
      const sent: string[] = [];
      for (const file of files)
        sent.push(await upload(file, signal, (bytes) => setShare((done) => done + bytes / total)));
      return sent;
    },
    onSuccess: (sent) => change(input.multiple ? [...paths, ...sent] : sent),
  });
  function stop(): void {
    sending.reset();
    controller.current?.abort();
  }

  return (
    <div className="space-y-1.5">
      {paths.map((path, index) => {
        const name = hashOfCopy(path) ? (path.split('/').at(-1) ?? path) : path;
        return (
          <div key={index} className={ROW_CLASS}>
            <Paperclip className="size-3.5 shrink-0 text-faint" />
            <span className="flex-1 truncate">{name}</span>
            <IconButton
              label={`Remove ${name}`}
              icon={X}
              onClick={() => change(paths.toSpliced(index, 1))}
              className="size-6"
            />
          </div>
        );
      })}
      {sending.isPending && (
        <div className={ROW_CLASS}>
          <span className="truncate text-muted">Uploading {sending.variables.map(({ name }) => name).join(', ')}</span>
          <progress aria-label="Upload" value={share} className="h-1.5 min-w-16 flex-1 accent-accent" />
          <IconButton label="Stop the upload" icon={X} onClick={stop} className="size-6" />
        </div>
      )}
      <div className="relative flex h-10 items-center justify-center gap-2 rounded-md border border-line-strong border-dashed text-muted outline-accent hover:bg-hover has-focus-visible:outline-2 has-aria-invalid:border-bad">
        <Upload className="size-3.5" />
        {input.multiple ? 'Choose files, or drop them here' : `Choose ${text ? 'another' : 'a'} file, or drop it here`}
        <input
          {...input}
          type="file"
          onChange={({ target }) => {
            if (target.files?.length && !sending.isPending) sending.mutate([...target.files]);
            target.value = '';
          }}
          className="absolute inset-0 size-full cursor-pointer opacity-0"
        />
      </div>
      {sending.error && (
        <p role="alert" className="wrap-anywhere text-bad text-xs">
          {messageOf(sending.error)}
        </p>
      )}
    </div>
  );
}

const ROW_CLASS = 'flex h-8 items-center gap-2 rounded-md border bg-sunken pr-1 pl-2.5';
