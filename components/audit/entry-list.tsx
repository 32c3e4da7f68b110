import { ChevronDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { pathWith } from '@/components/healing/address';
import { routinePath } from '@/components/routines/routine-path';
import { runPath } from '@/components/runs/run-path';
import { IconButton } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { formatClock, formatExactTime } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { ValueTree } from '@/components/ui/value-tree';
import type { AuditEntry, Way } from '@/lib/audit/entry';
import { sentenceOf, type Words } from '@/lib/audit/sentences';
import { ownValue } from '@/lib/json';

const WAY_NAMES: Record<Way, string> = { page: 'Page', api: 'API', command: 'Command', server: 'Server' };

const PATHS: Record<string, (text: string, entry: AuditEntry) => string> = {
  actor: (person) => pathWith('/settings/audit', { person }),
  run: (id) => runPath(encodeURIComponent(id)),
  routine: routinePath,
  schedule: routinePath,
  review: (id) => pathWith('/reviews', { id }),
  title: (_, { subject }) => pathWith('/reviews', { id: subject }),
  person: (subject) => pathWith('/settings/audit', { subject }),
};

export function EntryList({ entries }: { entries: AuditEntry[] }): ReactNode {
  const dayOf = (entry?: AuditEntry): string | undefined =>
    entry && new Date(entry.at).toLocaleDateString(undefined, { dateStyle: 'full' });
  return (
    <ol aria-label="Entries" className="pb-1.5">
      {entries.map((entry, index) => (
        <li key={entry.id}>
          {dayOf(entry) !== dayOf(entries[index - 1]) && (
            <h3
              className={cn(
                'mb-1.5 border-b bg-sunken px-4 py-1.5 font-medium text-muted text-xs',
                index > 0 && 'mt-1.5 border-t',
              )}
            >
              {dayOf(entry)}
            </h3>
          )}
          <Entry entry={entry} />
        </li>
      ))}
    </ol>
  );
}

function Entry({ entry }: { entry: AuditEntry }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const at = Date.parse(entry.at);
  return (
    <div className="pr-2 pl-4 hover:bg-hover">
      <div className="flex items-baseline gap-3">
        <time dateTime={entry.at} title={formatExactTime(at)} className="shrink-0 text-faint text-xs tabular-nums">
          {formatClock(at)}
        </time>
        <p className="wrap-anywhere min-w-0 flex-1 py-1.5 text-muted">
          {sentenceOf(entry).map((words, place) => (
            <Piece key={place} words={words} entry={entry} />
          ))}
        </p>
        <span className="shrink-0 text-faint text-xs max-sm:hidden">{WAY_NAMES[entry.via]}</span>
        <IconButton
          icon={ChevronDown}
          label="The whole entry"
          aria-expanded={isOpen}
          className="mt-0.5 self-start aria-expanded:rotate-180"
          onClick={() => setIsOpen(!isOpen)}
        />
      </div>
      {isOpen && (
        <div className="pr-2 pb-2">
          <ValueTree value={{ ...entry }} />
        </div>
      )}
    </div>
  );
}

function Piece({ words: { text, kind }, entry }: { words: Words; entry: AuditEntry }): ReactNode {
  if (!kind) return text;
  const path = ownValue(PATHS, kind)?.(text, entry);
  // Isolated, so that a right-to-left name cannot reorder the sentence.
  if (!path) return <bdi className={'text-ink'}>{text}</bdi>;
  return (
    <Link
      href={path}
      className={cn(
        'font-medium hover:underline',
        kind === 'actor' ? 'text-ink' : 'text-accent',
        /^(run|review)$/.test(kind) && 'font-mono font-normal text-xs',
      )}
    >
      <bdi>{text}</bdi>
    </Link>
  );
}
