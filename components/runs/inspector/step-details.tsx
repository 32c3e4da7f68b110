import type { ReactNode } from 'react';
import { ArtifactList } from '@/components/artifacts/artifact-list';
import { StepEvent } from '@/components/events/step-event';
import { TeachOffer } from '@/components/reviews/teach/teach-offer';
import { StatusBadge, StatusIcon } from '@/components/status/status';
import { formatCount, formatExactTime } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { setSearchParams } from '@/components/ui/search-params';
import { Fact, Facts } from '@/components/ui/section';
import { Segmented } from '@/components/ui/segmented';
import { Elapsed, TimeAgo } from '@/components/ui/time';
import type { Attempt, StepState } from '@/lib/run/state';
import { GatheredOutput, Item } from '../elements/element-values';
import { ResumeFromStep } from '../run-actions';
import { runPath } from '../run-path';
import { select } from '../selection';
import { attemptStatus } from '../timeline/rows';
import { UsageLine, usageWithin } from '../usage-line';
import type { Run } from '../use-run';
import { ChildRuns } from './child-runs';
import { ErrorNotice } from './error-notice';
import { HealTree } from './heal-tree';
import { RunConfig } from './run-config';
import { isDecidable, Rulings, StepReview } from './step-review';
import { Fields, Value } from './values';

interface StepDetailsProps {
  run: Run;
  step: StepState;
  /** The last one when absent. */
  attemptNumber: number | undefined;
}

export function StepDetails({ run, step, attemptNumber }: StepDetailsProps): ReactNode {
  const { definition, attempts, startedAt, waitingUntil } = step;
  const attempt = attempts.find(({ number }) => number === attemptNumber) ?? attempts.at(-1);
  const usage = usageWithin(run.state, step);
  const ownError = step.error?.message !== attempt?.failure?.message && step.error;
  const failure = attempt?.failure && (
    <ErrorNotice type={attempt.heal?.errorType ?? attempt.failure.type} message={attempt.failure.message} />
  );
  // A person reads what went wrong before the ways to go on.
  const leadsWithFailure = isDecidable(step) && attempt === attempts.at(-1);
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <StatusBadge status={step.status} />
        <ResumeFromStep run={run} step={step} />
      </div>
      {ownError && <ErrorNotice type={ownError.type} message={ownError.message} />}
      {leadsWithFailure && failure}
      {isDecidable(step) && <StepReview run={run} step={step} />}
      <TeachOffer runId={run.origin.id} step={step} className="rounded-lg border bg-raised p-3 shadow-xs" />
      {step.reason && <Notice tone="neutral">{step.reason}</Notice>}
      <Facts>
        <Fact name="Agent">{definition.agent}</Fact>
        {definition.forEach && <Fact name="At a time">up to {definition.forEach.maxParallel}</Fact>}
        {definition.repeat && (
          <Fact name="Repeats">
            until <code className="text-xs">{definition.repeat.until}</code>, at most{' '}
            {formatCount(definition.repeat.max, 'round')}
          </Fact>
        )}
        {startedAt !== undefined && (
          <Fact name="Duration">
            <Elapsed from={startedAt} to={step.endedAt} />
            <span className="text-faint">
              , started <TimeAgo at={startedAt} />
            </span>
          </Fact>
        )}
        {attempt?.cached && (
          <Fact name="Cached">
            from{' '}
            <Link href={runPath(attempt.cached.run)} className="text-accent hover:underline">
              a run
            </Link>
            , <TimeAgo at={attempt.cached.at} />. Nothing was called.
          </Fact>
        )}
        {usage.length > 0 && (
          <Fact name="Cost">
            <UsageLine usage={usage} />
          </Fact>
        )}
        <StepEvent step={step} attempt={attempt} />
        {waitingUntil !== undefined && <Fact name="Waits until">{formatExactTime(waitingUntil)}</Fact>}
        {step.status === 'pending' && definition.dependencies.length > 0 && (
          <Fact name="Runs after">
            <span className="line-clamp-4">{definition.dependencies.map(({ step }) => step).join(', ')}</span>
          </Fact>
        )}
        <Fact name="Source">
          <button
            type="button"
            onClick={() => setSearchParams({ tab: 'yaml' })}
            className="text-left text-accent hover:underline"
          >
            {run.snapshot.file}:{definition.line}
          </button>
        </Fact>
      </Facts>
      <ArtifactList runId={run.origin.id} state={run.state} step={definition} />
      <ChildRuns runId={run.origin.id} steps={[step]} />
      <Rulings step={step} />
      {!attempt && <Item run={run} id={definition.id} />}
      <GatheredOutput runId={run.origin.id} step={step} />
      {attempt && attempts.length > 1 && (
        <Segmented
          label="Attempt"
          className="-mx-4 border-y bg-sunken px-2.5 py-1.5"
          value={attempt.number}
          onChange={(number) => select(definition.id, number)}
          options={attempts.map((each) => ({
            value: each.number,
            label: (
              <>
                <StatusIcon status={attemptStatus(step, each)} className="size-3" />
                Attempt {each.number}
              </>
            ),
          }))}
        />
      )}
      {!leadsWithFailure && failure}
      {attempt && <AttemptDetails key={attempt.number} run={run} step={step} attempt={attempt} />}
      <RunConfig run={run} agent={definition.agent} />
    </>
  );
}

function AttemptDetails({ run, step, attempt }: { run: Run; step: StepState; attempt: Attempt }): ReactNode {
  const runId = run.origin.id;
  const { failure } = attempt;
  const supplied =
    step.ruling?.action === 'supply' && attempt === step.attempts.at(-1) ? step.ruling.output : undefined;
  const output = supplied === undefined ? attempt.output : supplied;
  // An attempt with no heal of its own shows the one that led to it.
  const before = step.attempts[attempt.number - 2];
  const healed = !attempt.heal && before?.heal?.outcome === 'retry' ? before : attempt;
  return (
    <>
      {healed.heal && <HealTree step={step} attempt={healed} heal={healed.heal} />}
      <Item run={run} id={step.definition.id} />
      <Fields title="Inputs" runId={runId} fields={attempt.inputs} />
      {output !== undefined && (
        <Value title={supplied === undefined ? 'Output' : 'Supplied output'} runId={runId} value={output} />
      )}
      {output === undefined && failure?.text && <Value title="What it answered" runId={runId} value={failure.text} />}
    </>
  );
}
