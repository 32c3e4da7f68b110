import { describeContract, settingLines, settingsOf, summaryOf } from '@/lib/routine/agent-summary';
import type { AgentDefinition, JsonSchema } from '@/lib/routine/model';
import { shapeOfSchema } from '@/lib/routine/shape';
import { allAgents, callersOf, findAgent, warningsOf } from '@/server/project/agent-catalog';
import { loadProject } from '@/server/project/project';
import { harmless, table } from '../terminal';

export async function describeAgent(name: string, options: { project: string; json?: boolean }): Promise<number> {
  const project = await loadProject(options.project);
  const agents = allAgents(project);
  const agent = findAgent(project, name, agents);
  const namesakes = [...agents, ...project.hiddenAgents].filter((other) => other.name === name && other !== agent);
  const warnings = warningsOf(project, agent);
  const callers = callersOf(project, agent);
  const contract = { input_schema: agent.inputSchema ?? null, output_schema: agent.outputSchema ?? null };
  const document = { ...settingsOf(agent), ...summaryOf(agent), ...contract, used_by: callers, warnings };
  process.stdout.write(
    `${options.json ? JSON.stringify(document, null, 2) : harmless(formatAgent(agent, callers, warnings))}\n`,
  );
  for (const { source } of namesakes) process.stderr.write(`${source} declares another agent of this name.\n`);
  return 0;
}

function formatAgent(agent: AgentDefinition, callers: string[], warnings: string[]): string {
  const prompt = agent.kind === 'model' ? agent.systemPrompt : undefined;
  const facts = [['kind', agent.kind], ['source', agent.source], ...settingLines(agent)];
  if (callers.length > 0) facts.push(['used by', callers.join(', ')]);
  const section = (title: string, lines: string[]): string => [title, ...lines.map((line) => `  ${line}`)].join('\n');
  return [
    [agent.name, agent.description].filter(Boolean).join(': '),
    table(facts),
    ...(warnings.length > 0 ? [section('Warnings', warnings)] : []),
    section('Inputs', formatContract(agent.inputSchema)),
    section('Output', formatContract(agent.outputSchema)),
    ...(prompt ? [section('System prompt', prompt.trimEnd().split('\n'))] : []),
    ...(agent.kind === 'model' && agent.task ? [section('Task', agent.task.text.split('\n'))] : []),
  ].join('\n\n');
}

function formatContract(schema: JsonSchema | undefined): string[] {
  const { whole, fields } = describeContract(shapeOfSchema(schema));
  const rows = fields.map(({ path, type, need, note }) => [path, type, need, note]);
  return [...(whole ? [whole] : []), ...(rows.length > 0 ? table(rows).split('\n') : [])];
}
