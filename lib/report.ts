import type { Finding, FindingCode, Fix, Range } from './finding';

/** For each severity. Past it a file is not read to be mended, and looking for suggestions would be quadratic. */
const MAX_FINDINGS = 200;

/** Collects the findings of one file. */
export class Report {
  /** The id of the step being checked. */
  step: string | undefined;
  /** Repeats count too, so that a reader can tell whether the part that it just read was sound. */
  errorCount = 0;
  private readonly found = new Map<string, Finding>();
  private readonly counts = { error: 0, warning: 0 };
  private lineStarts: number[] | undefined;

  constructor(readonly source: string) {}

  get isFull(): boolean {
    return this.counts.error > MAX_FINDINGS;
  }

  /** In the order of the file. */
  get findings(): Finding[] {
    return [...this.found.values()].sort((a, b) => a.range.start - b.range.start);
  }

  error(code: FindingCode, range: Range, message: string, fix?: Fix): void {
    this.errorCount++;
    this.add('error', code, range, message, fix);
  }

  warning(code: FindingCode, range: Range, message: string, fix?: Fix): void {
    this.add('warning', code, range, message, fix);
  }

  /** An empty report on the same text, which need not find its lines again. */
  sibling(): Report {
    const report = new Report(this.source);
    this.position(0);
    report.lineStarts = this.lineStarts;
    return report;
  }

  /** From 1. A byte order mark takes no column. */
  position(offset: number): { line: number; column: number } {
    this.lineStarts ??= [
      this.source.startsWith('\ufeff') ? 1 : 0,
      ...Array.from(this.source.matchAll(/\n/g), ({ index }) => index + 1),
    ];
    let [low, high] = [0, this.lineStarts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.lineStarts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: Math.max(0, offset - (this.lineStarts[low] as number)) + 1 };
  }

  private add(severity: Finding['severity'], code: FindingCode, range: Range, message: string, fix?: Fix): void {
    // Text under an anchor is checked once for each alias, and reported once.
    const key = `${code} ${range.start} ${range.end}`;
    if (this.found.has(key) || this.counts[severity] > MAX_FINDINGS) return;
    const isOneTooMany = ++this.counts[severity] > MAX_FINDINGS;
    const content = isOneTooMany
      ? { code: 'limit' as const, message: `Only the first ${MAX_FINDINGS} ${severity}s are shown.` }
      : { code, message, ...(fix && { fix }) };
    const step = this.step === undefined ? {} : { step: this.step };
    this.found.set(key, { severity, ...content, range, ...this.position(range.start), ...step });
  }
}
