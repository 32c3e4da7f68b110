import { FlaskConical } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { IconButton } from '@/components/ui/button';
import { setSearchParams } from '@/components/ui/search-params';
import { useDocument } from '../document/context';
import { StepDialog, type StepTrial } from './step-dialog';

export function TestStepButton({ id }: { id: string }): ReactNode {
  const document = useDocument();
  const [trial, setTrial] = useState<StepTrial>();

  function ask(): void {
    const { routine, text } = document.getState();
    const step = routine?.steps.find((each) => each.id === id);
    if (routine && step) setTrial({ source: text, routine, step });
    else {
      toast.error('This routine has errors, so no step can run. They are listed under Problems.', { id: 'refusal' });
      setSearchParams({ panel: 'problems' });
    }
  }

  return (
    <>
      <IconButton label="Test this step" icon={FlaskConical} onClick={ask} />
      {trial && <StepDialog {...trial} onClose={() => setTrial(undefined)} />}
    </>
  );
}
