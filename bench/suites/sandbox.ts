import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { confinementAt, runConfined } from '@/server/engine/confinement/confinement';
import { medianMs, type Suite } from '../measure';

const FILES_IN_FOLDER = 100;

export const sandbox: Suite = async (report) => {
  const dir = mkdtempSync(join(tmpdir(), 'routinely-bench-'));
  const measure = async (what: string, isOn: boolean): Promise<void> => {
    const readSandbox = async () => (isOn ? { readable: [], writable: [] } : undefined);
    const host = { workDir: dir, dataDir: join(dir, '.routinely'), readSandbox };
    const { signal } = new AbortController();
    const request = { command: { script: 'true' }, cwd: dir, signal, onOutput: () => undefined };
    const start = () => runConfined({ confinement: () => confinementAt(host, {}, 'bench') }, request);
    report({ what, via: 'library', value: await medianMs(start, 31), unit: 'ms' });
  };
  try {
    await measure('a command outside the sandbox', false);
    await measure('a command in the sandbox, in an empty project', true);
    for (let n = 0; n < 50_000; n++) {
      const folder = join(dir, 'src', String(Math.floor(n / FILES_IN_FOLDER)));
      if (n % FILES_IN_FOLDER === 0) mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `${n}.txt`), '');
    }
    await measure('a command in the sandbox, among 50,000 files', true);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
};
