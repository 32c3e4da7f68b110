import { existsSync, readFileSync } from 'node:fs';

export const readInputs = () => JSON.parse(readFileSync(0, 'utf8'));

/** A file's text with its byte order mark and line ends, so that a change keeps them. Empty if it is not there. */
export const textOf = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : '');

export const lineAt = (text, offset) => text.slice(0, Math.max(offset, 0)).split('\n').length;

/** The headings of CHANGELOG.md for this version, and for what is not released yet. */
export function changelogHeadings(version) {
  const text = textOf('CHANGELOG.md');
  const headings = [...text.matchAll(/(?<=^\uFEFF?)(#{1,3}) +(\[?)v?(unreleased|\d+\.\d+\.\d+[\w.-]*).*/gim)];
  const named = (name) => headings.find((heading) => heading[3].toLowerCase() === name.toLowerCase());
  const notesUnder = (heading) =>
    text
      .slice(heading.index, headings[headings.indexOf(heading) + 1]?.index)
      .replace(/^(#|\[[^\]]+\]:).*/gm, '')
      .trim();
  return { text, released: named(version), unreleased: named('unreleased'), notesUnder };
}

export function report(findings) {
  for (const { file, line, message, change } of findings) console.error(`${file}:${line}: ${message} ${change}`);
  console.log(JSON.stringify({ findings }));
  process.exitCode = findings.length > 0 ? 1 : 0;
}
