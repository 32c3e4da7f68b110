import { normalize } from 'node:path';
import { isMap, lineAt, readDocuments, readMap, readText } from '../delivery-gate/files.mjs';
import { listFiles } from '../delivery-gate/git.mjs';
import { CannotCheck } from '../delivery-gate/report.mjs';
import { secretIn } from '../delivery-gate/secrets.mjs';

const { checkValue } = await import(process.env.ROUTINELY_TOOLS);

const PLACEHOLDER = /^(?:change[-_ ]?me|replace[-_ ]?me|TODO|TBD|FIXME|x{3,}|<your[^>]*>)$/i;
const SECRET_KEY = /(?:password|passwd|secret|token|api[-_]?key|private[-_]?key)$/i;
const REFERENCE = /^$|^[$<{%]|^[A-Z][A-Z_]+$|^(?:ENC\[|vault:|arn:|op:\/\/)/;

export default function check({ files: globs, schema: schemaFile, same_keys }, report) {
  const schema = schemaFile && readMap(schemaFile).value;
  const files = listFiles(globs).filter((file) => /\.(?:json|ya?ml)$/i.test(file) && file !== normalize(schemaFile));
  if (files.length === 0) {
    throw new CannotCheck(
      { file: globs.join(', ') },
      'No YAML or JSON file matches.',
      'Name yours in the input "files".',
    );
  }
  report.checked = files.length;
  const documents = files.flatMap((file) => read(file, report));
  for (const { value, at } of documents) {
    for (const [keys, part] of partsOf(value)) if (typeof part === 'string') checkText(keys, part, at, report);
    for (const { path, message } of (schema && checkValue(schema, value).problems) || []) {
      report.error('schema', at(...path.split(/[.[\]]+/)), message, `Make it fit ${schemaFile}.`);
    }
  }
  if (same_keys) compareKeys(documents, report);
}

function read(file, report) {
  const { documents, faults } = readDocuments(file);
  if (faults.length === 0 && /\.json$/i.test(file)) faults.push(...jsonFaults(readText(file)));
  for (const { line, message } of faults) report.error('syntax', { file, line }, message, 'Mend that line.');
  if (faults.length === 0 && documents.every(({ value }) => value === null)) {
    report.error('empty', { file }, 'This file has no settings.', 'Fill it in, or delete it.');
  }
  return documents.filter(({ value }) => value !== null);
}

/** YAML allows what JSON does not. The parser's message quotes the text, so only its position is used. */
function jsonFaults(text) {
  try {
    JSON.parse(text);
    return [];
  } catch (error) {
    const offset = Number(/at position (\d+)/.exec(error.message)?.[1] ?? Math.max(0, text.search(/,\s*\]|:\s*'/)));
    return [
      { line: lineAt(text, offset), message: 'This is not JSON, which has no comments, single quotes or last commas.' },
    ];
  }
}

function* partsOf(value, keys = []) {
  yield [keys, value];
  if (typeof value !== 'object' || value === null) return;
  for (const [key, part] of Object.entries(value)) yield* partsOf(part, [...keys, key]);
}

function checkText(keys, text, at, report) {
  const name = `"${keys.join('.')}"`;
  const kind = secretIn(text);
  const change = 'Replace it, and read the new one from the environment.';
  if (PLACEHOLDER.test(text.trim()))
    report.error('placeholder', at(...keys), `${name} is a placeholder.`, 'Give it its real value.');
  else if (kind) report.error('secret', at(...keys), `${name} looks like ${kind}.`, change);
  else if (SECRET_KEY.test(keys.at(-1)) && !REFERENCE.test(text)) {
    report.warning('secret', at(...keys), `${name} seems to be a secret that is written out.`, change);
  }
}

function compareKeys(documents, report) {
  if (documents.length < 2)
    throw new CannotCheck({ file: '.' }, '"same_keys" needs two files.', 'Name more in "files".');
  const compare = (holders, keys) => {
    const maps = holders.filter(({ value }) => isMap(value));
    for (const key of new Set(maps.flatMap(({ value }) => Object.keys(value)))) {
      const having = maps.filter(({ value }) => Object.hasOwn(value, key));
      for (const { at } of maps.filter((map) => !having.includes(map))) {
        const { file, line } = having[0].at(...keys, key);
        report.error(
          'missing-key',
          at(...keys),
          `"${[...keys, key].join('.')}" is missing.`,
          `Add it, as in ${file}:${line}.`,
        );
      }
      compare(
        having.map(({ value, at }) => ({ value: value[key], at })),
        [...keys, key],
      );
    }
  };
  compare(documents, []);
}
