// Finds what stands in the way of a release and needs a person's judgement.
import { spawnSync } from 'node:child_process';
import { changelogHeadings, lineAt, readInputs, report, textOf } from './common.mjs';

const TEST_FILES = ['*.test.*', '*.spec.*', '*__tests__/*', 'test/*', 'tests/*'];

function git(...args) {
  const { status, stdout, stderr, error } = spawnSync('git', args, { encoding: 'utf8', maxBuffer: 2 ** 26 });
  // git grep exits with 1 where nothing matches.
  if (status === 0 || status === 1) return stdout;
  console.error(error?.message ?? stderr.trim());
  process.exit(2);
}

function grep(pattern, paths, finding) {
  const matches = git('grep', '-InzE', pattern, '--', ...paths).matchAll(/([^\0]+)\0(\d+)\0[^\n]*\n/g);
  return [...matches].map(([, file, line]) => ({ file, line: Number(line), ...finding }));
}

function manifestFindings(version) {
  const text = textOf('package.json');
  const at = (needle) => ({ file: 'package.json', line: lineAt(text, text.indexOf(needle)) });
  let manifest;
  try {
    manifest = JSON.parse(text.trimStart());
  } catch (error) {
    const line = lineAt(text, Number(/position (\d+)/.exec(error.message)?.[1] ?? 0));
    return [{ ...at(''), line, message: 'It is missing, or is not JSON.', change: 'Mend it, or run "npm init".' }];
  }
  const findings = Object.entries({ ...manifest.dependencies, ...manifest.optionalDependencies })
    .filter(([, range]) => /^(file|link):/.test(range))
    .map(([name, range]) => ({
      ...at(JSON.stringify(range)),
      message: `"${name}" comes from a folder that users do not have.`,
      change: 'Depend on a published version.',
    }));
  const place = at('"version"');
  if (typeof manifest.version !== 'string') {
    findings.push({ ...place, message: 'It has no version.', change: `Add "version": "${version}".` });
  }
  if (git('tag', '--list', `v${version}`) !== '') {
    findings.push({ ...place, message: `The tag v${version} exists.`, change: 'Release a later version.' });
  } else if (isLater(String(manifest.version), version)) {
    const message = `The package is at ${manifest.version}, which is later than ${version}.`;
    findings.push({ ...place, message, change: `Release ${manifest.version} or a later version.` });
  }
  return findings;
}

function isLater(one, other) {
  const [a, b] = [one, other].map((version) => version.split(/[.-]/, 3).map(Number));
  const first = a.findIndex((part, index) => part !== b[index]);
  return first >= 0 && a[first] > b[first];
}

function changelogFindings(version) {
  const { text, released, unreleased, notesUnder } = changelogHeadings(version);
  const heading = released ?? unreleased;
  if (text === '' || (heading && notesUnder(heading) !== '')) return [];
  const change = `Write them under the heading "${heading?.[0] ?? `## ${version}`}".`;
  const line = lineAt(text, heading?.index ?? 0);
  return [{ file: 'CHANGELOG.md', line, message: `There are no notes for ${version}.`, change }];
}

const { version } = readInputs();
report([
  ...manifestFindings(version),
  ...changelogFindings(version),
  ...grep('^<{7} ', [], { message: 'A conflict marker is left.', change: 'Finish the merge, and remove the markers.' }),
  ...grep('^[[:space:]]*(describe|it|test)\\.only[(.]', TEST_FILES, {
    message: 'This keeps the other tests from running.',
    change: 'Remove ".only".',
  }),
]);
