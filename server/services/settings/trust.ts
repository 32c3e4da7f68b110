import type { ModelAgent } from '@/lib/routine/model';
import { type Definition, describeDefinition, needsTrust, type TrustItem } from '@/lib/trust/definition';
import { UserError } from '@/server/platform/errors';
import { MCP_FILE } from '@/server/project/layout';
import type { Project } from '@/server/project/project';
import { idOf, readTrust, removeTrust, writeTrust } from '@/server/project/trust-store';

function definitionsOf({ claude, agents }: Project): [source: string, Definition][] {
  const files: Pick<ModelAgent, 'source' | 'hooks' | 'mcpServers'>[] = [
    ...claude.hooksByFile.map(([source, hooks]) => ({ source, hooks })),
    { source: MCP_FILE, mcpServers: claude.mcpServers },
    ...[...agents.values()].filter((agent) => agent.kind === 'model' && needsTrust(agent)),
  ];
  return files.flatMap(({ source, hooks = [], mcpServers = {} }) =>
    [...hooks.map((hook) => ({ hook })), ...Object.entries(mcpServers).map(([name, server]) => ({ name, server }))].map(
      (definition): [string, Definition] => [source, definition],
    ),
  );
}

/** All that needs trust in the project, each definition once. */
export function listTrust(project: Project): TrustItem[] {
  const found = new Map<string, { definition: Definition; sources: Set<string> }>();
  for (const [source, definition] of definitionsOf(project)) {
    const id = idOf(definition);
    found.set(id, { definition, sources: (found.get(id)?.sources ?? new Set<string>()).add(source) });
  }
  return [...found].map(([id, { definition, sources }]) => ({
    id,
    ...describeDefinition(definition),
    source: [...sources].join(', '),
    trusted: readTrust(project.dir, id),
  }));
}

/** `ids` are those that the person saw, so what has changed since is not trusted with them. */
export function grantTrust(project: Project, ids: string[], by: string): TrustItem[] {
  const current = new Set(listTrust(project).map(({ id }) => id));
  if (!ids.every((id) => current.has(id))) {
    throw new UserError('conflict', 'A definition has changed since it was shown, so nothing was trusted. Look again.');
  }
  for (const id of ids) writeTrust(project.dir, id, by);
  return listTrust(project);
}

export function revokeTrust(project: Project, ids: string[] | 'all'): TrustItem[] {
  if (ids === 'all') removeTrust(project.dir);
  else for (const id of ids) removeTrust(project.dir, id);
  return listTrust(project);
}
