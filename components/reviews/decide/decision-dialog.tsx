import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { messageOf } from '@/components/api/client';
import { InputField } from '@/components/routines/input-field';
import { type FieldTexts, problemsByField } from '@/components/routines/input-values';
import { Dialog } from '@/components/ui/dialog';
import { Select } from '@/components/ui/fields';
import { Notice } from '@/components/ui/notice';
import { Section } from '@/components/ui/section';
import type { Decision, DecisionAction } from '@/lib/review/decision';
import type { ReviewDetail, StepCase } from '@/lib/review/review';
import { nameSome } from '@/lib/words';
import { PauseDetails } from '../pause-details';
import { actionLabel } from '../words';
import { questionsFor } from './answers';
import { DecisionForm } from './decision-form';
import { InputsDiff } from './inputs-diff';
import { questionOf, warningsFor } from './question';
import { decideOne } from './requests';

interface DecisionDialogProps {
  action: DecisionAction;
  /** As it was when the dialog opened, so that the decision is about what the person saw. */
  detail: ReviewDetail;
  onClose: () => void;
}

export function DecisionDialog({ action, detail, onClose }: DecisionDialogProps): ReactNode {
  const questions = useMemo(() => questionsFor(action, detail.case, detail.tally?.values), [action, detail]);
  const [texts, setTexts] = useState(questions.texts);
  const [added, setAdded] = useState<string[]>([]);
  const [misread, setMisread] = useState<FieldTexts>(new Map());
  const decide = useMutation({
    mutationFn: (answer: { decision: Decision; comment: string | undefined }) => decideOne(detail, answer),
    onSuccess: (result) => result.ok && onClose(),
  });

  const names = [...Object.keys(questions.schemas).filter((name) => !questions.extra.includes(name)), ...added];
  const offered = questions.extra.filter((name) => !added.includes(name));
  const refusal = decide.data?.ok === false ? decide.data : undefined;
  const refused = problemsByField(names, refusal?.problems.map(questions.place) ?? []);
  const { decision, problems } = questions.read(texts);

  const pause = detail.case?.pause;

  function submit(comment: string | undefined): void {
    setMisread(problems);
    if (problems.size === 0) decide.mutate({ decision, comment });
    else decide.reset();
  }

  return (
    <Dialog {...questionOf(action, detail)} onClose={onClose}>
      <DecisionForm
        confirm={actionLabel(action, detail.case?.pause?.type)}
        commentHint={pause?.type === 'tool' && action === 'reject' ? 'Optional. The model reads it.' : undefined}
        isBusy={decide.isPending}
        fault={decide.error ? messageOf(decide.error) : refused.size === 0 ? refusal?.message : undefined}
        onSubmit={submit}
        onClose={onClose}
      >
        {warningsFor(action, detail.case).map((warning) => (
          <Notice key={warning} tone="warn">
            {warning}
          </Notice>
        ))}
        {action === 'approve' && detail.tally?.values && (
          <Notice tone="neutral">
            These are the values that {nameSome(detail.tally.approved_by)} approved. If you change one, that approval
            lapses.
          </Notice>
        )}
        {pause?.type === 'tool' && action === 'approve' && <PauseDetails pause={pause} />}
        {names.map((name) => (
          <div
            key={name}
            className={action === 'approve' ? undefined : '[&_textarea]:font-mono pointer-fine:[&_textarea]:text-xs'}
          >
            <InputField
              name={name}
              schema={questions.schemas[name] ?? {}}
              text={texts.get(name) ?? ''}
              problem={misread.get(name) ?? refused.get(name)}
              onChange={(text) => setTexts(new Map(texts).set(name, text))}
            />
          </div>
        ))}
        {offered.length > 0 && (
          <Select
            aria-label="Add an input"
            className="h-7 w-44 text-xs"
            value=""
            onChange={(event) => setAdded([...added, event.target.value])}
          >
            <option value="">Add an input…</option>
            {offered.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        )}
        {detail.case && <Change decision={decision} stepCase={detail.case} />}
      </DecisionForm>
    </Dialog>
  );
}

function Change({ decision, stepCase }: { decision: Decision; stepCase: StepCase }): ReactNode {
  const edit = decision.action === 'edit' && [{ op: 'replace' as const, path: '', value: decision.inputs }];
  const patch = edit || (decision.action === 'accept' && stepCase.remedy?.patch);
  if (!patch || patch.length === 0) return null;
  return (
    <Section title="Change to the inputs">
      <InputsDiff inputs={stepCase.inputs ?? {}} patch={patch} />
    </Section>
  );
}
