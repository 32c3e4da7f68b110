import { useMutation } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { client, messageOf } from '@/components/api/client';
import { useCan } from '@/components/api/use-can';
import { InputField } from '@/components/routines/input-field';
import { type FieldTexts, initialTexts, problemsByField, readInputs } from '@/components/routines/input-values';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import type { JsonSchema } from '@/lib/routine/model';
import type { ListedAgent } from './catalog';
import { trialFields } from './trial-fields';

function useFields(schemas: Record<string, JsonSchema>) {
  const [edits, setEdits] = useState<FieldTexts>(new Map());
  const [problems, setProblems] = useState<FieldTexts>(new Map());
  const texts = new Map([...initialTexts(schemas), ...edits]);
  return {
    problems,
    setProblems,
    read() {
      const read = readInputs(schemas, texts);
      setProblems(read.problems);
      return read.problems.size === 0 ? read.inputs : undefined;
    },
    fields: Object.entries(schemas).map(([name, schema]) => (
      <InputField
        key={name}
        name={name}
        schema={schema}
        text={texts.get(name) ?? ''}
        problem={problems.get(name)}
        onChange={(text) => setEdits(new Map(edits).set(name, text))}
      />
    )),
  };
}

export function TrialForm({ agent, home, onStarted }: ListedAgent & { onStarted: (id: string) => void }): ReactNode {
  const canRun = useCan('author');
  const form = useRef<HTMLFormElement>(null);
  const { schemas, valueFrom } = trialFields(agent.inputSchema);
  const own = useFields(schemas);
  const ofRoutine = useFields(home?.inputs ?? {});

  const start = useMutation({
    async mutationFn(): Promise<void> {
      const [given, values] = [own.read(), ofRoutine.read()];
      if (!given || !values) return;
      // It brings the YAML writer and the schema validator, which reading this page does not need.
      const { planTrial } = await import('@/lib/routine/trial/plan');
      const trial = planTrial(agent, valueFrom(given), home && { ...home, values });
      if (trial.problems) {
        const byField = problemsByField(Object.keys(schemas), trial.problems);
        if (byField.size === 0) throw new Error(trial.problems.map(({ message }) => message).join('\n'));
        own.setProblems(byField);
      } else {
        onStarted((await client.runs.start.mutate(trial)).id);
      }
    },
  });

  useEffect(() => {
    if (own.problems.size + ofRoutine.problems.size > 0)
      form.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [own.problems, ofRoutine.problems]);

  return (
    <form
      ref={form}
      aria-label={`Try ${agent.name}`}
      noValidate
      className="space-y-3"
      onSubmit={(event) => {
        event.preventDefault();
        if (canRun && !start.isPending) start.mutate();
      }}
    >
      {own.fields}
      {ofRoutine.fields.length > 0 && (
        <fieldset className="min-w-0 space-y-3">
          <legend className="text-faint text-xs">Inputs of {home?.name} that its environment reads</legend>
          {ofRoutine.fields}
        </fieldset>
      )}
      {start.error && <Notice tone="bad">{messageOf(start.error)}</Notice>}
      <div className="flex items-center gap-3">
        <Button type="submit" variant="primary" icon={Play} disabled={!canRun} busy={start.isPending}>
          Run
        </Button>
        {!canRun && <p className="text-muted text-xs">Trying an agent needs the role “author”.</p>}
        <p className="text-faint text-xs">This is a real run, with the agent's real effects.</p>
      </div>
    </form>
  );
}
