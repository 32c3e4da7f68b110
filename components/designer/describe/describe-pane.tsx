import { useQuery } from '@tanstack/react-query';
import { ArrowUp, LoaderCircle, Sparkles, Square, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { UsageLine } from '@/components/runs/usage-line';
import { Button, IconButton } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { isComposing } from '@/components/ui/fields';
import { formatCount } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { PaneBar } from '@/components/ui/pane-bar';
import { EmptyState } from '@/components/ui/states';
import { MAX_ROUNDS } from '@/lib/describe/rounds';
import { setDescribing } from './address';
import { Proposal } from './proposal';
import type { Describer } from './use-describer';
import { NoProvider, WishField } from './wish-field';

export function DescribePane({ describer }: { describer: Describer }): ReactNode {
  const hasProvider = useQuery(api.describe.hasProvider.queryOptions());
  const { proposal } = describer;
  return (
    <aside
      aria-label="Describe it"
      onKeyDown={(event) => event.key === 'Escape' && !isComposing(event) && setDescribing(false)}
      className="flex h-full flex-col overflow-y-auto"
    >
      <PaneBar>
        <Sparkles className="size-3.5 text-accent" />
        <h2 className="flex-1 font-semibold text-sm">Describe it</h2>
        <IconButton label="Close" icon={X} onClick={() => setDescribing(false)} />
      </PaneBar>
      <Loaded query={hasProvider} what="the provider" skeletonRows={2}>
        {(isThere) =>
          isThere ? (
            <>
              <Thread describer={describer} />
              {proposal && <Proposal describer={describer} proposal={proposal} />}
              <Composer describer={describer} />
            </>
          ) : (
            <div className="p-4">
              <NoProvider />
            </div>
          )
        }
      </Loaded>
    </aside>
  );
}

const WISH_CLASS = 'wrap-anywhere ml-auto w-fit max-w-[90%] whitespace-pre-wrap rounded-lg bg-pressed px-3 py-1.5';

function Thread({ describer: { exchanges, working, failure, proposal } }: { describer: Describer }): ReactNode {
  const thread = useRef<HTMLDivElement>(null);
  useEffect(() => {
    thread.current?.scrollTo({ top: thread.current.scrollHeight });
  }, [exchanges, working, failure]);
  if (exchanges.length === 0 && !working && !failure) {
    return (
      <EmptyState icon={Sparkles} title="Say what it should do">
        A model drafts the change and the checker reads it. Nothing changes until you accept the diff.
      </EmptyState>
    );
  }
  return (
    <div
      ref={thread}
      role="log"
      className={cn('space-y-3 overflow-auto p-4', proposal ? 'max-h-[30%] shrink-0' : 'min-h-0 flex-1')}
    >
      {exchanges.map(({ wish, summary }, index) => (
        <div key={index} className="space-y-3">
          <p className={WISH_CLASS}>{wish}</p>
          <p className="wrap-anywhere whitespace-pre-wrap">{summary}</p>
        </div>
      ))}
      {exchanges.length > 0 && !proposal && !working && <p className="text-faint text-xs">It proposes no change.</p>}
      {working && (
        <>
          <p className={WISH_CLASS}>{working.wish}</p>
          <p className="flex items-center gap-2 text-muted">
            <LoaderCircle className="size-3.5 shrink-0 animate-spin text-accent" />
            {progressOf(working)}
          </p>
        </>
      )}
      {failure && (
        <Notice tone="bad" title="The model did not finish">
          {failure}
        </Notice>
      )}
    </div>
  );
}

function progressOf({ round, errors }: NonNullable<Describer['working']>): string {
  if (round === 1) return 'Drafting…';
  const doing = errors > 0 ? `Mending ${formatCount(errors, 'error')} that the checker found` : 'Trying again';
  return `${doing}, round ${round} of ${MAX_ROUNDS}…`;
}

function Composer({ describer }: { describer: Describer }): ReactNode {
  const { typed, working, proposal, usage } = describer;
  const wish = typed.trim();
  return (
    <form
      className="shrink-0 space-y-2 border-t bg-sunken p-3"
      onSubmit={(event) => {
        event.preventDefault();
        if (wish && !working) describer.ask(wish);
      }}
    >
      <WishField
        autoFocus
        aria-label={proposal ? 'What should be different' : 'What it should do'}
        placeholder={proposal ? 'What should be different?' : 'Ask a person before the last step, and show the result'}
        value={typed}
        onChange={(event) => describer.type(event.target.value)}
      />
      <div className="flex items-center justify-between gap-3 text-faint text-xs">
        {usage.length > 0 ? <UsageLine usage={usage} /> : <p>The routine is sent with its secrets hidden.</p>}
        {working ? (
          <Button key="stop" icon={Square} onClick={describer.cancel}>
            Stop
          </Button>
        ) : (
          <Button type="submit" variant={proposal ? 'secondary' : 'primary'} icon={ArrowUp} disabled={!wish}>
            {proposal ? 'Refine' : 'Draft'}
          </Button>
        )}
      </div>
    </form>
  );
}
