// Reads a coverage report as a list of files, each with `lines` and `branches` as { covered, total }.
import { readFileSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';

export class BadReport extends Error {}

const FORMATS = 'Give an lcov file, or what Istanbul writes with the reporter "json-summary".';

export function readCoverage(path) {
  let text;
  try {
    text = readFileSync(path, 'utf8').trimStart();
  } catch (error) {
    throw new BadReport(`${path} cannot be read (${error.code}). Run the tests with coverage first. ${FORMATS}`);
  }
  const files = text.startsWith('{') ? readSummary(text, path) : readLcov(text, path);
  if (files.some(({ lines }) => lines.total > 0)) return files;
  throw new BadReport(`${path} counts no line of code. ${FORMATS}`);
}

function nameOf(path) {
  const inside = isAbsolute(path) ? relative('.', path) : path;
  return (inside.startsWith('..') ? path : inside).replaceAll('\\', '/').replace(/^\.\//, '');
}

function readSummary(text, path) {
  let summary;
  try {
    summary = JSON.parse(text);
  } catch (error) {
    throw new BadReport(`${path} is not JSON (${error.message}). ${FORMATS}`);
  }
  const isCount = (count) => Number.isInteger(count?.covered) && Number.isInteger(count.total);
  return Object.entries(summary)
    .filter(([name]) => name !== 'total')
    .map(([name, file]) => {
      if (!isCount(file?.lines)) throw new BadReport(`${path} has no count of lines for "${name}". ${FORMATS}`);
      const branches = isCount(file.branches) ? file.branches : { covered: 0, total: 0 };
      return { name: nameOf(name), lines: file.lines, branches, missed: [] };
    });
}

/** Reports that were joined name a file several times. What any of them covers is covered. */
function readLcov(text, path) {
  const files = new Map();
  let file;
  for (const [index, line] of text.split('\n').entries()) {
    const [, kind, value] = /^(SF|DA|BRDA|end_of_record):?(.*)/.exec(line.trim()) ?? [];
    if (kind === 'SF') {
      const name = nameOf(value);
      file = files.get(name) ?? { DA: new Map(), BRDA: new Map() };
      files.set(name, file);
    } else if (kind === 'end_of_record') {
      file = undefined;
    } else if (kind) {
      // DA is LINE,HITS with an optional checksum. BRDA is LINE,BLOCK,BRANCH,HITS, with "-" for a block never reached.
      const [, key, hits] = (kind === 'DA' ? /^(\d+),(-?\d[\d.e+]*)(,|$)/ : /^(\d+,.+),(-|-?\d+)$/).exec(value) ?? [];
      if (!file || !key) throw new BadReport(`${path}:${index + 1}: This is not a line of lcov. ${FORMATS}`);
      file[kind].set(key, file[kind].get(key) || Number(hits) > 0);
    }
  }
  if (file) throw new BadReport(`${path} ends in the middle of a record. Run the tests with coverage again.`);
  const count = (hits) => ({ covered: [...hits.values()].filter(Boolean).length, total: hits.size });
  return [...files].map(([name, { DA, BRDA }]) => ({
    name,
    lines: count(DA),
    branches: count(BRDA),
    missed: [...DA].flatMap(([line, isHit]) => (isHit ? [] : Number(line))).sort((a, b) => a - b),
  }));
}
