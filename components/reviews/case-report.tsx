import { BookOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { ErrorNotice } from '@/components/runs/inspector/error-notice';
import { HealTree } from '@/components/runs/inspector/heal-tree';
import { Fields } from '@/components/runs/inspector/values';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Section } from '@/components/ui/section';
import { type Heal, isBeyondAllowed, type Remedy } from '@/lib/heal/record';
import type { StepCase } from '@/lib/review/review';
import type { StepState } from '@/lib/run/state';
import { InputsDiff } from './decide/inputs-diff';
import { LogTail } from './log-tail';
import { SafeToRepeat } from './safe-to-repeat';

interface CaseReportProps {
  stepCase: StepCase;
  /** As it is now. Absent until its run has loaded. */
  step: StepState | undefined;
  isOpen: boolean;
}

/** What went wrong, why, and what was tried. */
export function CaseReport({ stepCase, step, isOpen }: CaseReportProps): ReactNode {
  const { error, diagnosis, remedy, inputs, tried } = stepCase;
  const healed = step?.attempts.filter(({ number }) => tried.some((each) => each.number === number && each.heal)) ?? [];
  return (
    <>
      {isOpen && stepCase.may_have_taken_effect && (
        <Notice tone="warn" title="It may already have taken effect">
          The step was cut off. Look at the other side first: retry if nothing happened, and supply the output if it
          did.
        </Notice>
      )}
      {error && <ErrorNotice type={error.type} message={error.message} />}
      {diagnosis && <Cause diagnosis={diagnosis} message={error?.message} />}
      {remedy?.patch.length === 0 && (
        <Section title="If you accept">
          <p className="wrap-anywhere">{effectOf(remedy)}</p>
        </Section>
      )}
      {remedy && remedy.patch.length > 0 && (
        <Section title={`Patch: ${remedy.action} ${remedy.detail}`}>
          <InputsDiff inputs={inputs ?? {}} patch={remedy.patch} />
        </Section>
      )}
      {isOpen && diagnosis && isBeyondAllowed(diagnosis) && (
        <Notice tone="warn" title="A model proposed this patch after reading the error">
          An error's text can mislead a model, so nothing was changed. Accept the patch only if you would have written
          it.
        </Notice>
      )}
      {diagnosis?.outcome === 'propose' && !isBeyondAllowed(diagnosis) && (
        <SafeToRepeat routine={stepCase.routine} step={stepCase.step} />
      )}
      <LogTail stepCase={stepCase} />
      {inputs && <Fields title="Inputs" runId={stepCase.run} fields={inputs} />}
      {step && healed.length > 0 && (
        <Section title="What was tried">
          <div className="space-y-3">
            {healed.map(
              (attempt) =>
                attempt.heal && <HealTree key={attempt.number} step={step} attempt={attempt} heal={attempt.heal} />,
            )}
          </div>
        </Section>
      )}
    </>
  );
}

function effectOf({ repair, detail }: Remedy): string {
  return repair
    ? `The agent "${repair.agent}" changes the project's files, and the step runs again.`
    : `The step runs again on ${detail}.`;
}

function Cause({ diagnosis, message }: { diagnosis: Heal; message: string | undefined }): ReactNode {
  const { errorType, rootCause, evidence, model } = diagnosis;
  const article = errorType !== 'unknown' && (
    <Link
      href={`/knowledge?type=${encodeURIComponent(errorType)}`}
      className="flex items-center gap-1 text-accent text-xs hover:underline"
    >
      <BookOpen className="size-3" />
      Causes and fixes
    </Link>
  );
  return (
    <>
      <Section title={model ? 'Root cause, as a model guesses it' : 'Root cause'} aside={article}>
        <p className="wrap-anywhere">{rootCause === message ? 'The error above names it.' : rootCause}</p>
      </Section>
      {evidence.length > 0 && (
        <Section title="Evidence">
          <ul className="wrap-anywhere space-y-1 whitespace-pre-wrap border-l-2 pl-3 font-mono text-muted text-xs">
            {evidence.map((line, index) => (
              <li key={index}>{line}</li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
