'use client';

import { useQuery } from '@tanstack/react-query';
import { ArrowLeft, SearchX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { AgentIcon } from '@/components/graph/agent-icon';
import { PageHeader } from '@/components/shell/page-header';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { SearchField } from '@/components/ui/fields';
import { Link } from '@/components/ui/link';
import { useWideScreen } from '@/components/ui/measure';
import { Notice } from '@/components/ui/notice';
import { useRowKeys } from '@/components/ui/row-keys';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { ShowMore } from '@/components/ui/show-more';
import { EmptyState, NotFound } from '@/components/ui/states';
import { TONE_TEXT } from '@/components/ui/tone';
import { summaryOf } from '@/lib/routine/agent-summary';
import type { AgentDefinition } from '@/lib/routine/model';
import { AgentDetails } from './agent-details';
import { agentParams } from './agent-path';
import { groupAgents, type ListedAgent } from './catalog';

function search(text: string): void {
  setSearchParams({ q: text || undefined });
}

function choose(agent: AgentDefinition | undefined): void {
  setSearchParams({ agent: undefined, source: undefined, run: undefined, ...(agent && agentParams(agent)) }, 'push');
}

export function AgentsPage(): ReactNode {
  useRowKeys();
  const query = useQuery(api.agents.list.queryOptions());
  const text = useSearchParam('q') ?? '';
  return (
    <>
      <PageHeader title="Agents" actions={<SearchField label="Search agents" value={text} onSearch={search} />} />
      <div className="flex min-h-0 flex-1">
        <Loaded query={query} what="the agents">
          {(catalog) => <Catalog {...catalog} text={text} />}
        </Loaded>
      </div>
    </>
  );
}

function Catalog({
  agents,
  brokenFiles,
  text,
}: {
  agents: ListedAgent[];
  brokenFiles: string[];
  text: string;
}): ReactNode {
  const [name, source] = [useSearchParam('agent'), useSearchParam('source')];
  const isWide = useWideScreen();
  const groups = groupAgents(agents, text);
  const named = agents.find(({ agent }) => agent.name === name && (source === undefined || agent.source === source));
  const shown = name === undefined && isWide ? groups[0]?.[1][0] : named;
  return (
    <>
      {(isWide || name === undefined) && (
        <nav
          aria-label="Agents"
          className={cn('flex flex-col overflow-auto pb-2', isWide ? 'w-72 shrink-0 border-r' : 'flex-1')}
        >
          {brokenFiles.length > 0 && (
            <div className="p-2 pb-0 text-xs">
              <Notice tone="bad" title="Left out, as they have errors">
                {brokenFiles.join('\n')}
                <Link href="/routines" className="block text-accent hover:underline">
                  See the errors
                </Link>
              </Notice>
            </div>
          )}
          {groups.map(([title, members]) => (
            <section key={title} aria-label={title} className="px-2">
              <h2 className="px-2 pt-3 pb-1 font-medium text-faint text-xs">{title}</h2>
              <ShowMore items={members} first={30}>
                {(first) =>
                  first.map((listed, index) => <AgentRow key={index} listed={listed} isCurrent={listed === shown} />)
                }
              </ShowMore>
            </section>
          ))}
          {groups.length === 0 && (
            <EmptyState
              icon={SearchX}
              title={`No agent matches "${text}"`}
              action={<Button onClick={() => search('')}>Clear the search</Button>}
            >
              Names, kinds, sources, tools and descriptions are searched.
            </EmptyState>
          )}
        </nav>
      )}
      {(isWide || name !== undefined) && (
        <div key={`${shown?.agent.name} ${shown?.agent.source}`} className="flex min-w-0 flex-1 flex-col overflow-auto">
          {!isWide && (
            <Button variant="ghost" icon={ArrowLeft} onClick={() => choose(undefined)} className="mt-2 ml-2 self-start">
              All agents
            </Button>
          )}
          {shown && <AgentDetails listed={shown} />}
          {!shown && name !== undefined && (
            <NotFound title={`There is no agent "${name}"`} href="/agents" label="All agents">
              It may have been renamed or removed, or its file may have errors.
            </NotFound>
          )}
        </div>
      )}
    </>
  );
}

function AgentRow({
  listed: { agent, home, warnings },
  isCurrent,
}: {
  listed: ListedAgent;
  isCurrent: boolean;
}): ReactNode {
  return (
    <button
      type="button"
      data-row
      aria-current={isCurrent || undefined}
      onClick={() => choose(agent)}
      className="flex w-full gap-2.5 rounded-md px-2 py-1.5 text-left hover:bg-hover aria-[current]:bg-pressed"
    >
      <span className="pt-0.75 text-faint">
        <AgentIcon name={agent.name} kind={agent.kind} />
      </span>
      <span className="min-w-0 flex-1">
        <span className="flex items-baseline justify-between gap-2">
          <span className="truncate font-medium">{agent.name}</span>{' '}
          <span className="truncate text-2xs text-faint">{home?.name}</span>
          {warnings.length > 0 && (
            <TriangleAlert role="img" aria-label="Has warnings" className={cn('size-3 shrink-0', TONE_TEXT.warn)} />
          )}
        </span>{' '}
        <span className="block truncate text-faint text-xs">{summaryOf(agent).description || agent.kind}</span>
      </span>
    </button>
  );
}
