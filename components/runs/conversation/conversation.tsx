import { Paperclip, ScrollText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { formatCount } from '@/components/ui/format';
import type { Opening } from '@/lib/conversation/record';
import { isJsonObject, textOf } from '@/lib/json';
import { Fold, Plain } from './fold';
import { Missing } from './stored-values';
import { Images } from './tool-call';
import type { Part } from './transcript';
import { Heading, ICON_CLASS, TurnBlock } from './turn';

const TURNS_AT_FIRST = 40;
const MORE_TURNS = 250;

/** One conversation: a step's own, a repair's or any other. A long one opens on its last turns. */
export function Conversation({ part, chosen }: { part: Part; chosen: string | undefined }): ReactNode {
  const { opening, turns, missing } = part;
  const [from, setFrom] = useState(() => Math.max(0, turns.length - TURNS_AT_FIRST));
  const chosenIndex = turns.findIndex(({ id }) => id === chosen);
  if (chosenIndex !== -1 && chosenIndex < from) setFrom(chosenIndex);
  return (
    <>
      <div className="space-y-1 px-4 pb-1.5">
        {opening && <Task opening={opening} />}
        {missing.length > 0 && <Missing hashes={missing} />}
        {from > 0 && (
          <Button className="mt-2 w-full" onClick={() => setFrom(Math.max(0, from - MORE_TURNS))}>
            Show {formatCount(Math.min(from, MORE_TURNS), 'earlier turn')}
            {from > MORE_TURNS && ` of ${from}`}
          </Button>
        )}
      </div>
      {turns.slice(from).map((turn) => (
        <TurnBlock key={turn.id} turn={turn} isChosen={turn.id === chosen} />
      ))}
    </>
  );
}

const SHORT_TASK = 400;

function Task({ opening: { system, tools, task, attachments } }: { opening: Opening }): ReactNode {
  const [isWhole, setIsWhole] = useState(false);
  const isLong = task.length > SHORT_TASK || task.split('\n').length > 8;
  const names = tools.map(({ name }) => name).join(', ');
  return (
    <>
      <Fold heading={<Heading icon={<ScrollText className={ICON_CLASS} />} name="Instructions" gist={system} />}>
        <Plain text={system} />
        <p className="wrap-anywhere text-faint text-xs">Tools: {names}</p>
      </Fold>
      <section aria-label="Task" className="wrap-anywhere whitespace-pre-wrap rounded-lg bg-pressed/70 px-3 py-2">
        <div className={cn('space-y-1.5', isLong && !isWhole && 'mask-b-from-60% max-h-32 overflow-hidden')}>
          {fieldsOf(task).map(([name, text]) => (
            <p key={name}>
              {name && <span className="block text-2xs text-faint">{name}</span>}
              {isWhole ? text : text.slice(0, 5 * SHORT_TASK)}
            </p>
          ))}
        </div>
        {isLong && (
          <button type="button" className="text-accent text-xs hover:underline" onClick={() => setIsWhole(!isWhole)}>
            {isWhole ? 'Show less' : 'Show the whole task'}
          </button>
        )}
      </section>
      {attachments.map(({ text, media }, index) => (
        <Fold key={index} heading={<Heading icon={<Paperclip className={ICON_CLASS} />} name="Attached" gist={text} />}>
          {text && <Plain text={text} />}
          <Images media={media} />
        </Fold>
      ))}
    </>
  );
}

/** Several inputs reach a model as JSON, which reads better as its fields. */
function fieldsOf(task: string): [name: string, text: string][] {
  try {
    const value = JSON.parse(task);
    const fields = isJsonObject(value) ? Object.entries(value) : [];
    return fields.length > 0 ? fields.map(([name, field]) => [name, textOf(field)]) : [['', task]];
  } catch {
    return [['', task]];
  }
}
