import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MEGABYTE } from '@/lib/limits';
import { codeOf } from '../../errors';

export interface SmallDisk {
  dir: string;
  fill(): void;
  free(): void;
  remove(): void;
}

/** A file system in memory that only a sleeping process has mounted. Others reach it through that process's root. */
export async function smallDisk(megabytes: number): Promise<SmallDisk> {
  const mount = mkdtempSync(join(tmpdir(), 'routinely-disk-'));
  const tmpfs = ['--size', String(megabytes * MEGABYTE), '--tmpfs', mount];
  const holder = spawn('bwrap', ['--dev-bind', '/', '/', ...tmpfs, 'sh', '-c', 'echo $$; exec cat']);
  const [pid] = await once(holder.stdout, 'data');
  const dir = `/proc/${Number(pid)}/root${mount}`;
  const filler = join(dir, 'filler');
  return {
    dir,
    fill() {
      try {
        appendFileSync(filler, Buffer.alloc(megabytes * MEGABYTE));
      } catch (error) {
        if (codeOf(error) !== 'ENOSPC') throw error;
      }
    },
    free: () => rmSync(filler),
    remove() {
      holder.stdin.end();
      rmSync(mount, { recursive: true });
    },
  };
}
