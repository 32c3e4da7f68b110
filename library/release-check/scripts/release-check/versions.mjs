// Finds the places that do not name the version yet. With --write it is the repair, and changes them.
import { writeFileSync } from 'node:fs';
import { changelogHeadings, lineAt, readInputs, report, textOf } from './common.mjs';

/** Where the text at these keys lies in JSON, so that it can change while every other byte stays. */
function findText(json, keys) {
  const path = [];
  for (const { 0: token, 1: string, 2: colon, index } of json.matchAll(/("(?:[^"\\]|\\.)*")(\s*:)?|[{}[\]]/g)) {
    if (token === '{' || token === '[') path.push(null);
    else if (!string) path.pop();
    else if (colon) path[path.length - 1] = JSON.parse(string);
    else if (path.length === keys.length && keys.every((key, depth) => key === path[depth])) {
      return { start: index, old: string };
    }
  }
  return undefined;
}

function editsFor(version) {
  const places = [
    ['package.json', ['version']],
    ['package-lock.json', ['version']],
    ['package-lock.json', ['packages', '', 'version']],
  ];
  const edits = places.flatMap(([file, keys]) => {
    const found = findText(textOf(file), keys);
    return found && found.old !== `"${version}"` ? { file, ...found, wanted: `"${version}"` } : [];
  });
  const { released, unreleased } = changelogHeadings(version);
  if (unreleased && !released) {
    const wanted = `${unreleased[1]} ${version} - ${new Date().toISOString().slice(0, 10)}`;
    edits.push({ file: 'CHANGELOG.md', start: unreleased.index, old: unreleased[0], wanted });
  }
  return edits;
}

if (process.argv.includes('--write')) {
  // A repair is given the inputs of the step that failed.
  const edits = editsFor(readInputs().inputs.version).sort((a, b) => b.start - a.start);
  for (const { file, start, old, wanted } of edits) {
    const text = textOf(file);
    writeFileSync(file, text.slice(0, start) + wanted + text.slice(start + old.length));
  }
  console.log(JSON.stringify(`Wrote the version in ${[...new Set(edits.map(({ file }) => file))].sort().join(', ')}.`));
} else {
  const { version } = readInputs();
  report(
    editsFor(version).map(({ file, start, old, wanted }) => ({
      file,
      line: lineAt(textOf(file), start),
      message: `It does not name ${version}.`,
      change: `Change ${old} to ${wanted}.`,
    })),
  );
}
