import { useQuery } from '@tanstack/react-query';
import { Bot, FileCheck, History, Play, SquareTerminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Outputs } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { useCan } from '@/components/api/use-can';
import { PageHeader } from '@/components/shell/page-header';
import { Badge } from '@/components/ui/badge';
import { Button, buttonClass } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Section } from '@/components/ui/section';
import { LazyRunDialog } from './lazy-run-dialog';

type Details = Outputs['routines']['get'];
type Criterion = NonNullable<Details['checklist']>['criteria'][number];

const LIST = 'divide-y rounded-lg border bg-raised';

/** A Markdown checklist as Routinely reads it. It is only shown: its file is changed in a text editor. */
export function ChecklistPage({ name }: { name: string }): ReactNode {
  const query = useQuery(api.routines.get.queryOptions({ name }));
  const [isStarting, setStarting] = useState(false);
  const canRun = useCan('operator');
  const actions = (
    <>
      <Link href={`/runs?routine=${encodeURIComponent(name)}`} className={buttonClass()}>
        <History className="size-3.5" /> Runs
      </Link>
      {canRun && (
        <Button variant="primary" icon={Play} disabled={!query.data?.routine} onClick={() => setStarting(true)}>
          Run
        </Button>
      )}
    </>
  );
  return (
    <>
      <PageHeader parent={{ href: '/routines', label: 'Routines' }} title={name} actions={actions} />
      <div className="flex min-h-0 flex-1 flex-col overflow-auto">
        <Loaded query={query} what="the checklist">
          {(details) => <Checklist {...details} />}
        </Loaded>
      </div>
      {isStarting && <LazyRunDialog name={name} onClose={() => setStarting(false)} />}
    </>
  );
}

function Checklist({ name, description, file, findings, checklist }: Details): ReactNode {
  const { trigger = [], steps = [], criteria = [], commands = [] } = checklist ?? {};
  return (
    <article aria-label="Checklist" className="wrap-anywhere mx-auto w-full max-w-3xl space-y-6 p-4 md:p-6">
      <header className="space-y-1">
        <div className="flex items-center gap-2">
          <h2 className="font-semibold text-base">{description ?? name}</h2>
          <Badge tone="neutral">checklist</Badge>
        </div>
        <p className="text-muted">
          <Inline text={`Read from \`${file}\`. Edit that file, and this page follows.`} />
        </p>
      </header>
      {findings.map(({ severity, message }) => (
        <Notice key={message} tone={severity === 'error' ? 'bad' : 'warn'}>
          {message}
        </Notice>
      ))}
      {trigger.length > 0 && (
        <Section title="When to run it">
          <Inline text={trigger.join('\n')} />
        </Section>
      )}
      <Section title="Steps, which an agent carries out">
        <ol className={LIST}>
          {steps.map((text, index) => (
            <li key={index} className="flex gap-3 px-3 py-2">
              <span className="w-4 shrink-0 text-right text-faint tabular-nums">{index + 1}</span>
              <Inline text={text} />
            </li>
          ))}
        </ol>
      </Section>
      {criteria.length > 0 && (
        <Section title="Done when">
          <ul className={LIST}>
            {criteria.map((criterion, index) => (
              <CriterionRow key={index} {...criterion} />
            ))}
          </ul>
        </Section>
      )}
      {commands.length > 0 && (
        <Section title="Commands that run without asking">
          <Inline text={commands.map((command) => `\`${command}\``).join('  ')} />
        </Section>
      )}
    </article>
  );
}

function CriterionRow({ text, checks, isJudged }: Criterion): ReactNode {
  const [first] = checks;
  const Icon = !first ? Bot : 'file' in first ? FileCheck : SquareTerminal;
  const how = !first ? 'Judged by the verifier' : isJudged ? 'By machine, then the verifier' : 'Checked by machine';
  return (
    <li className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1 px-3 py-2">
      <Inline text={text} />
      <span className="flex items-center gap-1.5 text-faint text-xs">
        <Icon className="size-3.5" /> {how}
      </span>
    </li>
  );
}

function Inline({ text }: { text: string }): ReactNode {
  return (
    <span className="min-w-0 whitespace-pre-wrap">
      {text.split(/(?<!`)`([^`\n]+)`/).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <code key={index} className="rounded-sm border bg-sunken px-1 py-px text-xs">
            {part}
          </code>
        ),
      )}
    </span>
  );
}
