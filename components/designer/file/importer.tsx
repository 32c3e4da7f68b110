import { Upload } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { toast } from 'sonner';
import { client, codeOf, messageOf } from '@/components/api/client';
import { routinePath } from '@/components/routines/routine-path';
import { Button } from '@/components/ui/button';
import { nameForImport, nameProblem } from '@/lib/files/name';
import { decodeText, NOT_UTF8, sizeProblem } from '@/lib/files/text';
import { NameDialog } from './name-dialog';

/** A file that waits for another name than its own. */
interface Unnamed {
  fileName: string;
  text: string;
  problem: string;
  isAlone: boolean;
}

/** The Import button. While it is shown, files can also be dropped anywhere on the page. */
export function Importer(): ReactNode {
  const router = useRouter();
  const input = useRef<HTMLInputElement>(null);
  const [unnamed, setUnnamed] = useState<Unnamed[]>([]);
  const isDragging = useFileDrop(importAll);

  async function send({ fileName, text, isAlone }: Omit<Unnamed, 'problem'>, name: string): Promise<void> {
    await client.files.import.mutate({ name, fileName, text });
    toast.success(`Imported ${name}`);
    if (isAlone) router.push(routinePath(name));
  }

  async function importOne(file: File, isAlone: boolean): Promise<void> {
    const read = { fileName: file.name, text: await textOf(file), isAlone };
    const name = nameForImport(file.name);
    let problem = nameProblem(name);
    try {
      if (!problem) return await send(read, name);
    } catch (error) {
      if (codeOf(error) !== 'CONFLICT') throw error;
      problem = (error as Error).message;
    }
    setUnnamed((waiting) => [...waiting, { ...read, problem }]);
  }

  async function importAll(files: File[]): Promise<void> {
    for (const file of files) {
      await importOne(file, files.length === 1).catch((error) =>
        toast.error(`Could not import ${file.name}`, { description: messageOf(error), duration: 15_000 }),
      );
    }
  }

  const [first] = unnamed;
  const next = (): void => setUnnamed((waiting) => waiting.filter((file) => file !== first));
  return (
    <>
      <Button icon={Upload} onClick={() => input.current?.click()}>
        <span className="max-sm:sr-only">Import</span>
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        accept=".yaml,.yml,.txt,.json"
        onChange={({ target }) => {
          void importAll([...(target.files ?? [])]);
          // So that the same file can be chosen again.
          target.value = '';
        }}
      />
      {isDragging && (
        <div className="pointer-events-none fixed inset-2 z-50 grid place-items-center rounded-xl border-2 border-accent border-dashed bg-surface/90">
          <p className="flex items-center gap-2 font-medium text-accent text-base">
            <Upload className="size-4" /> Drop YAML files to import them
          </p>
        </div>
      )}
      {first && (
        <NameDialog
          key={first.fileName}
          title={`Import ${first.fileName}`}
          description="It needs another name. Nothing is replaced."
          action="Import"
          suggestion={nameForImport(first.fileName)}
          problem={first.problem}
          onSubmit={(name) => send(first, name).then(next)}
          onClose={next}
        />
      )}
    </>
  );
}

async function textOf(file: File): Promise<string> {
  const problem = sizeProblem(file.size);
  if (problem) throw new Error(problem);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error('It cannot be read. If it is a folder, choose the files inside it.');
  });
  const text = decodeText(new Uint8Array(bytes));
  if (text === undefined) throw new Error(NOT_UTF8);
  return text;
}

/** Gives whether files are being dragged over the page. */
function useFileDrop(onDrop: (files: File[]) => void): boolean {
  const [isDragging, setDragging] = useState(false);
  const drop = useEffectEvent(onDrop);
  useEffect(() => {
    // Each element on the way reports its own entering and leaving.
    let depth = 0;
    function handle(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      if (event.type === 'dragenter') depth++;
      if (event.type === 'dragleave') depth--;
      if (event.type === 'drop') {
        depth = 0;
        drop([...event.dataTransfer.files]);
      }
      setDragging(depth > 0);
    }
    const listening = new AbortController();
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, handle, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return isDragging;
}
