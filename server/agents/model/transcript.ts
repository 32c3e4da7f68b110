import { clip } from '@/lib/words';
import { sizeOf } from './blocks';
import { howToRead } from './long-results';

type CallEntry = {
  kind: 'call';
  id: string;
  turn: number;
  tool: string;
  input: string;
  result: string;
  isError: boolean;
};
export type Entry = { kind: 'said' | 'told' | 'summary'; text: string } | CallEntry;

const TAGS = { said: 'you_said', told: 'you_were_told', summary: 'summary' };
/** A result this short is no longer than the notice that would replace it. */
const SHORT = 200;

/** What happened, as text. The newest calls are whole as far as `budget` tokens go, and older results are cleared. */
export function transcriptOf(entries: Entry[], budget: number): string[] {
  let left = budget;
  const lines = entries.toReversed().map((entry) => {
    if (entry.kind !== 'call') return `<${TAGS[entry.kind]}>\n${entry.text}\n</${TAGS[entry.kind]}>`;
    const size = sizeOf(entry.input) + sizeOf(entry.result);
    // One result that could never fit must not push out those before it.
    if (size <= budget) left -= size;
    return lineOf(size <= budget && left >= 0 ? entry : cleared(entry));
  });
  return lines.reverse();
}

/** The last of `lines` that fit in `budget` tokens. The summary at their head, if there is one, always stays. */
export function lastOf(lines: string[], budget: number): string[] {
  const head = lines.slice(0, lines[0]?.startsWith(`<${TAGS.summary}>`) ? 1 : 0);
  let left = budget - sizeOf(head);
  const cut = lines.findLastIndex((line, index) => {
    left -= sizeOf(line);
    return left < 0 && index >= head.length;
  });
  return cut < 0 ? lines : [...head, '[Earlier steps are left out.]', ...lines.slice(cut + 1)];
}

function cleared(call: CallEntry): CallEntry {
  const { id, input, result } = call;
  return {
    ...call,
    input: clip(input, SHORT),
    result: result.length > SHORT ? `[${result.length} characters were cleared. ${howToRead(id, 0)}]` : result,
  };
}

function lineOf({ tool, input, result, isError }: CallEntry): string {
  const tag = isError ? 'error' : 'result';
  // A result is untrusted, and must not close its tag and go on as if it were the user.
  const quoted = result.replace(/<\/(?=result>|error>|earlier_work>)/gi, '<\\/');
  return `<you_called tool=${JSON.stringify(tool)}>${input}</you_called>\n<${tag}>\n${quoted}\n</${tag}>`;
}
