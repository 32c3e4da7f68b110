import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { testContext } from '@/server/agents/testing/call';
import { temporaryFolder } from '@/server/platform/process/testing/processes';
import { writeFiles } from '@/server/project/testing/folder';
import { builtInTools } from '..';

/** A folder with `files`, and the tools at work in it. Its guard refuses every real path that holds "private". */
export function workspace(files = {}, { supports, ...overrides } = {}) {
  const dir = temporaryFolder();
  writeFiles(dir, files);
  const { context } = testContext({ workDir: dir, ...overrides });
  const paths = {
    async check(_, path) {
      const full = resolve(dir, path);
      const real = existsSync(full) ? realpathSync(full) : full;
      return real.slice(dir.length).includes('private') ? { ok: false, reason: 'Not yours.' } : { ok: true, real };
    },
    sandboxPolicy: async () => ({ writable: [dir], readOnly: [join(dir, 'routines')], hidden: [], network: false }),
  };
  const scope = { context, paths };
  const use = (name, input) => builtInTools([name], context, supports)[0].run(input, scope);
  const text = async (name, input) => (await use(name, input)).text;
  return { dir, scope, use, text, read: (name) => readFileSync(join(dir, name), 'utf8') };
}

export const refusal = (words) => ({ isError: true, text: expect.stringContaining(words) });
