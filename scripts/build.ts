// Builds the command (dist/) and the pages (.next/). Name a part to build only that one.
// With --if-stale, a part whose sources have not changed since its last build is left alone.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build, type Plugin } from 'esbuild';
import { ROUTINE_SCHEMA } from '@/lib/routine/json-schema';

interface Part {
  sources: string[];
  output: string;
  build(): Promise<void>;
}

const QUIET = {
  ...process.env,
  NEXT_TELEMETRY_DISABLED: '1',
  CHECKPOINT_DISABLE: '1',
  PRISMA_HIDE_UPDATE_MESSAGE: '1',
};

function runTool(name: string, ...args: string[]): void {
  execFileSync(join('node_modules', '.bin', name), args, { stdio: ['ignore', 2, 2], env: QUIET });
}

/** Puts the result of reading the catalog, or the bundled routines, in the place of the code that reads it. */
const compileCatalog: Plugin = {
  name: 'catalog',
  setup({ onLoad }) {
    onLoad({ filter: /(healing|project)[\\/]compiled-\w+\.ts$/ }, async ({ path }) => {
      const { load } = await import(pathToFileURL(path).href);
      return { contents: `export const load = () => JSON.parse(${JSON.stringify(JSON.stringify(load()))});` };
    });
  },
};

const PARTS: Record<string, Part> = {
  client: {
    sources: ['prisma/schema.prisma'],
    output: 'server/platform/database/generated',
    build: async () => runTool('prisma', 'generate', '--no-hints'),
  },
  server: {
    sources: ['lib', 'server', 'scripts/build.ts'],
    output: 'dist',
    async build() {
      // A running server still loads the old chunks, so only a full build clears them away.
      if (positionals.length === 0) rmSync('dist', { recursive: true, force: true });
      await build({
        entryPoints: {
          cli: 'server/cli/main.ts',
          'search-worker': 'server/agents/model/tools/search/worker.ts',
          extractor: 'server/agents/model/documents/extractor.ts',
          'program-tools': 'server/agents/program-tools.ts',
        },
        outdir: 'dist',
        bundle: true,
        splitting: true,
        format: 'esm',
        platform: 'node',
        target: 'node20',
        minifyWhitespace: true,
        minifySyntax: true,
        legalComments: 'linked',
        // These two load files from their own folders. pg only looks for the third.
        external: ['next', '@electric-sql/pglite', 'pg-native'],
        banner: {
          js: [
            // Both shell and JavaScript: see the top of main.ts. BusyBox has no `env -S`.
            `':' //; exec node -- "$0" "$@"`,
            // Bundled CommonJS still calls require for Node's own modules.
            "const require = process.getBuiltinModule('module').createRequire(import.meta.url);",
          ].join('\n'),
        },
        plugins: [compileCatalog],
        logLevel: 'warning',
      });
      writeFileSync(join('dist', 'routine.schema.json'), `${JSON.stringify(ROUTINE_SCHEMA, null, 2)}\n`);
    },
  },
  pages: {
    sources: ['app', 'components', 'lib', 'public', 'next.config.mjs', 'postcss.config.mjs', 'tsconfig.pages.json'],
    output: '.next',
    build: async () => runTool('next', 'build'),
  },
};

function fingerprint(paths: string[]): string {
  const hash = createHash('sha256');
  const files = [...paths, 'package.json', 'package-lock.json']
    .filter((path) => existsSync(path))
    .flatMap((path) => (statSync(path).isFile() ? [path] : filesIn(path)));
  for (const file of files.sort()) hash.update(file).update(readFileSync(file));
  return hash.digest('hex');
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.endsWith('.test.ts'))
    .map((entry) => join(entry.parentPath, entry.name));
}

const { values, positionals } = parseArgs({ options: { 'if-stale': { type: 'boolean' } }, allowPositionals: true });
for (const [name, part] of Object.entries(PARTS)) {
  const isWanted = positionals.length === 0 || positionals.includes(name);
  if (!isWanted && name !== 'client') continue;
  const stamp = join(part.output, '.sources');
  const sources = fingerprint(part.sources);
  const isFresh = existsSync(stamp) && readFileSync(stamp, 'utf8') === sources;
  if (isFresh && (values['if-stale'] || !isWanted)) continue;
  await part.build();
  writeFileSync(stamp, sources);
}
