import { toast } from 'sonner';
import { api, client, leaveIfSignedOut, messageOf, queryClient } from '@/components/api/client';
import { withName } from '@/lib/files/with-name';
import type { Base } from './drafts';
import { baseOf, type DiskFile, type OpenFile } from './open-file';

const FAILURE_TOAST = 'file-failure';

/** Saves as a change to `base`, by default the text that the work started from. */
export async function saveFile(open: OpenFile, base?: Base): Promise<void> {
  const { name } = open;
  await reported('Could not save', () =>
    open.save(async (text, baseHash) => {
      const result = await client.files.save.mutate({ name, text, baseHash });
      await remember(name, result.disk);
      return result;
    }, base),
  );
}

export function restoreVersion(open: OpenFile, number: number): Promise<boolean> {
  const { name } = open;
  return reported('Could not restore', () =>
    open.whileWriting(async () => {
      const baseHash = baseOf(open.getState().disk).hash;
      const { isSaved, disk } = await client.files.restore.mutate({ name, number, baseHash });
      await remember(name, disk);
      open.set({ disk });
      if (!isSaved) throw new Error('The file has changed just now. Look at its newest version, and try again.');
      open.takeTheirs();
      toast.success(`Restored version ${number}`);
    }),
  );
}

export function renameFile(open: OpenFile, to: string): Promise<void> {
  return open.whileWriting(async () => {
    const disk = await client.files.rename.mutate({ name: open.name, to });
    open.movedTo(to, disk, (text) => withName(text, to));
  });
}

/** For a routine that was renamed elsewhere. */
export function followRename(open: OpenFile, to: string): Promise<boolean> {
  return reported(`Could not open ${to}`, async () => {
    open.movedTo(to, await client.files.read.query({ name: to }), (text) => withName(text, to));
  });
}

export function archiveFile(open: OpenFile): Promise<boolean> {
  return reported('Could not archive', () =>
    open.whileWriting(async () => {
      await client.files.archive.mutate({ name: open.name });
      open.leave();
    }),
  );
}

/** An answer that set out before the write must not arrive after it, and pass for a change on disk. */
async function remember(name: string, disk: DiskFile): Promise<void> {
  const queryKey = api.files.read.queryKey({ name });
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(queryKey, disk);
  void queryClient.invalidateQueries({ queryKey });
  void queryClient.invalidateQueries({ queryKey: api.publishing.list.pathKey() });
}

async function reported(title: string, request: () => Promise<void>): Promise<boolean> {
  try {
    await request();
    toast.dismiss(FAILURE_TOAST);
    return true;
  } catch (error) {
    toast.error(title, { id: FAILURE_TOAST, description: messageOf(error as Error), duration: 15_000 });
    leaveIfSignedOut(error);
    return false;
  }
}
