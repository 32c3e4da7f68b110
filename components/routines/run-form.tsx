import { useIsMutating, useMutation, useQuery } from '@tanstack/react-query';
import { ArrowLeft, ListChecks, Play } from 'lucide-react';
import dynamic from 'next/dynamic';
import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { api, messageOf } from '@/components/api/client';
import { UPLOADING } from '@/components/artifacts/file-field';
import { EnvironmentField } from '@/components/secrets/environment-field';
import { Button } from '@/components/ui/button';
import { DialogFooter } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { DEFAULT_ENVIRONMENT, type EnvironmentName } from '@/lib/environments';
import type { JsonObject } from '@/lib/json';
import type { Routine } from '@/lib/routine/model';
import { InputField } from './input-field';
import { type FieldTexts, initialTexts, problemsByField, readInputs } from './input-values';

const PlanPane = dynamic(() => import('@/components/plan/plan-pane').then((module) => module.PlanPane), { ssr: false });

export interface RunFormProps {
  routine: Routine;
  obstacle: string | undefined;
  /** Fills the form in place of the defaults. */
  earlierInputs?: JsonObject;
  earlierEnvironment?: EnvironmentName;
  /** A text to run in place of the saved one. */
  unsaved?: { file: string; source: string };
  /** A saved version to run in place of the published one. */
  version?: number;
  /** The plan takes the place of the fields, once they are filled in. */
  wantsPlan: boolean;
  onWantsPlan: (wantsPlan: boolean) => void;
  /** Without it, the run's page opens. */
  onStarted?: (id: string, inputs: JsonObject) => void;
  onClose: () => void;
}

export function RunForm({
  routine,
  obstacle: usualObstacle,
  earlierEnvironment,
  earlierInputs,
  unsaved,
  version,
  wantsPlan,
  onWantsPlan,
  onStarted,
  onClose,
}: RunFormProps): ReactNode {
  const router = useRouter();
  const form = useRef<HTMLFormElement>(null);
  const [edits, setEdits] = useState<FieldTexts>(new Map());
  const [problems, setProblems] = useState<FieldTexts>(new Map());
  const texts = new Map([...initialTexts(routine.inputs, earlierInputs), ...edits]);
  const usual = routine.environment ?? DEFAULT_ENVIRONMENT;
  const [environment, setEnvironment] = useState(earlierEnvironment ?? usual);
  const hasEnvironments = useQuery(api.secrets.usesEnvironments.queryOptions()).data;
  // In another environment, the server says what stands in the way when it is asked to start.
  const obstacle = environment === usual ? usualObstacle : undefined;
  const fields = Object.entries(routine.inputs);

  const start = useMutation(
    api.runs.start.mutationOptions({
      onSuccess: ({ id }, { inputs = {} }) => (onStarted ? onStarted(id, inputs) : router.push(`/runs/${id}`)),
    }),
  );
  const busy = useIsMutating(UPLOADING) > 0 || start.isPending || start.isSuccess;
  const refusedFields = problemsByField(Object.keys(routine.inputs), start.error?.data?.problems ?? []);

  const read = readInputs(routine.inputs, texts);
  const isFilledIn = read.problems.size === 0;
  const wanted = unsaved ?? (version === undefined ? routine.name : { name: routine.name, version });
  const request = { routine: wanted, inputs: read.inputs, environment };
  const showsPlan = wantsPlan && isFilledIn;

  function submit(): void {
    if (busy || obstacle) return;
    setProblems(read.problems);
    if (isFilledIn) start.mutate(request, { onError: () => onWantsPlan(false) });
    else start.reset();
  }

  useEffect(() => {
    if (!wantsPlan || isFilledIn) return;
    setProblems(read.problems);
    onWantsPlan(false);
  });

  useEffect(() => {
    const find = (selector: string): HTMLElement | null | undefined => form.current?.querySelector(selector);
    (find('[data-plan]') ?? find('[aria-invalid=true]') ?? find('[aria-invalid]') ?? find('[type=submit]'))?.focus();
  }, [problems, start.error, showsPlan]);

  return (
    <form
      ref={form}
      noValidate
      className="flex min-h-0 flex-col"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      {showsPlan && (
        <section
          aria-label="Plan"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it.
          tabIndex={0}
          data-plan
          className="flex flex-col overflow-auto border-t p-5 outline-none"
        >
          <PlanPane request={request} />
        </section>
      )}
      <div hidden={showsPlan} className="space-y-4 overflow-auto border-t p-5">
        {obstacle && (
          <Notice tone="warn" title="It cannot start here yet">
            {obstacle}
          </Notice>
        )}
        {fields.length === 0 && <p className="text-muted">This routine takes no inputs.</p>}
        {fields.map(([name, schema]) => (
          <InputField
            key={name}
            name={name}
            schema={schema}
            text={texts.get(name) ?? ''}
            problem={problems.get(name) ?? refusedFields.get(name)}
            uploads
            onChange={(text) => setEdits((before) => new Map(before).set(name, text))}
          />
        ))}
        {(hasEnvironments || environment !== DEFAULT_ENVIRONMENT) && (
          <EnvironmentField value={environment} onChange={setEnvironment} />
        )}
        {start.error && refusedFields.size === 0 && <Notice tone="bad">{messageOf(start.error)}</Notice>}
      </div>
      <DialogFooter>
        <Button onClick={onClose}>Cancel</Button>
        <Button icon={showsPlan ? ArrowLeft : ListChecks} disabled={busy} onClick={() => onWantsPlan(!showsPlan)}>
          {showsPlan ? 'Inputs' : 'Plan'}
        </Button>
        <Button type="submit" variant="primary" icon={Play} busy={busy} disabled={obstacle !== undefined}>
          Run
        </Button>
      </DialogFooter>
    </form>
  );
}
