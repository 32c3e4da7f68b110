import { useMutation } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { toast } from 'sonner';
import { api, messageOf } from '@/components/api/client';
import { usePeople } from '@/components/reviews/use-people';
import { Button } from '@/components/ui/button';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { Select } from '@/components/ui/fields';
import { formatCount } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { MAX_APPROVALS, type Protection, shortageOfApprovers, suggestedApprovals } from '@/lib/publishing/publishing';
import { refreshPublishing, useProtection } from './use-protection';

const COUNTS = Array.from({ length: MAX_APPROVALS }, (_, index) => index + 1);

/** Protects a routine, changes how many must approve, or ends its protection. */
export function ProtectDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const id = useId();
  // As it was on opening, so that the dialog does not change its words as it closes.
  const [protection] = useState(useProtection(name));
  const [chosen, setApprovals] = useState(protection?.approvals);
  const [isEnding, setEnding] = useState(false);
  const { people } = usePeople();
  const approvals = chosen ?? suggestedApprovals(people);
  const shortage = shortageOfApprovers(people, approvals);
  const protect = useMutation(
    api.publishing.protect.mutationOptions({
      async onSuccess() {
        await refreshPublishing();
        toast.success(`A change to ${name} needs ${formatCount(approvals, 'approval')}`);
        onClose();
      },
    }),
  );
  if (isEnding && protection) return <UnprotectDialog protection={protection} onClose={onClose} />;
  return (
    <Dialog
      title={protection ? `Protection of ${name}` : `Protect ${name}`}
      description={`${protection ? 'A' : 'Its saved text is published now. From then on a'} save is a draft, which goes live only once others have approved it. That covers the agents, rules and routines that it uses.`}
      onClose={onClose}
    >
      <div className="space-y-3 overflow-auto border-t p-5">
        <div className="flex items-center justify-between gap-3">
          <label htmlFor={id} className="font-medium">
            Approvals needed
            <span className="block font-normal text-faint text-xs">From people who wrote no part of the change.</span>
          </label>
          <Select
            id={id}
            value={approvals}
            onChange={({ target }) => setApprovals(Number(target.value))}
            className="w-20 shrink-0"
          >
            {COUNTS.map((count) => (
              <option key={count}>{count}</option>
            ))}
          </Select>
        </div>
        {people.length > 0 && shortage && (
          <Notice tone="warn" title="There are too few people to approve a change">
            {shortage}
          </Notice>
        )}
        {protection && protection.requests.length > 0 && approvals !== protection.approvals && (
          <Notice tone="neutral">Its open requests lapse, and have to be made again.</Notice>
        )}
        {protect.error && <Notice tone="bad">{messageOf(protect.error)}</Notice>}
      </div>
      <DialogFooter>
        {protection && (
          <Button className="mr-auto text-bad" onClick={() => setEnding(true)}>
            Unprotect…
          </Button>
        )}
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
          icon={ShieldCheck}
          busy={protect.isPending}
          disabled={approvals === protection?.approvals}
          onClick={() => protect.mutate({ name, approvals })}
        >
          {protection ? 'Save' : 'Protect'}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}

function UnprotectDialog({ protection, onClose }: { protection: Protection; onClose: () => void }): ReactNode {
  const { routine: name } = protection;
  const unprotect = useMutation(
    api.publishing.unprotect.mutationOptions({
      async onSuccess() {
        await refreshPublishing();
        toast.success(`${name} is no longer protected`);
        onClose();
      },
    }),
  );
  return (
    <Dialog
      title={`Unprotect ${name}?`}
      description="Every save then goes live at once, and its runs get no production secrets. Open requests are closed."
      onClose={onClose}
    >
      <div className="space-y-3 px-5 pb-4 empty:hidden">
        {protection.hasDraft && (
          <Notice tone="neutral">Its file in the folder runs from then on. The draft stays in the history.</Notice>
        )}
        {(protection.disk === 'changed' || protection.changedFiles.length > 0) && (
          <Notice tone="warn">The folder has changes that nobody has approved. They go live.</Notice>
        )}
        {unprotect.error && <Notice tone="bad">{messageOf(unprotect.error)}</Notice>}
      </div>
      <DialogFooter>
        <Button onClick={onClose}>Go back</Button>
        <Button variant="primary" busy={unprotect.isPending} onClick={() => unprotect.mutate({ name })}>
          Unprotect
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
