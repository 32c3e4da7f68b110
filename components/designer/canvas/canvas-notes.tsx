import { FileWarning, Lock, Plus, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { MAX_EDGES } from '@/components/graph/elements';
import { describeEdge } from '@/components/graph/step-edge';
import { Button } from '@/components/ui/button';
import { formatCount } from '@/components/ui/format';
import { EmptyState } from '@/components/ui/states';
import { useDocument, useDocumentState } from '../document/context';
import type { CanvasStep } from './steps';

const NOTE = 'absolute inset-x-2 top-11 mx-auto w-fit rounded-md border bg-raised px-2.5 py-1.5 text-xs shadow-xs';

/** What the canvas says when it is empty, read-only or not whole. */
export function CanvasNotes({ steps, onAdd }: { steps: CanvasStep[]; onAdd: (() => void) | undefined }): ReactNode {
  const document = useDocument();
  const isBroken = useDocumentState((state) => state.isBroken);

  function showFault(): void {
    document.reveal(document.getState().findings[0]?.range ?? { start: 0, end: 0 });
  }

  if (steps.length === 0) {
    const add = (
      <Button variant="primary" icon={Plus} onClick={onAdd}>
        Add the first step
      </Button>
    );
    return (
      <div className="pointer-events-none absolute inset-0 grid [&_button]:pointer-events-auto">
        {isBroken ? (
          <EmptyState
            icon={FileWarning}
            title="The YAML cannot be read"
            action={<Button onClick={showFault}>Show the fault</Button>}
          >
            Mend it, and its steps appear here.
          </EmptyState>
        ) : document.isReadOnly ? (
          <EmptyState icon={Workflow} title="No steps yet">
            They appear here once an author adds them.
          </EmptyState>
        ) : (
          <EmptyState icon={Workflow} title="Start with a step" action={add}>
            A step runs a command, makes a request or asks a model. Add one, or paste steps as YAML.
          </EmptyState>
        )}
      </div>
    );
  }
  if (isBroken) {
    return (
      <p role="status" className={`${NOTE} flex gap-2 border-warn/50`}>
        <Lock className="mt-0.5 size-3.5 shrink-0 text-warn" />
        <span>
          The YAML cannot be read, so this is the last good graph, read-only.{' '}
          <button type="button" className="font-medium text-accent hover:underline" onClick={showFault}>
            Show the fault
          </button>
        </span>
      </p>
    );
  }
  const isThicket = steps.reduce((sum, { dependencies }) => sum + dependencies.length, 0) > MAX_EDGES;
  return isThicket && <p className={`${NOTE} text-muted`}>Only the selected step's connections are drawn.</p>;
}

/** Tells a screen reader what the highlight shows. */
export function SelectionAnnouncer({ steps, selected }: { steps: CanvasStep[]; selected: string[] }): ReactNode {
  const step = selected.length === 1 ? steps.find(({ id }) => id === selected[0]) : undefined;
  const words = step
    ? [
        `${step.id}, ${step.face.agent}`,
        ...step.dependencies.slice(0, 5).map(({ step: source, fields }) => describeEdge(source, step.id, fields)),
        ...(step.face.problems.length > 0 ? [formatCount(step.face.problems.length, 'problem')] : []),
      ]
    : [`${selected.length} of ${formatCount(steps.length, 'step')} selected`];
  return (
    <p aria-live="polite" className="sr-only">
      {words.join('. ')}
    </p>
  );
}
