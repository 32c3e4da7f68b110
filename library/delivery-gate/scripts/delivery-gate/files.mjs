import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { CannotCheck } from './report.mjs';

const { readYaml } = await import(process.env.ROUTINELY_TOOLS);

export const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
export const linesOf = (text) => text.split(/\r?\n/);
export const lineAt = (text, offset) => text.slice(0, offset).split('\n').length;

/** Paths come from a run's inputs, so none may lead out of the folder, through a link either. */
function inside(file) {
  let existing = resolve(file);
  while (!existsSync(existing)) {
    // Writing would create its target, wherever that is.
    if (lstatSync(existing, { throwIfNoEntry: false })) {
      throw new CannotCheck({ file }, 'This path has a link that leads nowhere.', 'Remove the link.');
    }
    existing = dirname(existing);
  }
  const [first] = relative(realpathSync('.'), realpathSync(existing)).split(sep);
  if (first !== '..' && first !== '.git' && first !== '.routinely') return file;
  throw new CannotCheck({ file }, "This path is outside the project's own files.", 'Name one inside the project.');
}

/** `change` says what to do if the file is missing. */
export function readText(file, change = 'Add it, or name another.') {
  if (!statSync(inside(file), { throwIfNoEntry: false })?.isFile()) {
    throw new CannotCheck({ file }, 'There is no such file.', change);
  }
  return decode(readFileSync(file));
}

/** Drops a byte order mark, and ends each line with LF. PowerShell writes UTF-16. */
export function decode(bytes) {
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8')
    .decode(bytes)
    .replace(/\r\n?/g, '\n');
}

export function writeText(file, text) {
  mkdirSync(dirname(inside(file)), { recursive: true });
  writeFileSync(file, text);
}

export const jsonText = (value) => `${JSON.stringify(value, null, 2)}\n`;

/** The documents of a YAML or JSON file, each with its `value`, and `at(...keys)` for the place of a part. */
export function readDocuments(file, change) {
  const { documents, faults } = readYaml(readText(file, change));
  const placed = ({ value, lineOf }) => ({ value, at: (...keys) => ({ file, line: lineOf(keys) }) });
  return { documents: documents.map(placed), faults };
}

/** A YAML or JSON file that must hold one map. */
export function readMap(file, change) {
  const { documents, faults } = readDocuments(file, change);
  if (faults.length > 0) throw new CannotCheck({ file, line: faults[0].line }, faults[0].message, 'Mend that line.');
  if (documents.length === 1 && isMap(documents[0].value)) return documents[0];
  throw new CannotCheck({ file }, 'This file does not hold one map of keys and values.', change ?? 'Name another.');
}
