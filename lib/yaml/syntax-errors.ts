import type { ErrorCode, YAMLError } from 'yaml';
import { LIMITS } from '@/lib/limits';
import { unmask } from './mask';

export const TOO_DEEP = `This is nested deeper than the limit of ${LIMITS.depth} levels.`;

const ADVICE: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'YAML cannot be indented with tabs. Use spaces.',
  MULTIPLE_DOCS: 'A second YAML document starts here. Keep one in each file.',
  BLOCK_AS_IMPLICIT_KEY:
    'YAML reads a second key here. If ": " is part of the value, put the value in quotes; otherwise check the indentation of the next line.',
  BAD_SCALAR_START: 'A YAML value cannot start with this character. Put the value in quotes.',
  RESOURCE_EXHAUSTION: TOO_DEEP,
};

export function explainYamlError({ code, message, pos: [start] }: YAMLError, text: string): string {
  // Text that was copied from a page or a chat.
  const line = text.slice(text.lastIndexOf('\n', start) + 1).split('\n', 1)[0] ?? '';
  if (text.startsWith('```')) return 'This file starts with a Markdown code fence. Remove the lines of backticks.';
  if (/(^ *|[:-])[\u00a0\u3000]/.test(line))
    return 'This line has a no-break or wide space. Type a plain space in its place.';
  if (/^[\s-]*[\w-]+\uff1a/.test(line)) return 'This key ends in a wide colon. Type ":" and a space in its place.';
  if (/^[^#]*: +\*(?:\/\d+)? +[\d*]/.test(line))
    return 'YAML reads the "*" that starts this as an alias. If it is cron text, put it in quotes.';
  const lastLine = text.slice(0, start).trimEnd().split('\n').at(-1) ?? '';
  if (message.includes('Flow map') && lastLine.lastIndexOf('{{') > lastLine.lastIndexOf('}}'))
    return 'The template before this is not closed. End it with "}}" on the line where it starts.';
  const reason = unmask(message).slice(0, 200);
  if (code === 'BAD_DQ_ESCAPE') return `${reason}. In double quotes write a backslash twice, or use single quotes.`;
  if (/^Implicit (map )?keys need/.test(reason)) {
    return 'YAML expects "key: value" here. Check for a missing colon, a missing space after it, or wrong indentation.';
  }
  if (reason.startsWith('Unexpected scalar at node end')) {
    return 'The value goes on after its closing quote or bracket. Put all of it in quotes, or write it as a block with |.';
  }
  return ADVICE[code] ?? `This is not valid YAML: ${reason}.`;
}
