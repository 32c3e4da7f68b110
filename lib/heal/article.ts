import type { Report } from '@/lib/report';
import { clip } from '@/lib/words';

const SECTIONS = ['Root Cause', 'Evidence', 'Fixes'];
const LONGEST_SUMMARY = 600;

/** What a diagnosis takes from an article, as plain text. */
export interface Summary {
  title?: string;
  /** The first paragraph under "Root Cause". */
  rootCause?: string;
  /** The items under "Fixes". */
  advice: string[];
}

/** The title, and the lines of each `##` section by its name in lower case, without code blocks. */
function outline(markdown: string): { title?: string; sections: Map<string, string[]> } {
  const sections = new Map<string, string[]>();
  let title: string | undefined;
  let lines: string[] = [];
  let isInCode = false;
  for (const line of markdown.replace(/^\ufeff/, '').split(/\r?\n/)) {
    const isFence = /^\s*(```|~~~)/.test(line);
    if (isFence) isInCode = !isInCode;
    else if (isInCode) lines.push(`    ${line}`);
    else if (line.startsWith('# ')) title ??= line.slice(2).trim();
    else if (line.startsWith('## ')) {
      lines = [];
      sections.set(line.slice(3).trim().toLowerCase(), lines);
    } else lines.push(line);
  }
  return { title, sections };
}

function plain(markdown: string): string {
  const text = markdown
    .slice(0, 4 * LONGEST_SUMMARY)
    .replace(/`([^`]*)`|\*\*([^*]+)\*\*|\[([^\]]+)\]\([^)]*\)/g, (_, code, bold, link) => code ?? bold ?? link)
    .replace(/\s+/g, ' ')
    .trim();
  return clip(text, LONGEST_SUMMARY);
}

export function summarize(markdown: string): Summary {
  const { title, sections } = outline(markdown);
  const textOf = (name: string): string => (sections.get(name) ?? []).join('\n').trim();
  const fixes = textOf('fixes');
  const [, ...items] = fixes.split(/^(?:[-*+]|\d+[.)]) +/m);
  return {
    title: title && plain(title),
    rootCause: plain(textOf('root cause').split(/\n\s*\n/, 1)[0] ?? '') || undefined,
    advice: (items.length > 0 ? items : fixes.split(/\n\s*\n(?=\S)/)).map(plain).filter(Boolean),
  };
}

export function checkSections(report: Report, markdown: string, severity: 'error' | 'warning'): void {
  const { sections } = outline(markdown);
  const missing = SECTIONS.filter((name) => !sections.get(name.toLowerCase())?.join('').trim());
  if (missing.length === 0) return;
  const names = missing.map((name) => `"## ${name}"`).join(' and ');
  report[severity]('missing-key', { start: 0, end: 0 }, `This article has no text under ${names}. Add it.`);
}
