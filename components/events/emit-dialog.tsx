import { useMutation } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import { api, messageOf } from '@/components/api/client';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { FIELD_CLASS } from '@/components/ui/fields';
import { Notice } from '@/components/ui/notice';
import { parseJson } from '@/lib/json';
import { showOnly } from './address';

export function EmitDialog({ onClose }: { onClose(): void }): ReactNode {
  const [fault, setFault] = useState<string>();
  const emit = useMutation(
    api.events.emit.mutationOptions({
      onError: (error) => setFault(messageOf(error)),
      onSuccess({ event_id }) {
        showOnly({ event: event_id });
        onClose();
      },
    }),
  );

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const text = (name: string): string => String(form.get(name)).trim();
    try {
      const payload = parseJson(text('payload') || 'null');
      emit.mutate({
        name: text('name'),
        agent_role: text('agent_role') || null,
        stage: text('stage') || null,
        payload,
      });
    } catch (error) {
      setFault(`The payload is not JSON: ${(error as Error).message}`);
    }
  }

  return (
    <Dialog
      title="Emit an event"
      description="It starts the routines that it triggers, and wakes the runs that wait for it."
      onClose={onClose}
    >
      <form onSubmit={submit} className="flex min-h-0 flex-col">
        <div className="grid grid-cols-2 gap-3 overflow-auto px-5 pb-5">
          <label className="col-span-2 space-y-1">
            <span className="block font-medium">Name</span>
            <input
              name="name"
              required
              placeholder="deploy.done"
              autoComplete="off"
              className={cn(FIELD_CLASS, 'h-8')}
            />
          </label>
          <label className="col-span-2 space-y-1">
            <span className="block font-medium">Payload, as JSON</span>
            <textarea
              name="payload"
              rows={5}
              spellCheck={false}
              placeholder='{ "version": "1.2.0" }'
              className={cn(FIELD_CLASS, 'block py-1.5 font-mono text-xs')}
            />
          </label>
          <label className="space-y-1">
            <span className="block font-medium">Agent role</span>
            <input name="agent_role" placeholder="Optional" className={cn(FIELD_CLASS, 'h-8')} />
          </label>
          <label className="space-y-1">
            <span className="block font-medium">Stage</span>
            <input name="stage" placeholder="Optional" className={cn(FIELD_CLASS, 'h-8')} />
          </label>
          {fault && (
            <div className="col-span-2">
              <Notice tone="bad">{fault}</Notice>
            </div>
          )}
        </div>
        <DialogFooter>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={emit.isPending}>
            Emit
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
