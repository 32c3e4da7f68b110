import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Notice } from '@/components/ui/notice';
import { Section } from '@/components/ui/section';
import type { Tone } from '@/components/ui/tone';
import { textOf } from '@/lib/json';
import type { ConstraintCheck, Plan } from '@/lib/plan/plan';
import {
  callsInWords,
  costInWords,
  outputsOf,
  SECRET_WORDS,
  shortened,
  VERDICT_WORDS,
  writersOf,
} from '@/lib/plan/words';
import { formatCount } from '@/lib/words';
import { Marked } from './marked';
import { PlanSteps } from './plan-steps';

const MAX_ROWS = 50;

const VERDICT_TONES: Record<ConstraintCheck['verdict'], Tone> = {
  holds: 'good',
  may_break: 'warn',
  breaks: 'bad',
  unknown: 'neutral',
};
const SECRET_TONES: Record<Plan['secrets'][number]['state'], Tone> = {
  set: 'good',
  missing: 'bad',
  withheld: 'bad',
  optional: 'neutral',
};

export function PlanView({ plan }: { plan: Plan }): ReactNode {
  const { obstacles, problems, cost } = plan;
  return (
    <div className="space-y-4">
      {obstacles.length > 0 && (
        <Notice tone="warn" title="It cannot start here yet">
          {obstacles.join('\n')}
        </Notice>
      )}
      {problems.length > 0 && (
        <Notice tone="bad" title="It would fail">
          {problems.map(({ step, message }) => (step ? `${step}: ${message}` : message)).join('\n')}
        </Notice>
      )}
      <div className="grid gap-x-6 gap-y-4 md:grid-cols-[minmax(0,1fr)_19rem]">
        <Section title="Steps">
          <PlanSteps steps={plan.steps} />
        </Section>
        <div className="wrap-anywhere min-w-0 space-y-4">
          <Section title="Cost">
            <p className="font-medium first-letter:uppercase">{costInWords(cost)}</p>
            {cost.details.slice(0, MAX_ROWS).map((detail) => (
              <p key={detail} className="mt-1 text-muted text-xs">
                <Marked text={detail} />
              </p>
            ))}
          </Section>
          <Rows
            title="Calls"
            rows={plan.agents.map(({ name, count }) => ({
              name,
              aside: <span className="text-right text-muted text-xs">{callsInWords(count)}</span>,
            }))}
          />
          <Rows
            title="Approvals"
            rows={plan.approvals.map(({ step, title, approvers }) => ({
              name: title,
              detail: `${step}, by ${approvers.join(', ') || 'any operator'}`,
            }))}
          />
          <Rows
            title="May write"
            rows={plan.writes.map((write) => ({ name: write.place, detail: writersOf(write) }))}
          />
          <Rows
            title="Secrets"
            rows={plan.secrets.map(({ name, state }) => ({
              name,
              aside: <Badge tone={SECRET_TONES[state]}>{SECRET_WORDS[state]}</Badge>,
            }))}
          />
          <Rows
            title="Constraints"
            rows={plan.constraints.map(({ name, verdict, detail }) => ({
              name,
              detail,
              aside: <Badge tone={VERDICT_TONES[verdict]}>{VERDICT_WORDS[verdict]}</Badge>,
            }))}
          />
          <Rows
            title="Outputs"
            rows={outputsOf(plan).map(([name, value]) => ({ name, detail: shortened(textOf(value)) }))}
          />
        </div>
      </div>
    </div>
  );
}

function Rows({
  title,
  rows,
}: {
  title: string;
  rows: { name: string; aside?: ReactNode; detail?: string }[];
}): ReactNode {
  if (rows.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="space-y-1.5">
        {rows.slice(0, MAX_ROWS).map(({ name, aside, detail }, index) => (
          <li key={index}>
            <div className="flex items-center justify-between gap-2">
              <span className="min-w-0">
                <Marked text={name} />
              </span>
              {aside}
            </div>
            {detail && (
              <p className="text-muted text-xs">
                <Marked text={detail} />
              </p>
            )}
          </li>
        ))}
        {rows.length > MAX_ROWS && (
          <li className="text-muted text-xs">and {formatCount(rows.length - MAX_ROWS, 'other')}</li>
        )}
      </ul>
    </Section>
  );
}
