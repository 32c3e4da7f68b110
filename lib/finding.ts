/** Offsets into a file's text, in UTF-16 units; `end` is exclusive. */
export interface Range {
  start: number;
  end: number;
}

/** Where a finding stands that is about its whole file. */
export const TOP: Range = { start: 0, end: 0 };

export interface TextEdit extends Range {
  text: string;
}

export const FINDING_CODES = [
  'yaml',
  'unreadable',
  'limit',
  'duplicate-key',
  'inexact-number',
  'leading-zero',
  'number-as-text',
  'unknown-key',
  'missing-key',
  'invalid-value',
  'invalid-name',
  'invalid-schema',
  'invalid-schedule',
  'cost-as-text',
  'unsupported',
  'duplicate-step',
  'duplicate-agent',
  'duplicate-routine',
  'name-mismatch',
  'unknown-agent',
  'unknown-step',
  'unknown-artifact',
  'duplicate-artifact',
  'no-producer',
  'cycle',
  'trigger-loop',
  'needs-always',
  'runs-at-once',
  'parallel-writes',
  'no-effect',
  'template',
  'dynamic-reference',
  'unknown-name',
  'unknown-field',
  'unknown-input',
  'missing-input',
  'type-mismatch',
  'final-newline',
  'unsafe-command',
  'shell-syntax',
  'written-secret',
] as const;

export type FindingCode = (typeof FINDING_CODES)[number];

export interface Fix {
  title: string;
  edits: TextEdit[];
}

/** A user's mistake in a file. */
export interface Finding {
  code: FindingCode;
  severity: 'error' | 'warning';
  message: string;
  range: Range;
  /** Where the range starts, from 1. */
  line: number;
  column: number;
  /** The id of the step that it lies in. */
  step?: string;
  fix?: Fix;
}

/** Applies edits that do not overlap, given in any order. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let position = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(position, edit.start) + edit.text;
    position = edit.end;
  }
  return result + text.slice(position);
}

export function hasErrors(findings: readonly Finding[]): boolean {
  return findings.some(({ severity }) => severity === 'error');
}
