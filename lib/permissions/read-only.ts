import { ownValue } from '@/lib/json';
import { coreOf } from './command-rules';
import type { ScriptPart } from './script';

interface Reader {
  /** Options that neither write, run a program, open another file nor go down into folders. */
  flags: RegExp;
  /** Those of them that take the next word. */
  valued?: RegExp;
  /** Its first operand is a pattern and not a file. */
  hasPattern?: true;
}

const ENDS: Reader = { flags: /^-(\d+|[nc]\+?\d+|[qv])$/, valued: /^-[nc]$/ };

// Git is missing on purpose: its settings can name programs to run, and its history holds files that are refused.
const READERS: Record<string, Reader> = {
  cat: { flags: /^-[AbEnsTv]+$/ },
  head: ENDS,
  tail: ENDS,
  wc: { flags: /^-[clmwL]+$/ },
  ls: { flags: /^-[1aAdFhlrSt]+$/ },
  sort: { flags: /^-[bfhnruV]+$/ },
  grep: { flags: /^-([cEFhHilLnoqsvwx]+|[ABCm]\d+)$/, valued: /^-[ABCm]$/, hasPattern: true },
};
const FILELESS = ['echo', 'pwd', 'true', 'false', ':'];

/** The paths that a part reads, where it is certain to do nothing else. */
export function pathsOnlyRead(part: ScriptPart): string[] | undefined {
  const words = coreOf(part);
  if (!words || words.some(({ kind }) => kind !== 'fixed')) return undefined;
  const [name = '', ...args] = words.map(({ value }) => value);
  if (FILELESS.includes(name)) return [];
  const reader = ownValue(READERS, name);
  if (!reader) return undefined;
  const operands: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    // Outside GNU, a word after the first operand is a file whatever it looks like.
    if (!arg.startsWith('-')) operands.push(arg);
    else if (operands.length > 0) return undefined;
    else if (reader.valued?.test(arg) && /^\+?\d+$/.test(args[index + 1] ?? '')) index++;
    else if (!reader.flags.test(arg)) return undefined;
  }
  return name === 'ls' && operands.length === 0 ? ['.'] : operands.slice(reader.hasPattern ? 1 : 0);
}
