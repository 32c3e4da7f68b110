import { Check, CircleCheck } from 'lucide-react';
import { type ReactNode, useDeferredValue, useMemo } from 'react';
import { toast } from 'sonner';
import { FindingList } from '@/components/routines/findings';
import { Button } from '@/components/ui/button';
import { DiffView } from '@/components/ui/diff-view';
import { Notice } from '@/components/ui/notice';
import { mergeTexts } from '@/lib/diff';
import { checkRoutine } from '@/lib/routine/check';
import { useDocumentState } from '../document/context';
import { setDescribing } from './address';
import type { Describer } from './use-describer';

interface ProposalProps {
  describer: Describer;
  proposal: NonNullable<Describer['proposal']>;
}

/** The model's change, laid over whatever the person has typed since asking. */
export function Proposal({ describer, proposal }: ProposalProps): ReactNode {
  const text = useDeferredValue(useDocumentState((state) => state.text));
  const context = useDocumentState((state) => state.context);
  const merged = useMemo(() => mergeTexts(proposal.base, text, proposal.text), [proposal, text]);
  const findings = useMemo(
    () => (merged === undefined || merged === proposal.text ? proposal : checkRoutine(merged, context)).findings,
    [merged, proposal, context],
  );
  const isBusy = describer.working !== undefined;

  function accept(): void {
    describer.accept();
    setDescribing(false);
    toast.success('The change is in the editor', { description: 'It is not saved yet. Undo takes it back.' });
  }

  return (
    <section aria-label="Proposed change" className="flex min-h-48 flex-1 flex-col border-t">
      {merged === undefined ? (
        <>
          <div className="border-b p-3">
            <Notice tone="warn" title="You have changed the same lines since you asked">
              Accepting would lose what you typed. Ask again on your text, or undo your change.
            </Notice>
          </div>
          <DiffView before={proposal.base} after={proposal.text} beforeLabel="When you asked" afterLabel="Proposed" />
        </>
      ) : (
        <>
          <DiffView before={text} after={merged} beforeLabel="Yours" afterLabel="Proposed" />
          {findings.length > 0 && (
            <FindingList label="Problems that remain" findings={findings} className="max-h-28 shrink-0 border-t" />
          )}
        </>
      )}
      <div className="flex shrink-0 flex-wrap items-center justify-end gap-2 border-t px-3 py-2">
        {merged !== undefined && findings.length === 0 && (
          <p className="mr-auto flex items-center gap-1.5 text-muted text-xs">
            <CircleCheck className="size-3.5 text-good" />
            The checker finds no problems.
          </p>
        )}
        <Button disabled={isBusy} onClick={describer.discard}>
          Discard
        </Button>
        {merged === undefined ? (
          <Button variant="primary" disabled={isBusy} onClick={describer.askAgain}>
            Ask again
          </Button>
        ) : (
          <Button variant="primary" icon={Check} disabled={isBusy} onClick={accept}>
            Accept
          </Button>
        )}
      </div>
    </section>
  );
}
