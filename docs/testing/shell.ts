import { parse } from 'unbash';
import { createProgram } from '@/server/cli/program';

const isArgument = ({ type }) => type === 'Word' || type === 'Assignment';
const wordOf = (node) => (node.type === 'Word' ? node.value : node.text);

/** The words of each simple command in a script, wherever it stands, without `npx` before them. */
export function commandsIn(script) {
  const commands = [];
  JSON.stringify(parse(script), (_, node) => {
    if (node?.type === 'Command' && node.name)
      commands.push([node.name, ...node.suffix.filter(isArgument)].map(wordOf));
    return node;
  });
  return commands.map((words) => (words[0] === 'npx' ? words.slice(1) : words));
}

/** Each command that has no commands below it, by its words. */
export function leafCommands(parent = createProgram(), words = []) {
  if (parent.commands.length === 0) return [[words.join(' '), parent]];
  return parent.commands.flatMap((command) => leafCommands(command, [...words, command.name()]));
}

const PARSED = Symbol('parsed');

/** What the real parser says against these arguments, if anything. The command does not run. */
export function usageError(args) {
  const program = createProgram().hook('preAction', () => {
    throw PARSED;
  });
  const silence = (command) => command.configureOutput({ writeOut() {}, writeErr() {} }).commands.forEach(silence);
  silence(program);
  try {
    program.parse(args, { from: 'user' });
  } catch (error) {
    if (error !== PARSED && error.exitCode !== 0) return error;
  }
}
