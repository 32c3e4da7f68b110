import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api, messageOf, queryClient } from '@/components/api/client';

interface PanelProps {
  title: string;
  note: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Panel({ title, note, action, children }: PanelProps): ReactNode {
  return (
    <section aria-label={title} className="min-w-0">
      <div className="mb-2.5 flex items-end gap-4 max-sm:items-start">
        <div className="min-w-0 flex-1">
          <h2 className="font-semibold">{title}</h2>
          <p className="text-muted text-xs">{note}</p>
        </div>
        {action}
      </div>
      <div className="flex flex-col rounded-lg border">{children}</div>
    </section>
  );
}

export async function refreshSettings(): Promise<void> {
  const keys = [
    api.providers.pathKey(),
    api.trust.pathKey(),
    api.sandbox.pathKey(),
    api.retention.status.pathKey(),
    api.doctor.pathKey(),
  ];
  await Promise.all(keys.map((queryKey) => queryClient.invalidateQueries({ queryKey })));
}

/** For a change that has no form to show its error in. */
export const QUICK_CHANGE = {
  onSettled: refreshSettings,
  onError: (error: { message: string }) => void toast.error(messageOf(error)),
};
