import dynamic from 'next/dynamic';
import { type ReactNode, useState } from 'react';
import type { DecisionAction } from '@/lib/review/decision';
import type { ReviewDetail } from '@/lib/review/review';
import { actionLabel } from '../words';
import { ActionButton } from './action-button';

const DecisionDialog = dynamic(() => import('./decision-dialog').then((module) => module.DecisionDialog), {
  ssr: false,
});

interface DecisionsProps {
  detail: ReviewDetail;
  hasKeys: boolean;
  /** Why it cannot be approved yet, though the server would allow it. */
  unread?: string;
  onAsk?: () => void;
}

/** A button for each thing that a person may decide. Each opens a question, and none decides by itself. */
export function Decisions({ detail, hasKeys, unread, onAsk }: DecisionsProps): ReactNode {
  const [asked, setAsked] = useState<{ action: DecisionAction; detail: ReviewDetail }>();
  // To fail a step only closes its review.
  const choices = detail.choices
    .filter(({ action }) => detail.review || action !== 'fail')
    .map((choice) =>
      choice.action === 'approve' && unread ? { ...choice, refusal: choice.refusal ?? unread } : choice,
    );
  // Someone who may not approve is not urged to reject.
  const first = choices.find(({ action, refusal }) => refusal === null && action !== 'reject');
  return (
    <>
      {choices.length > 0 && (
        <fieldset
          aria-label="Decide"
          className="flex min-w-0 flex-wrap gap-2 max-sm:grid max-sm:w-full max-sm:grid-cols-2 max-sm:*:h-10"
        >
          {choices.map((choice) => (
            <ActionButton
              key={choice.action}
              {...choice}
              label={actionLabel(choice.action, detail.case?.pause?.type)}
              isPrimary={choice === first}
              hasKey={hasKeys}
              onAsk={() => {
                // A comment that is typed before its dialog has loaded must not ask another question.
                if (asked) return;
                onAsk?.();
                setAsked({ action: choice.action, detail });
              }}
            />
          ))}
        </fieldset>
      )}
      {asked && <DecisionDialog {...asked} onClose={() => setAsked(undefined)} />}
    </>
  );
}
