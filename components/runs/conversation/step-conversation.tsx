import { type ReactNode, useMemo } from 'react';
import { StatusBadge } from '@/components/status/status';
import { formatCount } from '@/components/ui/format';
import { useSearchParam } from '@/components/ui/search-params';
import type { StepState } from '@/lib/run/state';
import { memberAt } from '@/lib/team/entry';
import { Follower } from '../follower';
import { ErrorNotice } from '../inspector/error-notice';
import { isDecidable, StepReview } from '../inspector/step-review';
import { select } from '../selection';
import { boardOfStep } from '../team/board-of-step';
import { MemberChoice, useChosenMember } from '../team/member-choice';
import { UsageLine, usageOfStep } from '../usage-line';
import type { Run } from '../use-run';
import { Conversation } from './conversation';
import { LiveTurn } from './live-turn';
import { FetcherContext, useStoredValues } from './stored-values';
import { type Delegation, DelegationsContext } from './subagents';
import { nest, type Part, transcriptOf } from './transcript';

/** All that models said and did in a step, over its attempts and their repairs. */
export function StepConversation({ run, step }: { run: Run; step: StepState }): ReactNode {
  const runId = run.origin.id;
  const [fetched, fetchAll] = useStoredValues(runId);
  const all = useMemo(() => transcriptOf(step, fetched), [step, fetched]);
  const { board } = useMemo(() => boardOfStep(step, fetched), [step, fetched]);
  const member = useChosenMember(board, step);
  const { outer: parts, inner } = nest(member ? all.filter(({ prefix }) => memberAt(prefix) === member.name) : all);
  const chosen = useSearchParam('turn');
  const delegations = new Map<string, Delegation>();
  for (const [id, part] of inner) {
    const isChosen = chosen?.startsWith(part.id) ?? false;
    delegations.set(id, { part, isChosen, content: <Conversation part={part} chosen={chosen} /> });
  }
  // A step that was selected for being at work would go out of view when it ends, under the reader's eyes.
  const isPinned = useSearchParam('step') !== undefined;
  const pin = (): void => void (isPinned || select(step.definition.id));
  const turnCount = all.reduce((sum, { turns }) => sum + turns.length, 0);
  const usage = usageOfStep(step);
  const models = [...new Set(usage.map(({ model }) => model))];
  const attempt = step.attempts.at(-1);
  const last = parts.at(-1);
  const lastTurn = last?.turns.at(-1);
  const isModel = run.state.routine.agents[step.definition.agent]?.kind === 'model';
  // A command that runs again after its repair prints to the same log.
  const isTalking =
    step.status === 'running' && (member ? member.status === 'working' : isModel || last?.attempt === attempt);
  const hasHeadings = parts.length > 1 || (!member && parts.some(({ prefix }) => prefix));
  const error = step.error ?? (step.status === 'running' ? undefined : attempt?.failure);

  return (
    <FetcherContext value={fetchAll}>
      <div className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-1 border-b bg-sunken px-4 py-1.5 text-muted text-xs">
        <StatusBadge status={step.status} />
        <span className="min-w-0 grow truncate text-faint">
          {[formatCount(turnCount, 'turn'), ...models].join(' · ')}
        </span>
        {usage.length > 0 && <UsageLine usage={usage} />}
      </div>
      {member && <MemberChoice board={board} step={step} chosen={member} />}
      <Follower
        label="Conversation"
        key={member?.name}
        isLive={step.status === 'running' || isDecidable(step)}
        reveal={chosen}
        onEngage={pin}
      >
        {step.definition.secretFields.length > 0 && (
          <p className="px-4 py-2 text-faint text-xs">This step has secret fields, so what was said is not shown.</p>
        )}
        {member && parts.length === 0 && (
          <p className="px-4 py-2 text-faint text-xs">
            {member.name} has had no task or message, so it has cost nothing.
          </p>
        )}
        <DelegationsContext value={delegations}>
          {parts.map((part) => (
            <div key={part.id} className="not-first:mt-4">
              {hasHeadings && <h3 className="px-4 pb-1 font-semibold text-xs">{titleOf(part)}</h3>}
              <Conversation part={part} chosen={chosen} />
            </div>
          ))}
        </DelegationsContext>
        {attempt && isTalking && !lastTurn?.calls.some(({ status }) => status === 'running') && (
          <LiveTurn runId={runId} step={step.definition.id} attempt={attempt.number} speaker={member?.name} />
        )}
        <div className="space-y-3 px-4 py-2 empty:hidden">
          {error && <ErrorNotice type={error.type} message={error.message} />}
          {isDecidable(step) && <StepReview run={run} step={step} />}
        </div>
      </Follower>
    </FetcherContext>
  );
}

function titleOf({ attempt, prefix, opening }: Part): string {
  const goesOn = attempt.continues && !prefix ? ', going on' : '';
  const nested = prefix ? [prefix.slice(0, -1).replaceAll('/', ' › '), opening && `by ${opening.agent}`] : [];
  return [`Attempt ${attempt.number}${goesOn}`, nested.filter(Boolean).join(' ')].filter(Boolean).join(' › ');
}
