/** A place where bash, or a program that it starts, would run text rather than read it. */
export type Hazard = 'command' | 'code' | 'arithmetic' | 'name';

const SHELLS = new Set(['sh', 'bash', 'dash', 'zsh', 'ksh', 'ash', 'su']);

/** Commands that run their arguments as a command, with those of their options that take a value. */
const WRAPPERS = new Map<string, RegExp | undefined>([
  ['sudo', /^-[ugCDhpRTU]$/],
  ['doas', /^-[uC]$/],
  ['env', /^(-[uC]|--unset|--chdir)$/],
  ['timeout', /^(-[ks]|--kill-after|--signal)$/],
  ['time', /^(-[fo]|--format|--output)$/],
  ['nice', /^(-n|--adjustment)$/],
  ['stdbuf', /^-[ioe]$/],
  ['xargs', /^-[adEILnPs]$/],
  ['exec', /^-a$/],
  ['command', undefined],
  ['builtin', undefined],
  ['nohup', undefined],
  ['setsid', undefined],
]);

const DECLARERS = ['declare', 'typeset', 'local', 'export', 'readonly'];

export interface CommandUse {
  /** For each word, the command's name included. */
  hazards: (Hazard | undefined)[];
  /** It runs its standard input as a script. */
  runsInput: boolean;
  /** It writes out what it is given. */
  echoes: boolean;
  /** The index from which its words are text to print or test, where the command is known to treat them so. */
  textFrom?: number;
}

export const baseName = (word = ''): string => word.slice(word.lastIndexOf('/') + 1);

function skipOptions(words: string[], from: number, takesValue: RegExp | undefined): number {
  let index = from;
  while (/^(-|\w+=)/.test(words[index] ?? '')) index += takesValue?.test(words[index] ?? '') ? 2 : 1;
  return index;
}

/** Where each program is named: `sudo`, `env` and the like, and last the one that does the work. */
export function findPrograms(words: string[]): number[] {
  let index = 0;
  const found = [index];
  for (let name = baseName(words[0]); WRAPPERS.has(name); name = baseName(words[index])) {
    if (name === 'command' && /^-[vV]$/.test(words[index + 1] ?? '')) break;
    index = skipOptions(words, index + 1, WRAPPERS.get(name)) + (name === 'timeout' ? 1 : 0);
    found.push(index);
  }
  return found;
}

function findText(words: string[], program: number): number | undefined {
  const name = words[program] ?? '';
  if (['echo', 'test', '['].includes(name)) return program + 1;
  // Up to its format, printf takes anything with a dash for an option.
  return name === 'printf' ? program + (words[program + 1] === '-v' ? 4 : 2) : undefined;
}

/** Judges a simple command by its words, with their quotes removed. */
export function judgeCommand(words: string[], isData: (text: string) => boolean): CommandUse {
  const program = findPrograms(words).at(-1) ?? 0;
  const name = baseName(words[program]);
  const hazards = words.map((_, index): Hazard | undefined => (index === program ? 'command' : undefined));
  const mark = (hazard: Hazard, applies: (word: string, index: number) => boolean = () => true): void => {
    for (const [index, word] of words.entries()) if (index > program && applies(word, index)) hazards[index] = hazard;
  };
  let runsInput =
    SHELLS.has(name) && (words.includes('-s') || skipOptions(words, program + 1, /^-\w*o$/) >= words.length);

  if (['eval', 'trap', 'alias', 'watch'].includes(name)) mark('code');
  if (name === 'source' || name === '.') mark('command', (_, index) => index === program + 1);
  if (name === 'let') mark('arithmetic');
  if (name === 'unset') mark('name');
  if (name === 'read') mark('name', (_, index) => !/^-\w*[dinNptu]$/.test(words[index - 1] ?? ''));
  if (['printf', 'test', '['].includes(name)) mark('name', (_, index) => words[index - 1] === '-v');
  if (DECLARERS.includes(name)) {
    if (words.some((word) => /^-\w*i/.test(word))) mark('arithmetic');
    if (words.some((word) => /^-\w*[aAn]/.test(word))) mark('name', (word) => !/^\w+\+?=\(.*\)$/s.test(word));
    mark('name', (word) => isData(word.split('=')[0] ?? ''));
  }
  if (name === 'ssh') {
    const destination = skipOptions(words, program + 1, /^-[BbcDEeFIiJLlmOopQRSWw]$/);
    mark(
      'code',
      (_, index) => index !== destination && !/^-[ipl]$/.test(index < destination ? (words[index - 1] ?? '') : ''),
    );
    runsInput =
      destination === words.length - 1 ||
      words.slice(destination + 1).some((word) => SHELLS.has(word.split(' ')[0] ?? ''));
  }
  // A shell can stand anywhere, as in `docker exec app sh -c …` and `find -exec sh -c …`.
  const shell = words.findIndex((word) => SHELLS.has(baseName(word)));
  if (shell >= 0) {
    const flag = words.findIndex((word, index) => index > shell && /^-[a-zA-Z]*c[a-zA-Z]*$/.test(word));
    const isOwnFlag = baseName(words[shell]) === 'su' || flag < skipOptions(words, shell + 1, /^-\w*o$/);
    const script = words.findIndex((word, index) => index > flag && !word.startsWith('-'));
    if (flag >= 0 && isOwnFlag && script >= 0) hazards[script] = 'code';
  }
  return { hazards, runsInput, echoes: ['echo', 'printf', 'cat'].includes(name), textFrom: findText(words, program) };
}
