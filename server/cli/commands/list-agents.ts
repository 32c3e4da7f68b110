import { summaryOf } from '@/lib/routine/agent-summary';
import { allAgents, warningsOf } from '@/server/project/agent-catalog';
import { loadProject } from '@/server/project/project';
import { harmless, table } from '../terminal';

const DESCRIPTION_LENGTH = 80;

export async function listAgents(options: { project: string; json?: boolean }): Promise<number> {
  const project = await loadProject(options.project);
  const agents = [...allAgents(project), ...project.hiddenAgents].map((agent) => ({
    ...summaryOf(agent),
    warnings: warningsOf(project, agent),
    ...(project.hiddenAgents.includes(agent) && { hidden: true }),
  }));
  const rows = agents.map(({ name, kind, source, description, hidden }) => {
    const line = (hidden ? 'Hidden by another of this name.' : description).replace(/[\s\p{Cc}]+/gu, ' ');
    return [
      harmless(name),
      kind,
      harmless(source),
      line.length > DESCRIPTION_LENGTH ? `${line.slice(0, DESCRIPTION_LENGTH - 1)}…` : line,
    ];
  });
  const text = options.json
    ? JSON.stringify(agents, null, 2)
    : table([['NAME', 'KIND', 'SOURCE', 'DESCRIPTION'], ...rows]);
  process.stdout.write(`${text}\n`);
  for (const file of project.context.brokenAgents?.values() ?? []) {
    process.stderr.write(`${file} is left out, as it has errors. "routinely lint" shows them.\n`);
  }
  const warned = agents.filter(({ warnings }) => warnings.length > 0).length;
  if (warned > 0 && !options.json)
    process.stderr.write(
      `${warned} ${warned === 1 ? 'has' : 'have'} warnings. "routinely describe-agent NAME" shows them.\n`,
    );
  return 0;
}
