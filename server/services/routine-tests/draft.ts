import type { TestFileResult } from '@/lib/routine-tests/result';
import type { App } from '../app';
import { findDraft } from '../replay/draft';
import { runsPrograms, runTests } from './run';

interface DraftTests {
  name: string;
  /** The routine's text, and its test file's. */
  source: string;
  tests: string;
  /** A page that runs tests as its user types must not start a program that is half written. */
  mayRunPrograms: boolean;
}

/** Runs unsaved tests against an unsaved routine. Null if it would take a program that may not run. */
export async function runDraftTests(
  app: App,
  request: DraftTests,
  signal?: AbortSignal,
): Promise<TestFileResult | null> {
  const { project, file: routine } = await findDraft(app, { name: request.name, source: request.source });
  const tests = { file: routine.file.replace(/\.\w+$/, '.test.yaml'), source: request.tests };
  if (!request.mayRunPrograms && runsPrograms(project, tests, routine)) return null;
  return runTests(app.engine, project, { tests, routine, signal });
}
