import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { AgentIcon } from '@/components/graph/agent-icon';
import { routinePath } from '@/components/routines/routine-path';
import { Badge } from '@/components/ui/badge';
import { buttonClass } from '@/components/ui/button';
import { formatCount } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { Fact, Facts, Section } from '@/components/ui/section';
import { ShowMore } from '@/components/ui/show-more';
import { LIBRARY_SOURCE, settingLines, summaryOf } from '@/lib/routine/agent-summary';
import { shapeOfSchema } from '@/lib/routine/shape';
import { agentParams } from './agent-path';
import type { ListedAgent } from './catalog';
import { Contract } from './contract';
import { TrialForm } from './trial-form';
import { TrialResult } from './trial-result';

const CODE_KEYS = ['command', 'tools', 'allowed_paths', 'write_paths', 'allow', 'ask', 'deny'];

export function AgentDetails({ listed }: { listed: ListedAgent }): ReactNode {
  const { agent, home } = listed;
  const run = useSearchParam('run');
  const { description } = summaryOf(agent);
  const isRoutine = agent.kind === 'routine' && agent.source !== LIBRARY_SOURCE;
  const editor = isRoutine
    ? routinePath(agent.name)
    : home && `${routinePath(home.name)}?agent=${encodeURIComponent(agent.name)}`;
  return (
    <article aria-label={`Agent ${agent.name}`} className="@container mx-auto w-full max-w-6xl p-4 md:p-6">
      <header className="mb-5 flex items-start gap-3">
        <span className="grid size-9 shrink-0 place-items-center rounded-lg border bg-raised text-muted shadow-xs">
          <AgentIcon name={agent.name} kind={agent.kind} />
        </span>
        <div className="wrap-anywhere min-w-0 flex-1">
          <div className="flex items-center gap-2">
            <h2 className="font-semibold text-base">{agent.name}</h2>
            <Badge tone="neutral">{agent.kind}</Badge>
          </div>
          {description && (
            <p className="line-clamp-4 text-muted" title={description}>
              {description}
            </p>
          )}
        </div>
        {editor && (
          <Link href={editor} className={buttonClass()}>
            <Pencil className="size-3.5" /> Edit
          </Link>
        )}
      </header>
      <div className="grid @2xl:grid-cols-2 grid-cols-1 items-start gap-6">
        <Definition {...listed} />
        <Section title="Try it">
          <div className="space-y-4 rounded-lg border p-4">
            <TrialForm {...listed} onStarted={(id) => setSearchParams({ ...agentParams(agent), run: id })} />
            {run && <TrialResult key={run} id={run} />}
          </div>
        </Section>
      </div>
    </article>
  );
}

function Definition({ agent, usedBy, warnings }: ListedAgent): ReactNode {
  const variables = agent.kind === 'program' ? Object.keys(agent.env) : [];
  const settings = settingLines(agent).filter(([, text]) => text !== summaryOf(agent).description);
  return (
    <div className="space-y-5">
      {warnings.length > 0 && (
        <Notice tone="warn" title={formatCount(warnings.length, 'warning')}>
          {warnings.join('\n')}
        </Notice>
      )}
      <Facts>
        <Fact name="source">{agent.source}</Fact>
        {settings.map(([key, text]) => (
          <Fact key={key} name={key}>
            {CODE_KEYS.includes(key) ? <code className="text-xs">{text}</code> : text}
          </Fact>
        ))}
        {variables.length > 0 && <Fact name="env">{variables.join(', ')}</Fact>}
        <Fact name="used by">
          <div className="flex flex-wrap items-baseline gap-x-3">
            {usedBy.length === 0 && <span className="text-faint">No routine</span>}
            <ShowMore items={usedBy} first={20} className="-ml-2.5">
              {(shown) =>
                shown.map((name) => (
                  <Link key={name} href={routinePath(name)} className="text-accent hover:underline">
                    {name}
                  </Link>
                ))
              }
            </ShowMore>
          </div>
        </Fact>
      </Facts>
      <Section title="It takes">
        <Contract label="Inputs" shape={shapeOfSchema(agent.inputSchema)} />
      </Section>
      <Section title="It gives">
        <Contract label="Outputs" shape={shapeOfSchema(agent.outputSchema)} />
      </Section>
      {agent.kind === 'model' && <Prompt title="Task" text={agent.task?.text} />}
      {agent.kind === 'model' && <Prompt title="System prompt" text={agent.systemPrompt} />}
    </div>
  );
}

function Prompt({ title, text }: { title: string; text?: string }): ReactNode {
  if (!text) return null;
  return (
    <Section title={title}>
      <p className="wrap-anywhere whitespace-pre-wrap rounded-lg border bg-sunken px-3 py-2 text-xs">
        {text.trimEnd()}
      </p>
    </Section>
  );
}
