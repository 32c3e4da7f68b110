import { useMutation } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api, messageOf } from '@/components/api/client';
import { routinePath } from '@/components/routines/routine-path';
import { useActions } from '@/components/ui/actions';
import { Button } from '@/components/ui/button';

/** Adds the run to its routine's test file. */
export function SaveAsTest({ runId }: { runId: string }): ReactNode {
  const router = useRouter();
  const save = useMutation(
    api.replay.toTest.mutationOptions({
      onSuccess({ routine, file, name, failures }) {
        const address = `${routinePath(routine)}?${new URLSearchParams({ panel: 'tests', test: name })}`;
        const shown = { action: { label: 'Open', onClick: () => router.push(address) }, duration: 15_000 };
        if (failures.length === 0) toast.success(`Saved as a test in ${file}`, shown);
        else
          toast.warning(`Saved in ${file}, but it fails on the routine as it is now`, {
            ...shown,
            description: failures[0],
          });
      },
      onError: (error) => toast.error('Could not save the run as a test', { description: messageOf(error) }),
    }),
  );
  const act = (): void => save.mutate({ run: runId, save: true });
  useActions(() => [{ label: 'Save as test', act }]);
  return (
    <Button variant="ghost" icon={FlaskConical} busy={save.isPending} onClick={act}>
      <span className="max-md:sr-only">Save as test</span>
    </Button>
  );
}
