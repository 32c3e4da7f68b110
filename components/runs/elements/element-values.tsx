import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import { fileStepId, parseElementId } from '@/lib/run/elements';
import { blobReferenceIn } from '@/lib/run/references';
import type { StepState } from '@/lib/run/state';
import { Value } from '../inspector/values';
import type { Run } from '../use-run';
import { useItems } from './use-items';

/** The item that an element, or a round of it, is called for. */
export function Item({ run, id }: { run: Run; id: string }): ReactNode {
  const items = useItems(run.origin.id, run.state.steps.get(fileStepId(id))?.elements);
  const index = parseElementId(id.slice(0, id.indexOf(']') + 1))?.index;
  const item = index === undefined ? undefined : items?.[index];
  return item !== undefined && <Value title="Item" runId={run.origin.id} value={item} />;
}

/** The outputs of a step's elements or rounds, as later steps read them. */
export function GatheredOutput({
  runId,
  step,
  title = 'Output',
}: {
  runId: string;
  step: StepState;
  title?: string;
}): ReactNode {
  if (!step.gathered) return null;
  if (step.gathered.flat().some(blobReferenceIn)) {
    return <Notice tone="neutral">Some outputs are large. Each is shown with its own element or round.</Notice>;
  }
  return <Value title={title} runId={runId} value={step.gathered} />;
}
