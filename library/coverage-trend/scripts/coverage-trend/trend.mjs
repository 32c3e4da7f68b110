// Adds a coverage report to the history, and judges it against the last one there.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { drawChart } from './chart.mjs';
import { BadReport, readCoverage } from './read.mjs';

const MOST_POINTS = 100;
const MOST_FINDINGS = 20;
const MOST_RANGES = 8;

const rounded = (number) => Math.round(number * 100) / 100;
const missedIn = ({ lines }) => lines.total - lines.covered;
const plain = (text) => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|&]/g, '\\$&');

function percentOf(files, key) {
  const sum = (part) => files.reduce((total, file) => total + file[key][part], 0);
  return sum('total') === 0 ? null : rounded((100 * sum('covered')) / sum('total'));
}

function rangesOf(numbers) {
  const ranges = [];
  for (const number of numbers) {
    if (ranges.at(-1)?.[1] === number - 1) ranges.at(-1)[1] = number;
    else ranges.push([number, number]);
  }
  const shown = ranges.slice(0, MOST_RANGES).map(([from, to]) => (from === to ? from : `${from}-${to}`));
  return shown.join(', ') + (ranges.length > MOST_RANGES ? ' and more' : '');
}

/** The files with more uncovered lines than `before` has for them, worst first. */
function findingsFor(files, before) {
  return files
    .map((file) => ({ file, more: missedIn(file) - (before.get(file.name) ?? 0) }))
    .filter(({ more }) => more > 0)
    .sort((a, b) => b.more - a.more)
    .slice(0, MOST_FINDINGS)
    .map(({ file, more }) => ({
      file: file.name,
      line: file.missed[0] ?? null,
      message: `${missedIn(file)} of ${file.lines.total} lines are not covered${before.has(file.name) ? `, ${more} more than before` : ''}.`,
      change:
        file.missed.length > 0
          ? `Test lines ${rangesOf(file.missed)}.`
          : 'Add tests. An lcov file would name the lines.',
    }));
}

function judge(files, history, { lines, change }, { report, minimum, max_drop }) {
  const hasDropped = change !== null && -change > max_drop;
  if (!hasDropped && lines >= minimum) return [];
  const findings = findingsFor(files, new Map(hasDropped ? history.missed : []));
  if (findings.length > 0) return findings;
  const message = `Coverage fell by ${-change} points, because covered code is gone from the report.`;
  return [{ file: report, line: null, message, change: `If that is meant, run once with max_drop=${-change}.` }];
}

function summaryOf({ lines, branches }, change, findings) {
  const trend =
    change === null
      ? 'This is the first run.'
      : `That is ${change < 0 ? '' : '+'}${change} points since the last run that passed.`;
  const rows = findings.map(
    (one) => `| ${plain(one.file)}${one.line ? `:${one.line}` : ''} | ${one.message} | ${one.change} |`,
  );
  return [
    '# Test coverage\n',
    `**${lines}%** of lines are covered. ${trend}${branches === null ? '' : ` Of branches, ${branches}% are.`}`,
    ...(rows.length > 0 ? ['\n| Where | Finding | Change |\n|---|---|---|', ...rows] : []),
    '',
  ].join('\n');
}

function main(inputs) {
  const files = readCoverage(inputs.report);
  const history = inputs.history ?? { points: [], missed: [] };
  const commit = spawnSync('git', ['rev-parse', '--short', 'HEAD'], { encoding: 'utf8' }).stdout?.trim();
  const point = {
    label: inputs.label ?? commit ?? '',
    date: inputs.at.slice(0, 10),
    lines: percentOf(files, 'lines'),
    branches: percentOf(files, 'branches'),
  };
  const { lines } = point;
  const change = history.points.length > 0 ? rounded(lines - history.points.at(-1).lines) : null;
  const findings = judge(files, history, { lines, change }, inputs);
  const points = [...history.points, point].slice(-MOST_POINTS);
  return {
    ...{ lines, change, findings, chart: drawChart(points), summary: summaryOf(point, change, findings) },
    history: { points, missed: files.map((file) => [file.name, missedIn(file)]) },
  };
}

try {
  console.log(JSON.stringify(main(JSON.parse(readFileSync(0, 'utf8')))));
} catch (error) {
  if (!(error instanceof BadReport)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
