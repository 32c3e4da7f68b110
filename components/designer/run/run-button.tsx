import { ListChecks, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { useProtection } from '@/components/publishing/use-protection';
import { LazyRunDialog } from '@/components/routines/lazy-run-dialog';
import { useActions } from '@/components/ui/actions';
import { Button } from '@/components/ui/button';
import { KeyHint } from '@/components/ui/key-hint';
import { setSearchParams } from '@/components/ui/search-params';
import { useShortcut } from '@/components/ui/shortcuts';
import type { JsonObject } from '@/lib/json';
import { useDocument } from '../document/context';
import { useRoutineFile } from '../file/context';

/** Runs the text as it stands, saved or not. Only an author runs a draft; for others it starts what is published. */
export function RunButton(): ReactNode {
  const document = useDocument();
  const { name, file, isDirty } = useRoutineFile();
  const protection = useProtection(name);
  const isDraft = protection !== undefined && (isDirty || protection.hasDraft) && !document.isReadOnly;
  const startsPublished = protection !== undefined && !isDraft;
  const [asking, setAsking] = useState<{ unsaved?: { file: string; source: string }; version?: number }>();
  const [opensOnPlan, setOpensOnPlan] = useState(false);
  const [earlierInputs, setEarlierInputs] = useState<JsonObject>();

  function ask(forPlan: boolean): void {
    setOpensOnPlan(forPlan);
    const { routine, text, findings } = document.getState();
    // A saved routine is started by its name, which also those who may not write can do.
    if (startsPublished) setAsking({});
    else if (routine)
      setAsking(isDirty ? { unsaved: { file, source: text } } : { version: protection?.latest.version });
    else if (!findings.some(({ severity }) => severity === 'error'))
      toast('Add a step first. Then there is something to run.', { id: 'refusal' });
    else {
      toast.error('This routine has errors, so it cannot start. They are listed under Problems.', { id: 'refusal' });
      setSearchParams({ panel: 'problems' });
    }
  }
  useShortcut('run', () => ask(false));
  useActions(() => [{ label: 'Plan', act: () => ask(true) }]);

  function watch(run: string, inputs: JsonObject): void {
    setAsking(undefined);
    setEarlierInputs(inputs);
    setSearchParams({ run, panel: 'run' });
  }

  return (
    <>
      <Button icon={ListChecks} className="max-md:hidden" onClick={() => ask(true)}>
        Plan
      </Button>
      <Button variant="primary" icon={Play} onClick={() => ask(false)}>
        {isDraft ? 'Run draft' : protection?.hasDraft ? `Run v${protection.live.version}` : 'Run'}{' '}
        <KeyHint shortcut="run" />
      </Button>
      {asking && (
        <LazyRunDialog
          name={name}
          {...asking}
          opensOnPlan={opensOnPlan}
          earlierInputs={earlierInputs}
          onStarted={watch}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}
