import type { Outputs } from '@/components/api/client';
import { hasWords } from '@/components/ui/has-words';
import { LIBRARY_SOURCE, summaryOf } from '@/lib/routine/agent-summary';

export type ListedAgent = Outputs['agents']['list']['agents'][number];

/** An agent is in the first that it fits. */
const GROUPS: Record<string, (listed: ListedAgent) => boolean> = {
  'Built in': ({ agent }) => agent.kind === 'built-in',
  Routines: ({ agent }) => agent.kind === 'routine' && agent.source !== LIBRARY_SOURCE,
  'Inside routines': ({ home }) => home !== undefined,
  Bundled: ({ agent }) => agent.source === LIBRARY_SOURCE,
  'Commands and skills': ({ agent }) => agent.kind === 'model' && agent.task !== undefined,
  Shared: () => true,
};
const ORDER = ['Built in', 'Shared', 'Routines', 'Commands and skills', 'Inside routines', 'Bundled'];

const groupOf = (listed: ListedAgent) => Object.keys(GROUPS).find((title) => GROUPS[title]?.(listed));

/** Those that have every word of the search, under their titles. */
export function groupAgents(agents: ListedAgent[], search: string): [title: string, agents: ListedAgent[]][] {
  const matches = agents.filter(({ agent }) => {
    const { name, kind, source, description, tools } = summaryOf(agent);
    return hasWords(`${name} ${kind} ${source} ${description} ${tools}`, search);
  });
  return ORDER.flatMap((title) => {
    const members = matches.filter((listed) => groupOf(listed) === title);
    return members.length > 0 ? [[title, members]] : [];
  });
}
