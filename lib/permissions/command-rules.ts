import { baseName, findPrograms } from '@/lib/template/shell/arguments';
import { matchesCommand } from './rules';
import type { ScriptPart, ScriptWord } from './script';

// A rule that grants is read narrowly, and one that forbids is read widely.

/** Wrappers that change nothing about what a command may do, with the options that keep it so. */
const HARMLESS_WRAPPER =
  /^(timeout( -[ks] \w+)* [\d.]+[smhd]?|time( -p)?|nice( -n \d+)?|nohup|stdbuf( -[ioe] ?\w+)+|xargs)$/;
const HARMLESS_ASSIGNMENT =
  /^(CI|NODE_ENV|NO_COLOR|FORCE_COLOR|LANG|LC_ALL|TZ|TERM|RUST_BACKTRACE|PYTHONUNBUFFERED)=[\w.-]*$/;
const GIT_OPTION_WITH_VALUE = /^(-[Cc]|--git-dir|--work-tree|--namespace)$/;

const valuesOf = (words: ScriptWord[]): string[] => words.map(({ value }) => value);
const asWritten = (words: ScriptWord[]): string =>
  words
    .map(({ text }) => text)
    .join(' ')
    .trimEnd();

/** Without needless quotes. Those around a space stay, so that one word cannot pass for two. */
function unquoted(words: ScriptWord[]): string {
  return words.map(({ text, value, kind }) => (kind === 'fixed' && /^\S+$/.test(value) ? value : text)).join(' ');
}

/** The words of a part without its harmless wrappers, unless it sets a variable that could change the program. */
export function coreOf({ assignments, words }: ScriptPart): ScriptWord[] | undefined {
  if (!assignments.every((text) => HARMLESS_ASSIGNMENT.test(text))) return undefined;
  let from = 0;
  for (const start of findPrograms(valuesOf(words)).slice(1)) {
    if (!HARMLESS_WRAPPER.test(asWritten(words.slice(from, start)))) break;
    from = start;
  }
  return words.slice(from);
}

export function grants(specifier: string, part: ScriptPart): boolean {
  const core = coreOf(part);
  const spellings = core ? [part.text, unquoted(core), asWritten(core)] : [part.text];
  // What xargs adds is unknown, so only a rule that takes any arguments covers it.
  if (part.words.at(-1)?.text === '' && !specifier.endsWith('*')) return false;
  return spellings.some((spelling) => matchesCommand(specifier, spelling));
}

/** The part from each program in it on, with that program's folder and Git's own options left out. */
function readingsOf({ words }: ScriptPart): ScriptWord[][] {
  return findPrograms(valuesOf(words)).flatMap((start) => {
    const program = words[start];
    if (!program) return [];
    const name = baseName(program.value);
    let rest = start + 1;
    while (name === 'git' && words[rest]?.value.startsWith('-'))
      rest += GIT_OPTION_WITH_VALUE.test(words[rest]?.value ?? '') ? 2 : 1;
    return [words.slice(start), [{ ...program, text: name, value: name }, ...words.slice(rest)]];
  });
}

/** `perhaps` when it depends on a value that is known only once the command runs, as in `git $verb`. */
export function forbids(specifier: string, part: ScriptPart): 'yes' | 'perhaps' | 'no' {
  const readings = readingsOf(part);
  const spellings = [part.text, ...readings.flatMap((words) => [valuesOf(words).join(' '), asWritten(words)])];
  if (spellings.some((spelling) => matchesCommand(specifier, spelling))) return 'yes';
  const [head = ''] = specifier.replace(/:\*$/, '').split('*');
  const couldBecome = (words: ScriptWord[]): boolean => {
    const unknown = words.findIndex(({ kind }) => kind === 'computed');
    return unknown > 0 && head.startsWith(`${valuesOf(words.slice(0, unknown)).join(' ')} `);
  };
  return readings.some(couldBecome) ? 'perhaps' : 'no';
}
