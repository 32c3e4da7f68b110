import type { StepStatus } from '@/lib/run/status';

// As `routinely test --json` prints them.

export interface TestProblem {
  /** `invalid` is a fault of the test or its routine that shows without running it. */
  code: 'invalid' | 'expectation' | 'missing-stand-in' | 'contract' | 'unused-stand-in' | 'timeout';
  message: string;
  /** In the test file, from 1. */
  line: number;
  column: number;
  /** Each line starts with `- ` (expected), `+ ` (actual) or two spaces. */
  diff?: string;
  /** YAML to add to the test. */
  add?: string;
}

export interface TestResult {
  name: string;
  line: number;
  status: 'passed' | 'failed';
  duration_ms: number;
  /** Why it failed. */
  problems: TestProblem[];
  warnings: TestProblem[];
  /** How each step of the routine ended. Empty when the test did not run. */
  steps: Record<string, StepStatus>;
}

export interface Tally {
  passed: number;
  failed: number;
}

/** A file that cannot be read as tests has one failed result, which says why. */
export interface TestFileResult extends Tally {
  /** Relative to the project. */
  file: string;
  tests: TestResult[];
}

export function tallyOf(tests: Pick<TestResult, 'status'>[]): Tally {
  const passed = tests.filter(({ status }) => status === 'passed').length;
  return { passed, failed: tests.length - passed };
}

export function describeTally({ passed, failed }: Tally): string {
  return `${passed} passed, ${failed} failed`;
}

/** With its place, and its diff or the lines to add. */
export function describeProblem(file: string, { line, column, message, diff, add }: TestProblem): string {
  const more = diff === undefined ? add : `- expected\n+ actual\n\n${diff}`;
  return `${file}:${line}:${column} ${message}${more === undefined ? '' : `\n\n${more.trimEnd().replace(/^(?=.)/gm, '  ')}`}`;
}
