import { groupBy } from '@/lib/collections';
import type { ModelAgent } from '@/lib/routine/model';
import { type Definition, describeDefinition, isProjects, needsTrust, type TrustItem } from '@/lib/trust/definition';
import { destinationOf, grantOf, hostsOf } from '@/lib/trust/grants';
import { UserError } from '@/server/platform/errors';
import { MCP_FILE, SETTINGS_FILE } from '@/server/project/layout';
import type { Project } from '@/server/project/project';
import { idOf, readTrust, removeTrust, writeTrust } from '@/server/project/trust-store';

type Found = { source: string; definition: Definition; isForPrompts: boolean };

function definitionsOf({ claude, agents, settings }: Project): Found[] {
  const from = (source: string, isForPrompts: boolean, definitions: (Definition | undefined)[]): Found[] =>
    definitions.flatMap((definition) => (definition ? [{ source, definition, isForPrompts }] : []));
  const programsOf = ({ hooks = [], mcpServers = {} }: Pick<ModelAgent, 'hooks' | 'mcpServers'>): Definition[] => [
    ...hooks.map((hook) => ({ hook })),
    ...Object.entries(mcpServers).map(([name, server]) => ({ name, server })),
  ];
  return [
    ...claude.hooksByFile.flatMap(([file, hooks]) => from(file, false, programsOf({ hooks }))),
    ...from(MCP_FILE, false, programsOf({ mcpServers: claude.mcpServers })),
    ...[...agents.values()].flatMap((agent) =>
      agent.kind === 'model' && isProjects(agent)
        ? from(agent.source, !needsTrust(agent), [...programsOf(agent), grantOf(agent)])
        : [],
    ),
    ...from('.claude/settings*.json', true, [grantOf(claude)]),
    ...from(SETTINGS_FILE, true, [hostsOf(settings.networkAllow)]),
    ...from(
      SETTINGS_FILE,
      true,
      Object.keys(settings.providers).map((name) => destinationOf(name, settings)),
    ),
  ];
}

/** All that needs trust in the project, each definition once. */
export function listTrust(project: Project): TrustItem[] {
  const found = groupBy(definitionsOf(project), ({ definition }) => idOf(definition));
  return [...found].map(([id, all]) => {
    const { title, ...described } = describeDefinition((all[0] as Found).definition);
    const isForPrompts = all.every((each) => each.isForPrompts);
    return {
      id,
      ...described,
      title: isForPrompts ? `${title}, for "run -p"` : title,
      source: [...new Set(all.map(({ source }) => source))].join(', '),
      ...(isForPrompts && { isForPrompts }),
      trusted: readTrust(project.dir, id),
    };
  });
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
