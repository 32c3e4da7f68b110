import { GraduationCap } from 'lucide-react';
import dynamic from 'next/dynamic';
import { type ReactNode, useState } from 'react';
import { useCan } from '@/components/api/use-can';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { fixByModel, fixByPerson } from '@/lib/heal/teach/lesson';
import type { StepState } from '@/lib/run/state';
import { ActiveKey } from '../decide/action-button';

const TeachDialog = dynamic(() => import('./teach-dialog').then((module) => module.TeachDialog), { ssr: false });

interface TeachOfferProps {
  runId: string;
  step: StepState;
  hasKey?: boolean;
  className?: string;
}

/** Shown once a person has got the step past a failure, or a model has diagnosed one. */
export function TeachOffer({ runId, step, hasKey, className }: TeachOfferProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [saved, setSaved] = useState<string>();
  const mayTeach = useCan('author');
  const fix = fixByPerson(step) ?? fixByModel(step);
  if (!fix || !mayTeach) return null;
  // A step that asks before each heal will ask before the taught one too.
  const effect = fix.attempt.heal.outcome === 'ask' ? 'comes with it as a patch' : 'heals by itself';
  const offer = fix.attempt.heal.model
    ? "Teach the model's diagnosis as a rule, and the next such failure needs no model."
    : fix.inputs
      ? `Teach this fix, and the next such failure ${effect}.`
      : 'Teach a rule, and the next such failure is known by name.';
  return (
    <div className={cn('flex items-center gap-3', className)}>
      <p role="status" className="wrap-anywhere min-w-0 flex-1 text-muted text-xs">
        {saved ?? offer}
      </p>
      {!saved && (
        <Button variant="primary" icon={GraduationCap} onClick={() => setOpen(true)}>
          Teach {hasKey && <ActiveKey shortcut="teach" onPress={() => setOpen(true)} />}
        </Button>
      )}
      {isOpen && (
        <TeachDialog run={runId} step={step.definition.id} onSaved={setSaved} onClose={() => setOpen(false)} />
      )}
    </div>
  );
}
