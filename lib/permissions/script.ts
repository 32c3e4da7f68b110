import { type Command, type CommandArgument, forEachChild, parse, type Redirect, type SyntaxNode } from 'unbash';
import { baseName, findPrograms, judgeCommand } from '@/lib/template/shell/arguments';
import { formatNumber } from '@/lib/words';

export interface ScriptWord {
  /** As written. */
  text: string;
  /** Without its quotes. */
  value: string;
  /** What the program gets is `value` itself, the files that match it, or something known only when it runs. */
  kind: 'fixed' | 'glob' | 'computed';
}

/** One simple command. */
export interface ScriptPart {
  text: string;
  assignments: string[];
  words: ScriptWord[];
}

/** All that a Bash script would do, as far as its text tells. */
export interface Script {
  parts: ScriptPart[];
  redirects: { kind: 'read' | 'write'; target: ScriptWord }[];
  /** Why it cannot be read at all. */
  fault?: string;
  /** A piece that runs commands which the text does not show, as `$tool` and `… | sh` do. */
  hidden?: string;
  /** A piece that could be made to, as arithmetic on a variable can. */
  doubtful?: string;
}

const MAX_LENGTH = 100_000;
const MAX_DEPTH = 80;
const MAX_NESTING = 8;
const MAX_PROGRAMS = 32;
const FIND_ACTIONS = ['-exec', '-execdir', '-ok', '-okdir'];
const FROM_INPUT: ScriptWord = { text: '', value: '', kind: 'computed' };

export function readScript(source: string): Script {
  const script: Script = { parts: [], redirects: [] };
  if (source.length > MAX_LENGTH) return { ...script, fault: `it is over ${formatNumber(MAX_LENGTH)} characters long` };
  try {
    new ScriptReader(script, 0).visit(parse(source));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    script.fault = 'it is nested too deeply';
  }
  return script;
}

/** The shell's own variables are in capitals, and so are those that programs heed, but for these. */
const isOwnVariable = (name: string): boolean => /^[a-z][a-z\d_]*$/.test(name) && !/_proxy$|^npm_/.test(name);

function kindOf(node: SyntaxNode): ScriptWord['kind'] {
  if (['Literal', 'SingleQuoted', 'AnsiCQuoted'].includes(node.type)) return 'fixed';
  if (node.type !== 'Word' && node.type !== 'DoubleQuoted' && node.type !== 'Glob') return 'computed';
  const kinds = (node.parts ?? []).map(kindOf);
  if (kinds.includes('computed')) return 'computed';
  return node.type === 'Glob' || kinds.includes('glob') ? 'glob' : 'fixed';
}

function wordOf(node: CommandArgument): ScriptWord {
  if (node.type !== 'Word') return { text: node.text, value: node.text, kind: 'computed' };
  const { text, value } = node;
  // A reference stands for a secret's value, and Bash cuts a word at a NUL.
  const isReplaced = text.startsWith('~') || value.includes('«secret:') || value.includes('\0');
  return { text, value, kind: isReplaced ? 'computed' : kindOf(node) };
}

class ScriptReader {
  constructor(
    private readonly script: Script,
    private readonly depth: number,
  ) {}

  visit(node: SyntaxNode, level = 0): void {
    // The parser reads nested text once for each level above it.
    if (level > MAX_DEPTH) throw new RangeError('Too many levels');
    const { script } = this;
    if (node.type === 'Script') script.fault ??= node.errors?.[0]?.message;
    else if (node.type === 'Command') this.readCommand(node);
    else if (node.type === 'Redirect') this.readRedirect(node);
    else if ('script' in node && !node.script) script.fault ??= 'it is nested too deeply';
    else script.doubtful ??= doubtAbout(node);
    forEachChild(node, (child) => this.visit(child, level + 1));
  }

  private readRedirect({ operator, target }: Redirect): void {
    if (!target || (operator.endsWith('&') && /^(\d+-?|-)$/.test(target.value))) return;
    const isRead = operator === '<' || operator === '<&';
    this.script.redirects.push({ kind: isRead ? 'read' : 'write', target: wordOf(target) });
  }

  private readCommand({ name, args, prefix }: Command): void {
    const assigned = prefix.filter((node) => node.type === 'Assignment');
    if (!name && assigned.every((node) => isOwnVariable(node.name))) return;
    this.readWords(
      assigned.map(({ text }) => text),
      (name ? [name, ...args] : []).map(wordOf),
    );
  }

  private readWords(assignments: string[], words: ScriptWord[]): void {
    const { script } = this;
    const text = [...assignments, ...words.map((word) => word.text)].join(' ');
    const values = words.map(({ value }) => value);
    const starts = findPrograms(values);
    if (starts.length > MAX_PROGRAMS) throw new RangeError('Too many wrappers');
    const names = starts.map((start) => baseName(values[start]));
    const isPlainShell =
      assignments.length === 0 && words.length === 3 && /^(ba)?sh -c$/.test(`${values[0]} ${values[1]}`);
    if (!isPlainShell)
      script.parts.push({ text, assignments, words: names.includes('xargs') ? [...words, FROM_INPUT] : words });
    // What ssh runs, it runs on another machine.
    if (names.at(-1) === 'ssh') return;

    const { hazards, runsInput } = judgeCommand(values, () => false);
    const code = words.filter((_, index) => hazards[index] === 'code');
    const isUnknown = (word: ScriptWord | undefined): boolean => word !== undefined && word.kind !== 'fixed';
    const splitsText =
      names.includes('env') && values.slice(0, starts.at(-1)).some((value) => /^(-\w*S|--split)/.test(value));
    if (runsInput || splitsText || code.some(isUnknown) || starts.some((start) => isUnknown(words[start])))
      script.hidden ??= text;
    if (isPlainShell && code.length === 0) script.hidden ??= text;
    if (code.length > 0 && !code.some(isUnknown)) {
      const source = (names.at(-1) === 'trap' ? code.slice(0, 1) : code).map(({ value }) => value).join(' ');
      this.nested()?.visit(parse(source));
    }
    if (names.at(-1) === 'find') this.readFindActions(words);
  }

  private readFindActions(words: ScriptWord[]): void {
    let action: ScriptWord[] | undefined;
    for (const word of words) {
      if (!action) action = FIND_ACTIONS.includes(word.value) ? [] : undefined;
      else if (word.value === ';' || (word.value === '+' && action.at(-1)?.value === '{}')) {
        this.nested()?.readWords([], action);
        action = undefined;
      } else action.push(word.value.includes('{}') ? { ...word, kind: 'computed' } : word);
    }
  }

  private nested(): ScriptReader | undefined {
    if (this.depth < MAX_NESTING) return new ScriptReader(this.script, this.depth + 1);
    this.script.fault ??= 'it is nested too deeply';
    return undefined;
  }
}

/** Bash evaluates a variable's text in these places, or they change what a later command's name means. */
function doubtAbout(node: SyntaxNode): string | undefined {
  switch (node.type) {
    case 'ArithmeticWord':
      return /^\d+$/.test(node.value) ? undefined : `arithmetic on ${node.value}`;
    case 'ArithmeticCommandExpansion':
      return `arithmetic on ${node.text}`;
    case 'ParameterExpansion':
      return /^\$\{#?\w+((:?[-+]|[#%/]).*)?\}$/s.test(node.text) ? undefined : node.text;
    case 'Assignment':
      return node.index || node.value.type === 'ArrayValue' ? node.text : undefined;
    case 'TestBinary':
    case 'TestUnary':
      return /^-(eq|ne|lt|le|gt|ge|v|R)$/.test(node.operator) ? `[[ ${node.operator} ]]` : undefined;
    case 'For':
    case 'Select':
      return isOwnVariable(node.name.value) ? undefined : `a loop over ${node.name.text}`;
    case 'FileDescriptorVariable':
      return `{${node.name}}`;
    case 'Function':
    case 'Coproc':
      return `the ${node.type.toLowerCase()} ${node.name?.text ?? ''}`.trim();
    default:
      return undefined;
  }
}
