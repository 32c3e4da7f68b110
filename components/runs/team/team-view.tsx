import { ArrowRight } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { formatCount } from '@/components/ui/format';
import { Section } from '@/components/ui/section';
import type { StepState } from '@/lib/run/state';
import { type Board, type Mail, type Member, taskInHand, tasksOf } from '@/lib/team/board';
import { memberAt } from '@/lib/team/entry';
import { FetcherContext, Missing, useStoredValues } from '../conversation/stored-values';
import { ErrorNotice } from '../inspector/error-notice';
import { isDecidable, StepReview } from '../inspector/step-review';
import { UsageLine } from '../usage-line';
import type { Run } from '../use-run';
import { boardOfStep } from './board-of-step';
import { showMember } from './member-choice';
import { MemberIcon, stateOf } from './member-state';
import { TaskBoard } from './task-board';

const MESSAGES_AT_FIRST = 50;

/** A team step: who is doing what, its tasks and its messages. */
export function TeamView({ run, step }: { run: Run; step: StepState }): ReactNode {
  const [fetched, fetchAll] = useStoredValues(run.origin.id);
  const { board, missing } = useMemo(() => boardOfStep(step, fetched), [step, fetched]);
  const error = step.error ?? (step.status === 'running' ? undefined : step.attempts.at(-1)?.failure);
  const tasks = tasksOf(board);
  const progress = `${tasks.filter(({ status }) => status === 'completed').length} of ${tasks.length} completed`;
  return (
    <div className="@container min-h-0 flex-1 space-y-4 overflow-auto p-4">
      {error && <ErrorNotice type={error.type} message={error.message} />}
      {isDecidable(step) && <StepReview run={run} step={step} />}
      <FetcherContext value={fetchAll}>{missing.length > 0 && <Missing hashes={missing} />}</FetcherContext>
      {step.definition.secretFields.length > 0 ? (
        <p className="text-faint text-xs">This step has secret fields, so its tasks and messages are not shown.</p>
      ) : (
        <>
          <Section title="Members">
            <ul className="divide-y overflow-hidden rounded-lg border">
              {[...board.members.values()].map((member) => (
                <MemberRow key={member.name} member={member} board={board} step={step} />
              ))}
            </ul>
          </Section>
          <Section title="Tasks" aside={tasks.length > 0 && <span className="text-faint text-xs">{progress}</span>}>
            <TaskBoard board={board} />
          </Section>
          <Section title="Messages">
            <Messages mail={board.mail} />
          </Section>
        </>
      )}
    </div>
  );
}

function MemberRow({ member, board, step }: { member: Member; board: Board; step: StepState }): ReactNode {
  const { name, agent, failure } = member;
  const effects = step.attempts.flatMap((attempt) => attempt.effects);
  const usage = effects.flatMap(({ key, usage }) => (usage && memberAt(key) === name ? usage : []));
  const task = taskInHand(board, name);
  return (
    <li>
      <button
        type="button"
        title={`Show the conversation of ${name}`}
        onClick={() => showMember(step, name)}
        className="relative flex w-full items-center gap-2 px-2.5 py-1.5 text-left text-xs hover:bg-hover focus-visible:-outline-offset-2"
      >
        <MemberIcon member={member} step={step} />
        <span className="min-w-0 flex-1">
          <span className="block truncate">
            <span className="font-medium">{name}</span>{' '}
            <span className="text-faint">{[agent !== name && agent, usage[0]?.model].filter(Boolean).join(' · ')}</span>
          </span>
          <span className="block truncate text-muted">
            {failure ?? (task ? `#${task.id} ${task.subject}` : stateOf(member, step))}
          </span>
        </span>
        {usage.length > 0 && <UsageLine usage={usage} className="max-w-1/2 text-right text-2xs text-faint" />}
      </button>
    </li>
  );
}

function Messages({ mail }: { mail: Mail[] }): ReactNode {
  const [isWhole, setIsWhole] = useState(false);
  if (mail.length === 0) return <p className="text-faint text-xs">Nobody has sent one.</p>;
  const from = isWhole ? 0 : Math.max(0, mail.length - MESSAGES_AT_FIRST);
  return (
    <>
      {from > 0 && (
        <Button className="mb-2 w-full" onClick={() => setIsWhole(true)}>
          Show {formatCount(from, 'earlier message')}
        </Button>
      )}
      <ol className="space-y-2">
        {mail.slice(from).map(({ from: sender, to, text, kind }, index) => (
          <li
            key={from + index}
            className={cn(
              'border-l-2 pl-2.5 text-xs',
              kind === 'message' && 'border-accent',
              kind === 'failure' && 'border-bad',
            )}
          >
            <p className="relative flex flex-wrap items-center gap-1 font-medium text-muted">
              {sender} <ArrowRight className="size-3 text-faint" />
              <span className="sr-only">to</span> {to.join(', ')}
            </p>
            <p
              className={cn(
                'wrap-anywhere max-h-48 overflow-auto whitespace-pre-wrap',
                kind === 'report' && 'text-muted',
              )}
            >
              {text}
            </p>
          </li>
        ))}
      </ol>
    </>
  );
}
