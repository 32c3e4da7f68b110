import { useMutation } from '@tanstack/react-query';
import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api, messageOf } from '@/components/api/client';
import { Button } from '@/components/ui/button';
import type { Protection, Publication } from '@/lib/publishing/publishing';
import { refreshPublishing } from './use-protection';

interface RollBackProps {
  protection: Protection;
  to: Publication;
  onDone: () => void;
}

/** It asks no question: what goes live was approved before, and rolling back again undoes it. */
export function RollBackButton({ protection: { routine: name, live }, to, onDone }: RollBackProps): ReactNode {
  const rollBack = useMutation(
    api.publishing.rollback.mutationOptions({
      onSuccess() {
        toast.success(`Version ${to.version} of ${name} runs again`);
        onDone();
      },
      onError: (error) => toast.error('Could not roll back', { description: messageOf(error) }),
      onSettled: refreshPublishing,
    }),
  );
  return (
    <Button
      icon={Undo2}
      busy={rollBack.isPending}
      onClick={() => rollBack.mutate({ name, to: to.number, from: live.number })}
    >
      Roll back to version {to.version}
    </Button>
  );
}
