import type { ReactNode } from 'react';
import { runPath } from '@/components/runs/run-path';
import type { StepState } from '@/lib/run/state';
import { OpenLink } from './step-marks';

/** From a step that has called a routine to its child run, or from a fan-out to the list of them. */
export function ChildLink({ runId, step }: { runId: string; step: StepState }): ReactNode {
  if (step.elements) return <OpenLink href={`/runs?parent=${runId}`} label="Open the child runs" />;
  const child = step.attempts.at(-1)?.child;
  return child && <OpenLink href={runPath(child.id)} label={`Open the run of ${child.routine}`} />;
}
