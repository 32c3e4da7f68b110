import { Ban, Check, CircleDashed, Flag, Hand, LoaderCircle, type LucideIcon, X } from 'lucide-react';
import { type ReactNode, use } from 'react';
import { cn } from '@/components/ui/cn';
import { formatCount } from '@/components/ui/format';
import { scrollable } from '@/components/ui/scrollable';
import { TONE_TEXT, type Tone } from '@/components/ui/tone';
import { ValueTree } from '@/components/ui/value-tree';
import { DECLINE_TOOL, SUBMIT_TOOL, type ToolRecord } from '@/lib/conversation/record';
import { subjectOf } from '@/lib/conversation/view';
import { formatDuration } from '@/lib/duration';
import { describeAnswer } from '@/lib/review/pauses';
import { piecesOf } from '../log/ansi';
import { BOX_CLASS, Fold, Plain } from './fold';
import { Patch } from './patch';
import { DelegationsContext, SubagentLine } from './subagents';
import type { Call, CallStatus } from './transcript';

const STATUSES: Record<CallStatus, { icon: LucideIcon; tone: Tone; label: string; isQuiet?: true }> = {
  done: { icon: Check, tone: 'good', label: 'Done', isQuiet: true },
  final: { icon: Flag, tone: 'accent', label: 'Ends the conversation', isQuiet: true },
  failed: { icon: X, tone: 'bad', label: 'Failed' },
  refused: { icon: Ban, tone: 'warn', label: 'Refused' },
  running: { icon: LoaderCircle, tone: 'accent', label: 'Running' },
  asking: { icon: Hand, tone: 'warn', label: 'Waits for a person' },
  unanswered: { icon: CircleDashed, tone: 'neutral', label: 'No result' },
  stored: { icon: CircleDashed, tone: 'neutral', label: 'Loading' },
};

const REFUSERS = { rule: 'by a rule', path: 'for its path', hook: 'by a hook', person: 'by a person' };
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const PREVIEW_LINES = 3;

export function ToolCall({ call }: { call: Call }): ReactNode {
  const { tool, input, result, status, answer } = call;
  const { icon: Icon, tone, label, isQuiet } = STATUSES[status];
  const delegation = use(DelegationsContext).get(call.id);
  const heading = (
    <>
      <Icon className={cn('size-3.5 shrink-0', TONE_TEXT[tone], status === 'running' && 'animate-spin')} />
      <span className="max-w-1/2 shrink-0 truncate font-medium">{nameOf(tool)}</span>
      <span className="flex-1 truncate font-mono text-muted">
        {status !== 'final' && subjectOf(input).slice(0, 300)}
      </span>
      <span className={isQuiet ? 'sr-only' : TONE_TEXT[tone]}>
        {label} {result?.refusedBy && REFUSERS[result.refusedBy]}
      </span>
      {result && !result.refusedBy && <span className="text-faint tabular-nums">{figuresOf(result)}</span>}
    </>
  );
  const notes = [answer && `${describeAnswer(answer)}${answer.comment ? `: ${answer.comment}` : '.'}`, result?.stop];
  const always = [
    ...(delegation ? [<SubagentLine key="subagent" part={delegation.part} />] : []),
    ...(result?.diffs ?? []).map((diff) => <Patch key={diff.path} {...diff} />),
    ...notes.filter(Boolean).map((note) => (
      <p key={note} className="wrap-anywhere text-faint text-xs">
        {note}
      </p>
    )),
  ];
  const tail = result && (result.isError || result.refusedBy || tool === 'Bash') && lastLinesOf(result.text);
  const preview = (tail || always.length > 0) && (
    <>
      {tail && (
        <p className="wrap-anywhere line-clamp-4 whitespace-pre-wrap border-l-2 pl-2.5 font-mono text-faint text-xs">
          {tail}
        </p>
      )}
      {always}
    </>
  );
  if (delegation) {
    return (
      <Fold heading={heading} preview={preview} startsOpen={delegation.isChosen || status === 'asking'}>
        <section aria-label="Subagent" className="-mr-4 -ml-4 border-l-2 pt-1">
          {delegation.content}
        </section>
        {result?.isError && <Plain text={result.text} />}
        {always}
      </Fold>
    );
  }
  return (
    <Fold heading={heading} preview={preview} startsOpen={status === 'final'}>
      {Object.keys(input).length > 0 && (
        <div ref={scrollable} className={cn(BOX_CLASS, 'pl-1.5')}>
          <ValueTree value={input} />
        </div>
      )}
      {result?.text && <Plain text={withoutColours(result.text)} />}
      <Images media={result?.media} />
      {always}
    </Fold>
  );
}

export function Images({ media = [] }: Pick<ToolRecord, 'media'>): ReactNode {
  return media
    .filter(({ mediaType }) => IMAGE_TYPES.includes(mediaType))
    .map(({ mediaType, base64 }, index) => (
      <img
        key={index}
        alt="What the model saw"
        src={`data:${mediaType};base64,${base64}`}
        className="max-h-64 rounded-lg border"
      />
    ));
}

function nameOf(tool: string): string {
  if (tool === SUBMIT_TOOL) return 'Result';
  return tool === DECLINE_TOOL ? 'Declined the task' : tool.replace(/^mcp__(.+?)__/, '$1 · ');
}

function figuresOf({ text, isError, diffs, ms }: ToolRecord): string {
  const lines = isError || diffs ? 0 : text.trimEnd().split('\n').length;
  return [lines > 1 && formatCount(lines, 'line'), formatDuration(ms)].filter(Boolean).join(' · ');
}

function lastLinesOf(text: string): string {
  return withoutColours(text.trimEnd().split('\n').slice(-PREVIEW_LINES).join('\n').slice(-1_000)).trim();
}

function withoutColours(text: string): string {
  if (!text.includes('\u001b')) return text;
  const plain = (line: string): string =>
    piecesOf(line, '')
      .map((piece) => piece.text)
      .join('');
  return text.split('\n').map(plain).join('\n');
}
