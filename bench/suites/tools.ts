import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { JsonObject } from '@/lib/json';
import { NO_RULES } from '@/lib/permissions/rules';
import type { ModelAgent } from '@/lib/routine/model';
import { openGate } from '@/server/agents/model/guard/gate';
import { builtInTools } from '@/server/agents/model/tools';
import type { CallContext } from '@/server/engine/agent';
import { medianMs, type Suite } from '../measure';

const FILES = 50_000;
const IGNORED = ['node_modules/', ...Array.from({ length: 40 }, (_, n) => [`*.tmp${n}`, `/build${n}/`]).flat()];

const CALLS: [what: string, tool: string, input: JsonObject, expected: string][] = [
  ['Glob, one match', 'Glob', { pattern: '**/file49999.ts' }, 'file49999.ts'],
  ['Glob, all match', 'Glob', { pattern: '**/*.ts' }, 'There is more'],
  ['Grep, a word', 'Grep', { pattern: 'handler49999_7\\b' }, 'file49999.ts'],
  ['Grep, a pattern in any case', 'Grep', { pattern: 'function\\s+\\w+49999_7', '-i': true }, 'file49999.ts'],
  ['Grep, all match', 'Grep', { pattern: 'export', output_mode: 'content' }, 'There is more'],
  ['Read, line 2,000,000 of a 100 MB file', 'Read', { file_path: 'log.tmp0', offset: 2_000_000 }, '2000000\t'],
  ['Bash, true', 'Bash', { command: 'true' }, 'succeeded'],
];

/** In a repository of 50,000 files of 4 kB, behind the real guard. */
export const tools: Suite = async (report) => {
  const dir = mkdtempSync(join(tmpdir(), 'routinely-bench-'));
  try {
    writeRepository(dir);
    const context = {
      signal: new AbortController().signal,
      workDir: dir,
      projectDir: dir,
      dataDir: join(dir, '.routinely'),
      routineHooks: [],
      conceal: (value: string) => value,
    } as unknown as CallContext;
    const { scope } = await openGate({ name: 'bench', source: 'bench', permissions: NO_RULES } as ModelAgent, context);
    for (const [what, name, input, expected] of CALLS) {
      const call = async () => {
        const result = await builtInTools([name], context)[0]?.run(input, scope);
        if (!result?.text.includes(expected)) throw new Error(`${what} gave: ${result?.text}`);
      };
      report({ what, via: 'library', value: await medianMs(call, 3), unit: 'ms' });
    }
  } finally {
    rmSync(dir, { recursive: true });
  }
};

function writeRepository(dir: string): void {
  writeFileSync(join(dir, '.gitignore'), IGNORED.join('\n'));
  writeFileSync(join(dir, 'log.tmp0'), `${'a line of a log '.repeat(3)}.\n`.repeat(2_000_000));
  for (let n = 0; n < FILES; n++) {
    const folder = join(dir, `package${Math.floor(n / 1_000)}`, 'src', `part${Math.floor(n / 20)}`);
    if (n % 20 === 0) mkdirSync(folder, { recursive: true });
    const code = (k: number) =>
      `export function handler${n}_${k}(request: Request) {\n  return respond(request, ${k});\n}\n`;
    writeFileSync(join(folder, `file${n}.ts`), Array.from({ length: 48 }, (_, k) => code(k)).join(''));
  }
}
