import type { ReactNode } from 'react';
import { GatheredOutput } from '@/components/runs/elements/element-values';
import { Fields, Value } from '@/components/runs/inspector/values';
import type { Run } from '@/components/runs/use-run';
import { useDocumentState } from '../document/context';

/** What the selected step took and gave, or else the run's outputs, so that an author need not leave to see a result. */
export function RunValues({ run: { origin, state } }: { run: Run }): ReactNode {
  const id = useDocumentState(({ selection: { steps } }) => (steps.length === 1 ? steps[0] : undefined));
  const step = id === undefined ? undefined : state.steps.get(id);
  const attempt = step?.attempts.at(-1);
  return (
    <aside key={id} aria-label="Values" className="h-full space-y-2 overflow-auto px-3 pt-1.5 pb-3">
      {attempt?.output !== undefined && <Value title={`Output of ${id}`} runId={origin.id} value={attempt.output} />}
      {step && <GatheredOutput title={`Output of ${id}`} runId={origin.id} step={step} />}
      {attempt && <Fields title={`Inputs of ${id}`} runId={origin.id} fields={attempt.inputs} />}
      {Object.keys(state.outputs).length > 0 && (
        <Fields title="Outputs of the run" runId={origin.id} fields={state.outputs} />
      )}
      {!attempt && !step?.gathered && (
        <p className="wrap-anywhere py-1 text-faint text-xs">
          {id === undefined
            ? 'Select a step to see its inputs and output.'
            : `${id} has not ${step?.elements ? 'ended' : 'started'} in this run.`}
        </p>
      )}
    </aside>
  );
}
