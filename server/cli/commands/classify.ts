import { createReadStream } from 'node:fs';
import { hasErrors } from '@/lib/finding';
import { isJsonObject } from '@/lib/json';
import { LIMITS, MEGABYTE } from '@/lib/limits';
import { codeOf, messageOf, UserError } from '@/server/platform/errors';
import { ProjectLoader } from '@/server/project/project';
import { type Explanation, explain } from '@/server/services/healing/knowledge';
import { EXIT } from '../exit';
import { harmless, paint, printJson } from '../terminal';

/** Prints what the rules make of an error's text. `unknown` is an answer too, so it exits with 0. */
export async function classify(
  file: string | undefined,
  options: { project: string; json?: boolean; jsonl?: boolean },
): Promise<number> {
  if (file === undefined && process.stdin.isTTY) {
    throw new UserError('invalid', 'Name a file, or pipe the error in, as in: npm ci 2>&1 | routinely classify');
  }
  const { healingFiles, settings } = await new ProjectLoader(options.project).load({ routines: false });
  for (const { file: broken, findings } of healingFiles.files.filter(({ findings }) => hasErrors(findings))) {
    const { line, message } = findings.find(({ severity }) => severity === 'error') ?? {};
    console.error(harmless(`warning: ${broken}:${line}: ${message} "routinely lint" shows more.`));
  }
  const explainText = (text: string) => explain(healingFiles, settings.ignoreList, text);
  if (options.jsonl) return classifyLines(readText(file), explainText);

  let text = '';
  for await (const piece of readText(file)) text = withinLimit(text + piece);
  const explanation = await explainText(text);
  if (options.json) printJson(resultOf(explanation));
  else console.log(describe(explanation));
  return EXIT.succeeded;
}

/** A line that cannot be read still gets a result, so that the results pair off with the lines. */
async function classifyLines(
  pieces: AsyncIterable<string>,
  explainText: (text: string) => Promise<Explanation>,
): Promise<number> {
  let exitCode: number = EXIT.succeeded;
  let number = 0;
  for await (const line of linesOf(pieces)) {
    number++;
    if (line.trim() === '') continue;
    const text = textIn(line);
    const error =
      text === undefined ? `Line ${number} is not a JSON object with "text", such as {"text": "…"}.` : undefined;
    if (error) {
      console.error(`error: ${error}`);
      exitCode = EXIT.invalid;
    }
    console.log(JSON.stringify({ ...resultOf(await explainText(text ?? '')), error }));
  }
  return exitCode;
}

async function* linesOf(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let open = '';
  for await (const piece of pieces) {
    const lines = piece.split('\n');
    lines[0] = withinLimit(open + lines[0]);
    open = lines.pop() ?? '';
    yield* lines;
  }
  yield open;
}

function textIn(line: string): string | undefined {
  try {
    const value: unknown = JSON.parse(line.trim());
    return isJsonObject(value) && typeof value.text === 'string' ? value.text : undefined;
  } catch {
    return undefined;
  }
}

/** UTF-8, with U+FFFD for bytes that are not, or the UTF-16 that PowerShell redirects output as. */
async function* readText(file: string | undefined): AsyncGenerator<string> {
  const source =
    file === undefined || file === '-' ? process.stdin : createReadStream(file, { highWaterMark: MEGABYTE });
  let decoder: TextDecoder | undefined;
  try {
    for await (const bytes of source) {
      decoder ??= new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8');
      yield decoder.decode(bytes, { stream: true });
    }
  } catch (error) {
    const code = codeOf(error);
    if (code === 'ENOENT') throw new UserError('not-found', `There is no file ${file}. To classify text, pipe it in.`);
    throw new UserError(
      'invalid',
      `${file ?? 'The input'} cannot be read (${code ?? messageOf(error)}). Name a text file.`,
    );
  }
}

function withinLimit(text: string): string {
  if (text.length <= LIMITS.logBytes) return text;
  throw new UserError(
    'invalid',
    `The text passes the limit of ${LIMITS.logBytes / MEGABYTE} MB. Pipe in its end with tail.`,
  );
}

function resultOf({ errorType, confidence, rootCause, evidence, fixes, advice, fields, rule }: Explanation): object {
  const suggested_actions = [...new Set(fixes.map(({ action }) => action)), ...advice];
  return { error_type: errorType, confidence, root_cause: rootCause, evidence, suggested_actions, fields, rule };
}

function describe({ errorType, confidence, rootCause, evidence, fixes, advice, fields, rule }: Explanation): string {
  const style = paint(process.stdout);
  const notes = [`confidence ${confidence}`, rule ?? []].flat().join(', ');
  const sections = {
    Evidence: evidence,
    Fields: Object.entries(fields ?? {}).map(([name, value]) => `${name}: ${value}`),
    'A run would try': fixes.map(({ action, when }) => (when ? `${action}, when ${when}` : action)),
    Fixes: advice.map((item) => `- ${item}`),
  };
  return [
    `${style('bold', errorType)} ${style('dim', `(${harmless(notes)})`)}\n${harmless(rootCause)}`,
    ...Object.entries(sections)
      .filter(([, lines]) => lines.length > 0)
      .map(([title, lines]) => [style('bold', title), ...lines.map((line) => `  ${harmless(line)}`)].join('\n')),
  ].join('\n\n');
}
