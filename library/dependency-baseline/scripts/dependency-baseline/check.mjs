import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { jsonText, readMap, writeText } from '../delivery-gate/files.mjs';
import { CannotCheck } from '../delivery-gate/report.mjs';
import { READERS } from './readers.mjs';

const KNOWN = Object.keys(READERS);
const ACCEPT = 'Undo that, or accept it: run dependency-baseline with update=true.';

export default function check({ files: named, baseline, update }, report) {
  const files = named.length > 0 ? named : KNOWN.filter((file) => existsSync(file));
  const found = files.flatMap((file) => readerOf(file)(file).map((one) => ({ ...one, file })));
  if (found.length === 0) {
    const change = `Name a ${KNOWN.join(' or ')} in the input "files".`;
    throw new CannotCheck({ file: files[0] ?? '.' }, 'No dependency was found.', change);
  }
  report.checked = found.length;
  for (const { name, place } of found.filter(({ version }) => !version)) {
    report.error('unpinned', place(), `${name} has no exact version.`, 'Pin it to one.');
  }
  const pinned = found.filter(({ version }) => version);
  if (update) return replaceBaseline(baseline, baselineOf(pinned));

  const { value: accepted, at } = readMap(baseline, 'Run dependency-baseline with update=true, and commit this file.');
  for (const { file, name, version, facts, place } of pinned) {
    const versions = Object.hasOwn(accepted[file] ?? {}, name) ? accepted[file][name] : undefined;
    if (!versions) report.error('new-package', place(), `${name} ${version} is not in the baseline.`, ACCEPT);
    else if (!versions[version]) {
      const news = differences(Object.values(versions).at(-1), facts).filter((fact) => fact !== 'integrity');
      const also = news.length > 0 ? ` These changed too: ${news.join(', ')}.` : '';
      report.error(
        'new-version',
        place(),
        `${name} went from ${Object.keys(versions).join(', ')} to ${version}.${also}`,
        ACCEPT,
      );
    } else {
      const changed = differences(versions[version], facts).join(', ');
      if (changed)
        report.error(
          'changed',
          place(),
          `${name} keeps the version ${version}, but these changed: ${changed}.`,
          ACCEPT,
        );
    }
  }
  const used = new Set(found.map(({ file, name }) => `${file} ${name}`));
  for (const [file, packages] of Object.entries(accepted)) {
    for (const name of Object.keys(packages).filter((one) => !used.has(`${file} ${one}`))) {
      report.warning(
        'removed',
        at(file, name),
        `${name} is no longer used.`,
        'Run dependency-baseline with update=true.',
      );
    }
  }
}

const kindOf = (file) => basename(file).replace(/^requirements.*\.txt$/, 'requirements.txt');

/** Its name is an input, which could be that of package.json. */
function replaceBaseline(file, baseline) {
  if (existsSync(file) && !Object.keys(readMap(file).value).every((key) => KNOWN.includes(kindOf(key)))) {
    throw new CannotCheck({ file }, 'This file is not a baseline, so it is left alone.', 'Name another "baseline".');
  }
  writeText(file, jsonText(baseline));
}

function readerOf(file) {
  const name = kindOf(file);
  if (KNOWN.includes(name)) return READERS[name];
  throw new CannotCheck({ file }, 'This kind of file cannot be read.', `Name a ${KNOWN.join(' or ')}.`);
}

/** A fact that a lock file leaves out for one copy of a package has not changed. */
function differences(before, now) {
  return Object.keys(now).filter(
    (fact) => now[fact] !== undefined && JSON.stringify(now[fact]) !== JSON.stringify(before?.[fact]),
  );
}

function baselineOf(dependencies) {
  const baseline = {};
  for (const { file, name, version, facts } of dependencies) {
    baseline[file] ??= Object.create(null);
    baseline[file][name] ??= {};
    const known = Object.entries(facts).filter(([, fact]) => fact !== undefined);
    baseline[file][name][version] = { ...baseline[file][name][version], ...Object.fromEntries(known) };
  }
  return baseline;
}
