import type { ReactNode } from 'react';
import { Fact } from '@/components/ui/section';
import { findEffect } from '@/lib/run/effects';
import type { Attempt, StepState } from '@/lib/run/state';
import { TAKEN_KEY } from '@/lib/triggers/wait';
import { eventPath } from './address';
import { TextLink } from './parts';

/** The event that a step emitted, took, or waits for. */
export function StepEvent({ step, attempt }: { step: StepState; attempt: Attempt | undefined }): ReactNode {
  const { agent, secretFields } = step.definition;
  const name = attempt?.inputs.event;
  if ((agent !== 'wait' && agent !== 'emit') || !attempt || typeof name !== 'string') return null;
  const id = agent === 'emit' ? attempt.output : findEffect(attempt, TAKEN_KEY)?.value;
  const isKnown = typeof id === 'string' && secretFields.length === 0;
  return (
    <Fact name={step.awaited ? 'Waits for' : 'Event'}>
      <TextLink href={isKnown ? eventPath(id) : `/events?name=${encodeURIComponent(name)}`}>{name}</TextLink>
    </Fact>
  );
}
