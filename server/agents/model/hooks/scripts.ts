import { resolve } from 'node:path';
import type { Hook } from '@/lib/hooks/hook';
import { readScript } from '@/lib/permissions/script';
import { baseName, findPrograms } from '@/lib/template/shell/arguments';
import { statsOf } from '@/server/platform/real-path';
import type { Folders } from '../guard/protected';

const INTERPRETER = /^((ba|da|z)?sh|source|\.|python[\d.]*|node|tsx|ts-node|deno|bun|uv|ruby|perl|php|pwsh|g?awk)$/;
const SCRIPT_NAME = /\.(sh|bash|py|[cm]?[jt]s|rb|pl|php|ps1|awk)$/;

export function withProjectDir(text: string, projectDir: string): string {
  return text.replace(/\$\{CLAUDE_PROJECT_DIR(:-[^}]*)?\}|\$CLAUDE_PROJECT_DIR\b/g, () => projectDir);
}

/** The files that a hook runs, which an agent must not change. Those that it merely works on are not among them. */
export function scriptsOf({ command, args }: Hook, { work, project, home }: Folders): string[] {
  const written = args
    ? [[command, ...args]]
    : readScript(command).parts.map(({ words }) => words.map(({ value }) => value));
  const expand = (word: string): string =>
    withProjectDir(word, project)
      .replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, () => home)
      .replace(/^(\$PWD|\$\{PWD\}|\$\(pwd\)|\$\(git rev-parse --show-toplevel\))(?=\/)/, () => work);
  let folder = work;
  return written.flatMap((given) => {
    const words = given.map(expand);
    if (words[0] === 'cd') folder = resolve(folder, words[1] ?? home);
    const start = findPrograms(words).at(-1) ?? 0;
    const isScript = (word: string): boolean =>
      SCRIPT_NAME.test(word) || statsOf(resolve(folder, word))?.isFile() === true;
    const interpreter = words.findIndex(
      (word, index) => index >= start && INTERPRETER.test(baseName(word)) && (word !== '.' || index === start),
    );
    const operands = interpreter < 0 ? [] : words.slice(interpreter + 1);
    const script = operands.includes('-m') ? undefined : operands.find(isScript);
    const program = words[start]?.includes('/') ? words[start] : undefined;
    return [program, script].flatMap((word) => (word === undefined || /[$`*]/.test(word) ? [] : resolve(folder, word)));
  });
}
