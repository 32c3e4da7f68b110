import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { scrollable } from '@/components/ui/scrollable';
import { TONE_TEXT } from '@/components/ui/tone';
import { type Board, blockersOf, type Task, tasksOf } from '@/lib/team/board';
import { ModelText } from '../conversation/fold';

const COLUMNS = [
  { status: 'pending', title: 'To do', tone: 'neutral' },
  { status: 'in_progress', title: 'In progress', tone: 'accent' },
  { status: 'completed', title: 'Completed', tone: 'good' },
] as const;

export function TaskBoard({ board }: { board: Board }): ReactNode {
  const all = tasksOf(board);
  if (all.length === 0) return <p className="text-faint text-xs">The lead has made no task.</p>;
  return (
    <div className="grid items-start gap-2 @md:grid-cols-3">
      {COLUMNS.map(({ status, title, tone }) => {
        const tasks = all.filter((task) => task.status === status);
        return (
          <section key={status} aria-label={title} className="min-w-0 space-y-1.5 rounded-lg bg-sunken p-1.5">
            <h4 className="flex items-center gap-1.5 px-1 font-medium text-muted text-xs">
              <span className={cn('size-1.5 rounded-full bg-current', TONE_TEXT[tone])} />
              {title}
              <span className="text-faint tabular-nums">{tasks.length}</span>
            </h4>
            {tasks.map((task) => (
              <Card key={task.id} task={task} waitsFor={blockersOf(board, task).map(({ id }) => `#${id}`)} />
            ))}
          </section>
        );
      })}
    </div>
  );
}

function Card({ task, waitsFor }: { task: Task; waitsFor: string[] }): ReactNode {
  const { id, subject, description, owner, result } = task;
  const notes = [owner, waitsFor.length > 0 && `waits for ${waitsFor.join(', ')}`].filter(Boolean).join(' · ');
  return (
    <details className="wrap-anywhere rounded-md border bg-raised text-xs shadow-xs">
      <summary className="block cursor-pointer rounded-md px-2 py-1.5 hover:bg-hover">
        <span className="text-faint tabular-nums">#{id}</span> {subject}
        {notes && <span className="block text-2xs text-faint">{notes}</span>}
      </summary>
      <div ref={scrollable} className="max-h-72 space-y-1.5 overflow-auto border-t px-2 py-1.5 text-muted">
        <ModelText text={description || 'It has no description.'} />
        {result && <h5 className="text-2xs text-faint">Result</h5>}
        {result && <ModelText text={result} />}
      </div>
    </details>
  );
}
