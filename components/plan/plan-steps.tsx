import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { ShowMore } from '@/components/ui/show-more';
import type { Tone } from '@/components/ui/tone';
import { textOf } from '@/lib/json';
import type { Outlook, PlannedCall, PlannedStep } from '@/lib/plan/plan';
import { fanOutInWords, inputsBeside, OUTLOOK_WORDS, shortened, stagesOf } from '@/lib/plan/words';
import { formatCount, nameSome } from '@/lib/words';
import { Marked } from './marked';

const TONES: Record<Outlook, Tone> = {
  runs: 'good',
  may_run: 'warn',
  skipped: 'neutral',
  fails: 'bad',
  blocked: 'neutral',
};

export function PlanSteps({ steps }: { steps: PlannedStep[] }): ReactNode {
  const sizes = stagesOf(steps).map((stage) => stage.length);
  return (
    <div className="space-y-3">
      <ShowMore items={steps} first={100}>
        {(shown) => (
          <ol className="space-y-3">
            {stagesOf(shown).map((stage, index) => (
              <li key={index}>
                <p className="mb-1 text-2xs text-faint">
                  Stage {index + 1}
                  {(sizes[index] ?? 0) > 1 && `, ${formatCount(sizes[index] ?? 0, 'step')} in parallel`}
                </p>
                <ul className="divide-y rounded-lg border bg-raised">
                  {stage.map((step) => (
                    <StepRow key={step.id} step={step} />
                  ))}
                </ul>
              </li>
            ))}
          </ol>
        )}
      </ShowMore>
    </div>
  );
}

function StepRow({ step }: { step: PlannedStep }): ReactNode {
  const facts = [step.agent, step.after.length > 0 && `after ${nameSome(step.after)}`, fanOutInWords(step)];
  return (
    <li aria-label={step.id} className="wrap-anywhere space-y-1.5 px-3 py-2">
      <div className="flex items-start gap-2">
        <p className="min-w-0 flex-1">
          <span className={cn('mr-2 font-medium', step.outlook === 'skipped' && 'text-muted')}>{step.id}</span>
          <span className="text-muted text-xs">{facts.filter(Boolean).join(' · ')}</span>
        </p>
        <Badge tone={TONES[step.outlook]}>{OUTLOOK_WORDS[step.outlook]}</Badge>
      </div>
      {step.notes.map((note) => (
        <p key={note} className="text-muted text-xs">
          {note}
        </p>
      ))}
      {step.calls.map((call, index) => (
        <Call key={index} call={call} step={step} />
      ))}
      {step.calls_left_out > 0 && (
        <p className="text-muted text-xs">and {formatCount(step.calls_left_out, 'more call')}</p>
      )}
    </li>
  );
}

function Call({ call, step }: { call: PlannedCall; step: PlannedStep }): ReactNode {
  const lines = [
    ...Object.entries(inputsBeside(call)).map(([name, value]) => [name, shortened(textOf(value))]),
    ...call.checks.map((check) => ['check', check]),
  ];
  return (
    <>
      {(call.action || lines.length > 0) && (
        <div className="space-y-0.5 whitespace-pre-wrap rounded-md bg-sunken px-2 py-1.5 font-mono text-xs">
          {call.id !== step.id && (
            <p className="text-2xs text-faint">
              {call.id} {call.agent !== step.agent && call.agent}
            </p>
          )}
          {call.action && (
            <p>
              <Marked text={call.action} />
            </p>
          )}
          {lines.map(([name, text = ''], index) => (
            <p key={index}>
              <span className="text-muted">{name}: </span>
              <Marked text={text} />
            </p>
          ))}
        </div>
      )}
      {call.steps ? (
        <div className="border-l-2 pl-3">
          <PlanSteps steps={call.steps} />
        </div>
      ) : (
        call.problem && <p className="text-bad text-xs">{call.problem}</p>
      )}
    </>
  );
}
