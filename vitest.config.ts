import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { LATE_TIERING_FLAG } from './server/platform/database/wasm-tiering.ts';

const FOLDERS = ['lib', 'server', 'components', 'docs', 'examples', 'library', 'scripts', 'faults'];
const CHANGES_ITS_PROCESS = /\bvi\.(mock|stub|useFakeTimers|spyOn)|process\.env\.\w+ =/;

const files = FOLDERS.flatMap((folder) =>
  readdirSync(join(import.meta.dirname, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.test.ts'))
    .map((name) => join(folder, name)),
);
// Loading the server costs a second or so, so only a file that changes its process gets one of its own.
const loners = files.filter((file) => CHANGES_ITS_PROCESS.test(readFileSync(join(import.meta.dirname, file), 'utf8')));

export default defineConfig({
  resolve: { alias: { '@/': `${import.meta.dirname}/` } },
  test: {
    projects: [
      { extends: true, test: { name: 'shared', include: files, exclude: loners, isolate: false } },
      { extends: true, test: { name: 'alone', include: loners } },
    ],
    globalSetup: 'server/platform/database/testing/template.ts',
    // Agents and rules are read from the home folder too, and a developer's own must not reach a test.
    env: { HOME: join(tmpdir(), `routinely-no-home-${process.pid}`) },
    // The default leaves a core idle, which on two cores is half of them.
    maxWorkers: availableParallelism(),
    execArgv: [LATE_TIERING_FLAG],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
