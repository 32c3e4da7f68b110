import { useMutation, useQuery } from '@tanstack/react-query';
import { CircleStop, GitCompareArrows, MessageSquare, RotateCw, StepForward } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { api, client, messageOf } from '@/components/api/client';
import { useCan } from '@/components/api/use-can';
import { SaveAsTest } from '@/components/routine-tests/save-as-test';
import { LazyRunDialog } from '@/components/routines/lazy-run-dialog';
import { routinePath } from '@/components/routines/routine-path';
import { useActions } from '@/components/ui/actions';
import { Button, buttonClass } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/dialog';
import { formatCount } from '@/components/ui/format';
import { KeyHint } from '@/components/ui/key-hint';
import { Link } from '@/components/ui/link';
import { setSearchParams } from '@/components/ui/search-params';
import { useShortcut } from '@/components/ui/shortcuts';
import type { Json, JsonObject } from '@/lib/json';
import { routineOfStepTrial } from '@/lib/replay/step-trial';
import { triedAgent } from '@/lib/routine/trial/name';
import { blobReferenceIn } from '@/lib/run/references';
import { planResume } from '@/lib/run/resume';
import { mayHaveTakenEffect, type StepState } from '@/lib/run/state';
import { hasEnded, isSettled } from '@/lib/run/status';
import { select } from './selection';
import type { Run } from './use-run';

function onError(error: { message: string }): void {
  toast.error(messageOf(error));
}

export function RunActions({ run }: { run: Run }): ReactNode {
  const { id, routine } = run.origin;
  const mayOperate = useCan('operator');
  const isOneStep = routineOfStepTrial(routine) !== undefined;
  const isTrial = isOneStep || triedAgent(routine) !== undefined;
  const mayBeTest = useCan('author') && !isTrial && isSettled(run.state.status);
  const comments = useQuery(api.comments.list.queryOptions({ kind: 'run', id })).data?.length ?? 0;
  const router = useRouter();
  const comparison = `/runs/compare?b=${id}`;
  useActions(() => [
    { label: 'Compare with another run', act: () => router.push(comparison) },
    { label: 'Open the routine', act: () => router.push(routinePath(routine)) },
  ]);
  return (
    <>
      {comments > 0 && (
        <Button
          variant="ghost"
          icon={MessageSquare}
          aria-label={formatCount(comments, 'comment')}
          onClick={showComments}
        >
          {comments}
        </Button>
      )}
      <Link href={comparison} className={buttonClass('ghost')}>
        <GitCompareArrows className="size-3.5" /> <span className="max-md:sr-only">Compare</span>
      </Link>
      {mayBeTest && <SaveAsTest runId={id} />}
      {mayOperate && (hasEnded(run.state.status) ? <Resume run={run} /> : <CancelRun run={run} />)}
      {isTrial ? (
        <Link href={routinePath(routine)} className={buttonClass()}>
          {isOneStep ? 'Open the routine' : 'Try the agent again'}
        </Link>
      ) : mayOperate ? (
        <RunAgain run={run} />
      ) : (
        <span title="Running, cancelling and resuming need the role “operator”.">
          <Button icon={RotateCw} disabled>
            Run again
          </Button>
        </span>
      )}
    </>
  );
}

function showComments(): void {
  setSearchParams({ tab: undefined });
  select(undefined);
  // They are in the run's own details, which have yet to render.
  setTimeout(() => document.querySelector('section[aria-label="Comments"]')?.scrollIntoView(), 100);
}

export function CancelRun({ run }: { run: Run }): ReactNode {
  const [asking, setAsking] = useState(false);
  const cancel = useMutation(api.runs.cancel.mutationOptions({ onError }));
  const { stopping, isCancelled } = run.state;
  const words = isCancelled
    ? {
        action: 'Force stop',
        title: 'Stop the clean-up too?',
        description: 'The run is stopping, and its "always" steps are still at work. This ends them at once.',
      }
    : {
        action: 'Cancel run',
        title: 'Cancel this run?',
        description:
          'Steps that are running are stopped. Steps marked "always" still run. You can resume the run later.',
      };
  useActions(() => [{ label: words.action, act: stopping === 'force' ? undefined : () => setAsking(true) }]);
  return (
    <>
      <Button icon={CircleStop} busy={cancel.isPending || stopping === 'force'} onClick={() => setAsking(true)}>
        {words.action}
      </Button>
      {asking && (
        <ConfirmDialog
          title={words.title}
          description={words.description}
          confirm={words.action}
          onConfirm={() => cancel.mutate({ id: run.origin.id })}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

function Resume({ run }: { run: Run }): ReactNode {
  const resume = useMutation(api.runs.resume.mutationOptions({ onError }));
  const hasSucceeded = run.state.status === 'succeeded';
  function onClick(): void {
    const { refusal } = planResume(run.state, []);
    // A refusal names the step to resume from, which a disabled button could not tell.
    if (refusal) toast.warning(refusal);
    else resume.mutate({ id: run.origin.id, from: [] });
  }
  useActions(() => [{ label: 'Resume', act: hasSucceeded ? undefined : onClick }]);
  if (hasSucceeded) return null;
  return (
    <Button
      variant="primary"
      icon={StepForward}
      busy={resume.isPending}
      onClick={onClick}
      title="Run the steps that failed or were cancelled, and those after them"
    >
      Resume
    </Button>
  );
}

/** Runs a step again with all that follows it. It is absent where the engine would refuse. */
export function ResumeFromStep({ run, step }: { run: Run; step: StepState }): ReactNode {
  const [asking, setAsking] = useState(false);
  const resume = useMutation(api.runs.resume.mutationOptions({ onError }));
  const { id } = step.definition;
  const mayOperate = useCan('operator');
  if (!mayOperate) return null;
  // A parked step is retried through its review.
  if (!hasEnded(step.status) || (step.status !== 'failed' && !hasEnded(run.state.status))) return null;
  const plan = planResume(run.state, [id]);
  if (plan.refusal !== undefined) return null;

  const action = 'Resume from this step';
  const warning = mayHaveTakenEffect(step)
    ? 'It was cut off, and may already have taken effect. Check that first, or it may happen twice. '
    : '';
  function confirm(): void {
    select(id);
    resume.mutate({ id: run.origin.id, from: [id] });
  }
  return (
    <>
      <Button icon={StepForward} busy={resume.isPending} onClick={() => setAsking(true)}>
        {action}
      </Button>
      {asking && (
        <ConfirmDialog
          title={`Run "${id}" again?`}
          description={`${warning}${formatCount(plan.steps.length, 'step')} will start afresh, on the YAML that this run began with. The others keep their results.`}
          confirm={action}
          onConfirm={confirm}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

function RunAgain({ run }: { run: Run }): ReactNode {
  const inputs = useMutation({ mutationFn: () => wholeInputs(run), onError });
  useShortcut('runAgain', () => inputs.mutate());
  return (
    <>
      <Button icon={RotateCw} onClick={() => inputs.mutate()}>
        Run again <KeyHint shortcut="runAgain" />
      </Button>
      {inputs.data && (
        <LazyRunDialog
          name={run.origin.routine}
          earlierInputs={inputs.data}
          earlierEnvironment={run.origin.environment}
          onClose={inputs.reset}
        />
      )}
    </>
  );
}

/** Large inputs are fetched. One that held a secret is left out, since only the secret's name is known here. */
async function wholeInputs({ origin, inputs }: Run): Promise<JsonObject> {
  const entries = await Promise.all(
    Object.entries(inputs).map(async ([name, value]): Promise<[string, Json]> => {
      const blob = blobReferenceIn(value);
      return [name, blob ? await client.runs.value.query({ id: origin.id, hash: blob.hash }) : value];
    }),
  );
  return Object.fromEntries(entries.filter(([, value]) => !JSON.stringify(value).includes('«secret:')));
}
