import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { FOLDER_MARK, isFolderLabel } from '@/lib/workers/labels';
import { sha256 } from '@/server/platform/hash';
import { ensureKeyFile } from '@/server/platform/secrets/key-file';
import { ClaimLost } from '../journal/journal';
import { packLabels } from '../store/routing';
import type { Store } from '../store/store';

// A worktree is in one data folder. That folder has a label of its own, which every process that uses it carries.

const fileIn = (dataDir: string): string => join(dataDir, 'folder-id');

/** Adds the folder's label to this process's, if any process has given the folder one. */
export async function learnFolderLabel({ labels }: Store, dataDir: string): Promise<void> {
  if (!labels.some(isFolderLabel) && existsSync(fileIn(dataDir))) await ownFolderLabel(labels, dataDir);
}

async function ownFolderLabel(labels: string[], dataDir: string): Promise<string> {
  const label = FOLDER_MARK + sha256(await ensureKeyFile(dataDir, fileIn(dataDir))).slice(0, 16);
  if (!labels.includes(label)) labels.push(label);
  return label;
}

/** From now on only processes with this data folder take the run. Returns its labels. */
export async function tieToFolder(
  { database, labels }: Store,
  dataDir: string,
  { id, epoch }: { id: string; epoch: number },
  before: string[],
): Promise<string[]> {
  if (database.embedded || before.some(isFolderLabel)) return before;
  const after = [...before, await ownFolderLabel(labels, dataDir)];
  const text = 'UPDATE "Run" SET "runsOn" = $3 WHERE id = $1 AND epoch = $2 RETURNING 1';
  if ((await database.query(text, [id, epoch, packLabels(after)])).length === 0) throw new ClaimLost();
  return after;
}
