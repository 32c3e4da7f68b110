import { HeartPulse } from 'lucide-react';
import type { ReactNode } from 'react';
import { ArtifactList } from '@/components/artifacts/artifact-list';
import { Comments } from '@/components/comments/comments';
import { RunCause } from '@/components/events/run-cause';
import { routinePath } from '@/components/routines/routine-path';
import { ScheduleCause } from '@/components/schedules/schedule-cause';
import { CopyButton } from '@/components/ui/copy-button';
import { formatCost, formatCount, formatNumber } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Fact, Facts, Section } from '@/components/ui/section';
import { Elapsed, TimeAgo } from '@/components/ui/time';
import { DEFAULT_ENVIRONMENT } from '@/lib/environments';
import { fileSteps } from '@/lib/run/elements';
import { shortCommit } from '@/lib/run/standing';
import type { RunState } from '@/lib/run/state';
import { runPath } from '../run-path';
import { select } from '../selection';
import { spendingOf, UsageLine, usageOfStep, usageWithin } from '../usage-line';
import type { Run } from '../use-run';
import { ChildRuns } from './child-runs';
import { ErrorNotice } from './error-notice';
import { HealOutcome } from './heal-tree';
import { SlotNotice, WorkspaceFacts } from './isolation';
import { WorkerFacts, WorkerNotice } from './placement';
import { RunConfig } from './run-config';
import { Fields } from './values';

const MAX_HEALS = 20;

export function RunDetails({ run }: { run: Run }): ReactNode {
  const { origin, inputs, state } = run;
  const usage = [...state.steps.values()].flatMap(usageOfStep);
  return (
    <>
      {state.error && <ErrorNotice type={state.error.type} message={state.error.message} />}
      <SlotNotice run={run} />
      <WorkerNotice run={run} />
      <Facts>
        <Fact name="Routine">
          <Link href={routinePath(origin.routine)} className="text-accent hover:underline">
            {origin.routine}
          </Link>
        </Fact>
        <Fact name="Id">
          <span className="flex h-5 items-center gap-1">
            <span className="truncate font-mono text-xs">{origin.id}</span>
            <CopyButton label="Copy the id" text={() => origin.id} />
          </span>
        </Fact>
        <Fact name="Started">
          <TimeAgo at={origin.created_at} /> by {origin.actor}
        </Fact>
        <Fact name="Trigger">
          {origin.trigger === 'schedule' && !origin.parent ? <ScheduleCause origin={origin} /> : origin.trigger}
        </Fact>
        {(origin.version || origin.is_draft) && (
          <Fact name="Version">{[origin.version, origin.is_draft && 'draft'].filter(Boolean).join(', ')}</Fact>
        )}
        {origin.commit && (
          <Fact name="Commit">
            <span className="flex h-5 items-center gap-1">
              <span className="font-mono text-xs">{shortCommit(origin.commit)}</span>
              <CopyButton label="Copy the commit" text={() => origin.commit ?? ''} />
            </span>
          </Fact>
        )}
        {origin.environment !== DEFAULT_ENVIRONMENT && <Fact name="Environment">{origin.environment}</Fact>}
        {origin.parent && (
          <Fact name="Called by">
            <Link href={runPath(origin.parent.id, origin.parent.step)} className="text-accent hover:underline">
              {origin.parent.step}
            </Link>
            <span className="text-faint"> in the parent run</span>
          </Fact>
        )}
        {state.startedAt !== undefined && (
          <Fact name="Duration">
            <Elapsed from={state.startedAt} to={state.endedAt} />
          </Fact>
        )}
        <WorkerFacts run={run} />
        <WorkspaceFacts run={run} />
        {usage.length > 0 && (
          <>
            <Fact name="Cost">
              <UsageLine usage={usage} />
            </Fact>
            <Fact name="Budget">
              {formatCost(state.limits.max_cost)}
              {state.hasUnknownCost && `, and ${formatNumber(state.limits.max_tokens)} tokens with no price`}
            </Fact>
          </>
        )}
        {state.spentBelow.max_cost > 0 && <Fact name="Child runs">{formatCost(state.spentBelow.max_cost)}</Fact>}
      </Facts>
      <RunCause origin={origin} />
      <ArtifactList runId={origin.id} state={state} />
      <StepCosts state={state} />
      <Heals state={state} />
      <ChildRuns runId={origin.id} steps={[...state.steps.values()]} />
      <Fields title="Inputs" runId={origin.id} fields={inputs} />
      {(state.status === 'succeeded' || Object.keys(state.outputs).length > 0) && (
        <Fields title="Outputs" runId={origin.id} fields={state.outputs} />
      )}
      <RunConfig run={run} />
      <Comments subject={{ kind: 'run', id: origin.id }} />
    </>
  );
}

function StepCosts({ state }: { state: RunState }): ReactNode {
  const steps = fileSteps(state).map((step) => ({ id: step.definition.id, usage: usageWithin(state, step) }));
  const paying = steps.filter(({ usage }) => usage.length > 0);
  if (paying.length === 0) return null;
  return (
    <Section title="Cost by step">
      <ul className="max-h-64 divide-y overflow-auto rounded-lg border">
        {paying.map(({ id, usage }) => (
          <li key={id}>
            <button
              type="button"
              onClick={() => select(id)}
              className="flex w-full items-baseline gap-3 px-3 py-2 text-left tabular-nums hover:bg-hover"
            >
              <span className="flex-1 truncate font-medium">{id}</span>
              <span className="text-faint text-xs">{formatCount(usage.length, 'turn')}</span>
              <span className="min-w-14 text-right text-xs">{spendingOf(usage)}</span>
            </button>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Heals({ state }: { state: RunState }): ReactNode {
  const heals = [...state.steps.values()].flatMap((step) =>
    step.attempts.flatMap((attempt) =>
      attempt.heal && 'remedy' in attempt.heal ? [{ step, attempt, heal: attempt.heal }] : [],
    ),
  );
  if (heals.length === 0) return null;
  return (
    <Section title="Heals">
      <ul className="divide-y overflow-hidden rounded-lg border">
        {heals.slice(0, MAX_HEALS).map(({ step, attempt, heal }) => (
          <li key={`${step.definition.id}/${attempt.number}`}>
            <button
              type="button"
              onClick={() => select(step.definition.id, attempt.number)}
              className="flex w-full items-center gap-2.5 px-3 py-2 text-left hover:bg-hover"
            >
              <HeartPulse className="size-3.5 shrink-0 text-heal" />
              <span className="min-w-0 flex-1">
                <span className="block truncate font-medium">{step.definition.id}</span>
                <span className="wrap-anywhere block text-faint text-xs">
                  {heal.errorType} → {heal.remedy.action} {heal.remedy.detail}
                </span>
              </span>
              <HealOutcome step={step} attempt={attempt} heal={heal} />
            </button>
          </li>
        ))}
        {heals.length > MAX_HEALS && (
          <li className="px-3 py-2 text-faint text-xs">
            {formatNumber(heals.length - MAX_HEALS)} more are on the timeline.
          </li>
        )}
      </ul>
    </Section>
  );
}
