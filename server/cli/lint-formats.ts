import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Finding, Range } from '@/lib/finding';
import { VERSION } from '@/server/platform/package';
import type { CheckedFile } from '@/server/project/project';
import { harmless } from './terminal';

// Findings for a code host, which knows a file by its path from the repository's root.

interface PlacedFile extends CheckedFile {
  absolute: string;
  /** Absent for a file outside the repository. */
  path?: string;
}

/** Outside a repository, as in a checkout from an archive, the current folder stands for its root. */
function rootAbove(dir: string): string {
  if (existsSync(join(dir, '.git'))) return dir;
  return dirname(dir) === dir ? process.cwd() : rootAbove(dirname(dir));
}

function place(files: CheckedFile[], projectDir: string): PlacedFile[] {
  const faulty = files.filter(({ findings }) => findings.length > 0);
  if (faulty.length === 0) return [];
  const dir = existsSync(projectDir) ? realpathSync(projectDir) : projectDir;
  const root = rootAbove(dir);
  return faulty.map((checked) => {
    const absolute = checked.file.startsWith('~/')
      ? join(homedir(), checked.file.slice(2))
      : resolve(dir, checked.file);
    const path = relative(root, absolute).split(sep).join('/');
    return { ...checked, absolute, path: path.startsWith('../') ? undefined : path };
  });
}

/** From 1, in UTF-16 units, and with the end exclusive. A BOM is no column. */
function regionFinder(source: string) {
  const starts = [source.startsWith('\ufeff') ? 1 : 0, ...Array.from(source.matchAll(/\n/g), ({ index }) => index + 1)];
  function at(offset: number): [line: number, column: number] {
    const line = Math.max(
      0,
      starts.findLastIndex((start) => start <= offset),
    );
    return [line + 1, Math.max(0, offset - (starts[line] ?? 0)) + 1];
  }
  return ({ start, end }: Range) => {
    const [[startLine, startColumn], [endLine, endColumn]] = [at(start), at(end)];
    return { startLine, startColumn, endLine, endColumn };
  };
}

const escapeData = (text: string): string => harmless(text.replace(/[%\r\n]/g, encodeURIComponent));
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent);

/** GitHub Actions' workflow commands, one line for each finding. */
export function githubAnnotations(files: CheckedFile[], projectDir: string): string[] {
  return place(files, projectDir).flatMap(({ file, path, source, findings }) => {
    const regionOf = regionFinder(source);
    return findings.map(({ severity, code, message, range, line, column }) => {
      const { endLine, endColumn } = regionOf(range);
      // GitHub takes columns only within one line, and counts the last one in.
      const span = endLine === line ? { col: column, endColumn: Math.max(column, endColumn - 1) } : { endLine };
      const properties = Object.entries({ ...(path && { file: path, line, ...span }), title: code });
      const head = properties.map(([key, value]) => `${key}=${escapeProperty(String(value))}`).join(',');
      // The job's log shows the message alone.
      return `::${severity} ${head}::${escapeData(`${path ?? file}:${line}:${column}: ${message}`)}`;
    });
  });
}

/** In SARIF, a single brace belongs to a placeholder. */
const sarifMessage = (text: string) => ({ text: text.replace(/[{}]/g, '$&$&') });

/** A SARIF 2.1.0 log. */
export function sarifLog(files: CheckedFile[], projectDir: string): object {
  const placed = place(files, projectDir);
  const codes = [...new Set(placed.flatMap(({ findings }) => findings.map(({ code }) => code)))];
  const rules = codes.map((id) => ({
    id,
    shortDescription: { text: `Routinely: ${id}` },
    help: { text: `"${id}" is explained under Codes in docs/checker.md of the routinely package.` },
  }));
  const results = placed.flatMap(({ path, absolute, source, findings }) => {
    const regionOf = regionFinder(source);
    const artifactLocation = path
      ? { uri: path.toWellFormed().split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' }
      : { uri: pathToFileURL(absolute).href };
    const fixOf = ({ title, edits }: NonNullable<Finding['fix']>) => {
      const replacements = edits.map((edit) => ({
        deletedRegion: regionOf(edit),
        insertedContent: { text: edit.text },
      }));
      return { description: sarifMessage(title), artifactChanges: [{ artifactLocation, replacements }] };
    };
    return findings.map(({ code, severity, message, range, fix }) => ({
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: severity,
      message: sarifMessage(message),
      locations: [{ physicalLocation: { artifactLocation, region: regionOf(range) } }],
      fixes: fix && [fixOf(fix)],
    }));
  });
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'Routinely', version: VERSION, rules } }, columnKind: 'utf16CodeUnits', results }],
  };
}
