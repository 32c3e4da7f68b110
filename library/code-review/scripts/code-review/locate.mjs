// Models miscount lines, and sometimes invent them. Each finding moves to the nearest line that holds its code.
import { readFile, realpath } from 'node:fs/promises';
import { sep } from 'node:path';
import { json } from 'node:stream/consumers';

const root = await realpath('.');

/** None for a file that is not there, or not in the project. */
async function linesOf(file) {
  try {
    const path = await realpath(file);
    return path.startsWith(root + sep) ? (await readFile(path, 'utf8')).split('\n') : [];
  } catch {
    return [];
  }
}

const located = { findings: [], unplaced: [] };
for (const finding of (await json(process.stdin)).findings) {
  const [code] = finding.code.trim().split(/\s*\n/);
  const [line] = (await linesOf(finding.file))
    .flatMap((text, index) => (code && text.includes(code) ? index + 1 : []))
    .sort((a, b) => Math.abs(a - finding.line) - Math.abs(b - finding.line));
  if (line === undefined) {
    located.unplaced.push(finding);
    continue;
  }
  located.findings.push({ ...finding, line });
  console.error(`${finding.file}:${line}: ${finding.severity}: ${finding.problem} ${finding.change}`);
}
console.log(JSON.stringify(located));
