import { describeProblem, type TestFileResult, type TestResult, tallyOf } from './result';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\r': '&#13;' };
/** XML has no way to write these. */
const UNWRITABLE = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function escaped(text: string): string {
  return text.replace(UNWRITABLE, '\ufffd').replace(/[&<>"\r]/g, (character) => ENTITIES[character] ?? character);
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escaped(String(value)).replaceAll('\n', '&#10;')}"`)
    .join('');
}

function secondsOf(tests: TestResult[]): string {
  return (tests.reduce((sum, test) => sum + test.duration_ms, 0) / 1000).toFixed(3);
}

function counts(name: string, tests: TestResult[]): string {
  return attributes({ name, tests: tests.length, failures: tallyOf(tests).failed, errors: 0, time: secondsOf(tests) });
}

function testCase(file: string, test: TestResult): string[] {
  const { name, line, problems, warnings } = test;
  const told = (some: TestResult['problems']) => escaped(some.map((each) => describeProblem(file, each)).join('\n\n'));
  const [first] = problems;
  return [
    `    <testcase${attributes({ name, classname: file, file, line, time: secondsOf([test]) })}>`,
    ...(first
      ? [`      <failure${attributes({ message: first.message, type: first.code })}>${told(problems)}</failure>`]
      : []),
    ...(warnings.length > 0 ? [`      <system-out>${told(warnings)}</system-out>`] : []),
    '    </testcase>',
  ];
}

/** The JUnit XML that CI services read: a suite for each file. */
export function junitOf(files: TestFileResult[]): string {
  const suites = files.flatMap(({ file, tests }) => [
    `  <testsuite${counts(file, tests)}>`,
    ...tests.flatMap((test) => testCase(file, test)),
    '  </testsuite>',
  ]);
  const all = files.flatMap(({ tests }) => tests);
  const head = ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites${counts('routinely', all)}>`];
  return [...head, ...suites, '</testsuites>', ''].join('\n');
}
