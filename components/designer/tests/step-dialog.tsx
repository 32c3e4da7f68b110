import { useMutation, useQuery } from '@tanstack/react-query';
import { History, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, messageOf } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Fields, Value } from '@/components/runs/inspector/values';
import { useRun } from '@/components/runs/use-run';
import { EnvironmentField } from '@/components/secrets/environment-field';
import { STATUSES, StatusIcon } from '@/components/status/status';
import { Button } from '@/components/ui/button';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { RadioRow } from '@/components/ui/radio-row';
import { setSearchParams } from '@/components/ui/search-params';
import { EmptyState } from '@/components/ui/states';
import { TimeAgo } from '@/components/ui/time';
import { DEFAULT_ENVIRONMENT } from '@/lib/environments';
import type { Routine, Step } from '@/lib/routine/model';
import type { RunSummary } from '@/lib/run/report';
import { outputOf } from '@/lib/run/state';
import { useRoutineFile } from '../file/context';

const RUNS_OFFERED = 20;

/** The run that was last chosen for each routine, since a step is tried many times over. */
const lastChosen = new Map<string, string>();

export interface StepTrial {
  source: string;
  routine: Routine;
  step: Step;
}

export function StepDialog({ source, routine, step, onClose }: StepTrial & { onClose: () => void }): ReactNode {
  const { name } = useRoutineFile();
  const query = useQuery(api.runs.list.queryOptions({ routine: name, limit: RUNS_OFFERED }));
  const runs = query.data?.items ?? [];
  const [wanted, setWanted] = useState(lastChosen.get(name));
  const chosen = runs.find(({ id }) => id === wanted) ?? runs.find(({ status }) => status === 'succeeded') ?? runs[0];
  // A newer run must not take the place of the one that is being read.
  if (chosen && chosen.id !== wanted) setWanted(chosen.id);
  const [environment, setEnvironment] = useState(routine.environment ?? DEFAULT_ENVIRONMENT);
  const hasEnvironments = useQuery(api.secrets.usesEnvironments.queryOptions()).data;
  const start = useMutation(
    api.replay.step.mutationOptions({
      onSuccess({ id }, { run }) {
        lastChosen.set(name, run);
        setSearchParams({ run: id, panel: 'run' });
        onClose();
      },
    }),
  );

  function choose(id: string): void {
    setWanted(id);
    start.reset();
  }

  return (
    <Dialog
      wide
      title={`Test the step ${step.id}`}
      description="Runs this one step as it stands, saved or not. The inputs, and the outputs of the steps before it, come from a past run."
      onClose={onClose}
    >
      <div className="flex min-h-0 flex-col gap-4 overflow-auto border-t p-5">
        <Notice tone="warn" title="The step really runs">
          Whatever it writes, sends or spends is real. No other step runs.
        </Notice>
        <Loaded query={query} what="the runs" skeletonRows={3}>
          {() =>
            chosen ? (
              <div className="grid gap-4 md:grid-cols-[18rem_minmax(0,1fr)]">
                <RunChoice runs={runs} chosen={chosen.id} onChoose={choose} />
                <Pinned key={chosen.id} runId={chosen.id} step={step} />
              </div>
            ) : (
              <EmptyState icon={History} title="There is no past run to take values from">
                Run the whole routine once. Then each step can be tested alone.
              </EmptyState>
            )
          }
        </Loaded>
        {chosen && (hasEnvironments || environment !== DEFAULT_ENVIRONMENT) && (
          <EnvironmentField value={environment} onChange={setEnvironment} />
        )}
      </div>
      {start.error && (
        <div className="border-t px-5 py-3">
          <Notice tone="bad">{messageOf(start.error)}</Notice>
        </div>
      )}
      <DialogFooter>
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
          icon={Play}
          busy={start.isPending}
          disabled={!chosen}
          onClick={() => chosen && start.mutate({ name, source, step: step.id, run: chosen.id, environment })}
        >
          Run the step
        </Button>
      </DialogFooter>
    </Dialog>
  );
}

function RunChoice(props: { runs: RunSummary[]; chosen: string; onChoose: (id: string) => void }): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 flex h-6 items-center font-medium text-muted text-xs">Past run</legend>
      <div className="max-h-40 overflow-auto rounded-lg border p-1 md:max-h-72">
        {props.runs.map(({ id, status, created_at }) => (
          <RadioRow key={id} name="past-run" isChosen={id === props.chosen} onChoose={() => props.onChoose(id)}>
            <span className="flex items-center gap-2 text-xs">
              <StatusIcon status={status} />
              <span className="sr-only">{STATUSES[status].label}</span>
              <span className="flex-1 truncate font-mono">{id}</span>
              <span className="shrink-0 text-faint">
                <TimeAgo at={created_at} />
              </span>
            </span>
          </RadioRow>
        ))}
      </div>
    </fieldset>
  );
}

/** What the step will be given. */
function Pinned({ runId, step }: { runId: string; step: Step }): ReactNode {
  const upstream = [...new Set(step.dependencies.map((dependency) => dependency.step))];
  return (
    <section aria-label="Pinned values" className="min-w-0 space-y-3 md:max-h-80 md:overflow-auto">
      <Loaded query={useRun(runId)} what="the run" skeletonRows={3}>
        {({ inputs, state }) => (
          <>
            {upstream.map((id) => {
              const before = state.steps.get(id);
              const output = before && outputOf(before);
              return output === undefined ? (
                <p key={id} className="wrap-anywhere text-muted">
                  {id}{' '}
                  {before
                    ? `gave no output in this run: ${STATUSES[before.status].label.toLowerCase()}`
                    : 'was not in this run'}
                  .
                </p>
              ) : (
                <Value key={id} title={`Output of ${id}`} runId={runId} value={output} />
              );
            })}
            {Object.keys(inputs).length > 0 && <Fields title="Inputs of the run" runId={runId} fields={inputs} />}
            {upstream.length === 0 && <p className="wrap-anywhere text-muted">{step.id} depends on no other step.</p>}
          </>
        )}
      </Loaded>
    </section>
  );
}
