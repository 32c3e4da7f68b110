import { CalendarClock, type LucideIcon, Radio, Webhook, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schedule } from '@/lib/schedule/schedule';
import { cronInWords } from '@/lib/schedule/words';
import type { TriggerSource } from '@/lib/triggers/trigger';
import { useDocument, useDocumentState } from '../document/context';

type Start = [icon: LucideIcon, words: string];

/** What starts the routine by itself. Pressing it opens the routine's panel, where that is set. */
export function StartNote(): ReactNode {
  const document = useDocument();
  const draft = useDocumentState((state) => state.good?.analysis.draft);
  const starts = [
    ...(draft?.schedule ? [ofSchedule(draft.schedule)] : []),
    ...(draft?.triggers ?? []).flatMap(({ source }) => (source ? [ofTrigger(source)] : [])),
  ];
  const [first, ...others] = starts;
  if (!first) return null;
  const [Icon, words] = first;
  const all = starts.map(([, each]) => each);
  // One line beside the zoom buttons, in the margin that a fitted graph leaves free.
  return (
    <button
      type="button"
      aria-label={`Starts: ${all.join('; ')}`}
      title={all.join('\n')}
      className="absolute bottom-2 left-22 flex h-6.5 max-w-[calc(100%-14rem)] items-center gap-1.5 rounded-md border border-line-strong bg-raised px-2 text-xs shadow-xs"
      onClick={() => document.select({ steps: [], from: 'canvas' })}
    >
      <Icon className="size-3.5 shrink-0 text-muted" />
      <span className="truncate">{words}</span>
      {others.length > 0 && <span className="text-muted">+{others.length}</span>}
    </button>
  );
}

function ofSchedule({ cron, timezone }: Schedule): Start {
  return [CalendarClock, `${cronInWords(cron)} (${timezone})`];
}

function ofTrigger(source: TriggerSource): Start {
  if (source.type === 'webhook') return [Webhook, 'On a webhook'];
  if (source.type === 'event') return [Radio, `On the event ${source.name}`];
  return [Workflow, `After ${source.name}: ${source.statuses.join(' or ')}`];
}
