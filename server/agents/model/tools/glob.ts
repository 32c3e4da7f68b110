import { isAbsolute, join } from 'node:path';
import picomatch from 'picomatch';
import { z } from 'zod';
import { defineTool } from './define';
import { search } from './search/search';

const MAX_FILES = 500;

const input = z.object({
  pattern: z.string().min(1).max(1_000).describe('Such as "src/**/*.{ts,tsx}". Only ** crosses folders.'),
  path: z.string().optional().describe('The folder to look in. The default is the work folder.'),
});

export const globTool = defineTool({
  name: 'Glob',
  description: 'Lists the files whose paths match a pattern, in order of name. It leaves out what .gitignore does.',
  readOnly: true,
  input,
  access: (given) => ({ kind: 'read', path: split(given).path }),
  async run(given, scope) {
    const { path, glob } = split(given);
    const { rows, more } = await search(path, { glob }, { offset: 0, limit: MAX_FILES }, scope, (shown) => [shown]);
    const note = more && `[${more} Narrow the pattern or the path.]`;
    return { text: [...rows, note].filter(Boolean).join('\n') || 'No files match.' };
  },
});

/** The fixed start of a pattern belongs to the path, where the rules can judge it and the search need not look around. */
function split({ pattern, path }: z.infer<typeof input>): { path: string; glob: string } {
  const { base, glob, negated } = picomatch.scan(pattern, { unescape: true });
  if (negated) return { path: path || '.', glob: pattern };
  return { path: isAbsolute(base) ? base : join(path || '.', base), glob: glob || '**' };
}
