import { X } from 'lucide-react';
import dynamic from 'next/dynamic';
import { type ReactNode, useState } from 'react';
import { IconButton } from '@/components/ui/button';
import { formatNumber } from '@/components/ui/format';
import { withKeys } from '@/components/ui/shortcuts';
import type { Inbox } from '../use-inbox';
import { ActionButton } from './action-button';
import type { Bulk, BulkAction } from './bulk-dialog';

const BulkDialog = dynamic(() => import('./bulk-dialog').then((module) => module.BulkDialog), { ssr: false });

export function BulkBar({ inbox }: { inbox: Inbox }): ReactNode {
  const { ticked, items, groups } = inbox;
  const [asked, setAsked] = useState<Bulk>();
  const arePatches = items.every(({ id, kind }) => !ticked.has(id) || kind === 'heal');
  const actions: BulkAction[] = arePatches ? ['accept', 'reject', 'retry', 'skip'] : ['retry', 'skip', 'fail'];

  function ask(action: BulkAction): void {
    if (asked) return;
    const doubtful = [...items, ...groups].filter(({ error_type }) => mayBeCutOff(error_type));
    const cutOff = new Set(
      doubtful.flatMap((each) => ('ids' in each ? each.ids : each.id)).filter((id) => ticked.has(id)),
    );
    setAsked({ action, ids: [...ticked], cutOff: cutOff.size });
  }

  return (
    <>
      {ticked.size > 0 && (
        <fieldset aria-label="Selection" className="min-w-0 space-y-1.5 border-t bg-sunken py-2 pr-2 pl-4">
          <div className="flex items-center justify-between">
            <span role="status" className="font-medium text-xs tabular-nums">
              {formatNumber(ticked.size)} selected
            </span>
            <IconButton label={withKeys('Clear the selection', 'untick')} icon={X} onClick={inbox.untickAll} />
          </div>
          <div className="flex flex-wrap gap-2 pb-1">
            {actions.map((action, index) => (
              <ActionButton
                key={action}
                action={action}
                refusal={null}
                isPrimary={index === 0}
                hasKey
                onAsk={() => ask(action)}
              />
            ))}
          </div>
        </fieldset>
      )}
      {asked && <BulkDialog {...asked} onClose={() => setAsked(undefined)} />}
    </>
  );
}

function mayBeCutOff(errorType: string | null): boolean {
  return errorType === 'outcome.unknown' || errorType === 'process.timeout';
}
