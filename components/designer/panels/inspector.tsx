import { ChevronRight, FileCode, FileQuestionMark, Trash2 } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { focusCanvas } from '@/components/designer/canvas/focus';
import { useDocument, useDocumentState } from '@/components/designer/document/context';
import type { Analysis } from '@/components/designer/document/state';
import { TestStepButton } from '@/components/designer/tests/test-step-button';
import { IconButton } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { formatCount } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { PaneBar } from '@/components/ui/pane-bar';
import { EmptyState } from '@/components/ui/states';
import type { Finding } from '@/lib/finding';
import { headOf } from '@/lib/routine/read/fields';
import { AgentForm } from './agent-form';
import { FormContext, useEdit } from './form/context';
import { FieldFindings } from './form/findings';
import { RoutineForm } from './routine-form';
import { StepForm } from './step/step-form';
import { StepsSummary } from './step/steps-summary';
import { findingsOf, type Subject, subjectOf } from './subject';

const FORMS = { step: StepForm, agent: AgentForm, routine: RoutineForm };
const NO_FINDINGS: Finding[] = [];
/** Not dimmed, since they are there to be read. */
const READ_ONLY_FIELDS = '[&_:is(input,select,textarea)]:border-line [&_:is(input,select,textarea)]:bg-sunken';

/** Edits whatever is selected: a step, one of the routine's own agents, or the routine. */
export function Inspector(): ReactNode {
  const analysis = useDocumentState(({ good }) => good?.analysis);
  const isBroken = useDocumentState((state) => state.isBroken);
  const selection = useDocumentState((state) => state.selection);
  // While the text is broken, its findings are not about what the form shows.
  const findings = useDocumentState((state) => (state.isBroken ? NO_FINDINGS : state.findings));
  const subject = useMemo(() => analysis && subjectOf(analysis, selection), [analysis, selection]);
  const { isReadOnly } = useDocument();
  const isSeveral = selection.steps.length > 1;

  return (
    <aside aria-label="Inspector" className="flex h-full min-h-0 min-w-0 flex-col">
      {analysis && subject ? (
        <>
          <Header subject={subject} several={isSeveral ? selection.steps.length : undefined} isBroken={isBroken} />
          {isBroken && (
            <div className="border-b p-3 text-xs">
              <Notice tone="warn" title="Read-only">
                The YAML cannot be read. Mend it in the text, or undo the last change.
              </Notice>
            </div>
          )}
          <div key={subject.key} className="relative min-h-0 flex-1 overflow-y-auto overflow-x-hidden pb-8">
            <fieldset
              disabled={isBroken || isReadOnly}
              className={cn('min-w-0', isBroken && 'opacity-60', isReadOnly && READ_ONLY_FIELDS)}
            >
              {isSeveral ? (
                <StepsSummary ids={selection.steps} analysis={analysis} findings={findings} />
              ) : (
                <Form subject={subject} analysis={analysis} findings={findings} />
              )}
            </fieldset>
          </div>
        </>
      ) : (
        <EmptyState icon={FileQuestionMark} title="There is no routine to edit yet">
          The form appears once the YAML can be read.
        </EmptyState>
      )}
    </aside>
  );
}

function Form({
  subject,
  analysis,
  findings,
}: {
  subject: Subject;
  analysis: Analysis;
  findings: Finding[];
}): ReactNode {
  const { placed, general } = findingsOf(subject, findings);
  const Fields = FORMS[subject.kind];
  return (
    <FormContext value={{ analysis, step: subject.step, findings: placed }}>
      <div className="border-b px-4 py-2 empty:hidden">
        <FieldFindings findings={general} />
      </div>
      <Fields spot={subject.spot} />
    </FormContext>
  );
}

function Header({ subject, several, isBroken }: { subject: Subject; several?: number; isBroken: boolean }): ReactNode {
  const document = useDocument();
  const edit = useEdit();
  const { kind, name, map } = subject;
  if (kind === 'routine' && !several) {
    return (
      <PaneBar>
        <h2 className="font-medium">Routine</h2>
      </PaneBar>
    );
  }
  return (
    <PaneBar className="gap-1">
      <button
        type="button"
        onClick={() => document.select({ steps: [], from: 'elsewhere' })}
        className="font-medium text-muted hover:text-ink"
      >
        Routine
      </button>
      <ChevronRight className="size-3.5 shrink-0 text-faint" />
      <h2 className="flex-1 truncate font-medium">
        {kind === 'agent' && <span className="text-muted">Agent </span>}
        {several ? formatCount(several, 'step') : name}
      </h2>
      {!several && (
        <>
          {kind === 'step' && !document.isReadOnly && <TestStepButton id={name} />}
          <IconButton
            label="Show in the YAML"
            icon={FileCode}
            disabled={isBroken}
            onClick={() => document.reveal(headOf(map))}
          />
          {!document.isReadOnly && (
            <IconButton
              label={`Delete the ${kind}`}
              icon={Trash2}
              disabled={isBroken}
              onClick={() =>
                edit(kind === 'step' ? { type: 'delete-steps', ids: [name] } : { type: 'delete-agent', name }) &&
                focusCanvas()
              }
            />
          )}
        </>
      )}
    </PaneBar>
  );
}
