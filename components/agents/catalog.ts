import type { Outputs } from '@/components/api/client';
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
  const words = search.toLowerCase().split(/\s+/);
  const matches = agents.filter(({ agent }) => {
    const { name, kind, source, description, tools } = summaryOf(agent);
    return words.every((word) => `${name} ${kind} ${source} ${description} ${tools}`.toLowerCase().includes(word));
  });
  return ORDER.flatMap((title) => {
    const members = matches.filter((listed) => groupOf(listed) === title);
    return members.length > 0 ? [[title, members]] : [];
  });
}
