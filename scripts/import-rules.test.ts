import { expect, it } from 'vitest';
import { violationOf } from './import-rules';

it.each([
  ['server/cli/run.ts', '@/server/runtime'],
  ['server/agents/program.ts', '../engine/agent'],
  ['server/queue/queue.ts', 'pg-boss'],
  ['components/runs/page.tsx', '@/lib/run/reducer'],
  ['lib/yaml/parse.ts', 'yaml'],
])('lets %s import %s', (file, specifier) => {
  expect(violationOf(file, { specifier, isType: false })).toBeUndefined();
});

it.each([
  ['server/engine/drive.ts', '../agents/lookup'],
  ['server/agents/program.ts', '@/server/healing/heal'],
  ['server/services/runs.ts', 'pg-boss'],
  ['server/services/runs.ts', 'node:child_process'],
  ['server/engine/drive.ts', './testing/runs'],
  ['lib/run/state.ts', 'node:fs'],
  ['server/engine/checks.ts', 'node:vm'],
  ['lib/run/state.ts', '@/server/platform/errors'],
  ['lib/routine/check.ts', 'yaml'],
  ['components/runs/page.tsx', '@/server/api/router'],
  ['components/ui/button.tsx', '@/lib/run/status'],
  ['app/page.tsx', '@/server/services/logs'],
])('keeps %s from importing %s', (file, specifier) => {
  expect(violationOf(file, { specifier, isType: false })).toBeDefined();
});
