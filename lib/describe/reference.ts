import { ARTIFACT_KEYS } from '@/lib/artifacts/artifact';
import { describeContract, summaryOf } from '@/lib/routine/agent-summary';
import { FILTER_NOTES } from '@/lib/routine/assist/filter-notes';
import { BUILT_IN_AGENTS } from '@/lib/routine/built-ins';
import { ENGINE_INPUTS } from '@/lib/routine/engine-inputs';
import { CONCURRENCY_KEYS, WORKSPACE_KEYS } from '@/lib/routine/isolation';
import {
  AGENT_KEYS,
  CHECK_KEYS,
  CONSTRAINT_KEYS,
  HEAL_KEYS,
  type KeyTable,
  ROUTINE_KEYS,
  STEP_KEYS,
} from '@/lib/routine/keys';
import type { AgentDefinition, JsonSchema } from '@/lib/routine/model';
import { shapeOfSchema } from '@/lib/routine/shape';
import { ROUTINE_END_KEYS, TRIGGER_KEYS, WEBHOOK_KEYS } from '@/lib/triggers/trigger';

// What a model needs in order to write a routine. It is made from the checker's own tables, so it cannot fall behind.

const MAX_AGENTS = 150;
const MAX_DESCRIPTION = 240;

const TABLES: Record<string, KeyTable> = {
  'A routine': ROUTINE_KEYS,
  constraints: CONSTRAINT_KEYS,
  concurrency: CONCURRENCY_KEYS,
  workspace: WORKSPACE_KEYS,
  'A step': STEP_KEYS,
  'A check that is a map': CHECK_KEYS,
  heal: HEAL_KEYS,
  'An artifact (templates read artifacts.NAME.path, .value, and .previous from the last run)': ARTIFACT_KEYS,
  'A trigger (its templates read trigger.body and trigger.headers)': TRIGGER_KEYS,
  webhook: WEBHOOK_KEYS,
  'routine, in a trigger': ROUTINE_END_KEYS,
  'An agent (with "command" it is a program, otherwise a model)': AGENT_KEYS,
};

export const EXAMPLE = `name: summarise-page
description: Fetch a page, summarise it, and keep the summary once a person agrees.
inputs:
  url: { type: string, format: uri }
agents:
  - name: summariser
    role: Summarise the page in three sentences.
    output_schema: { type: object, required: [summary], properties: { summary: { type: string } } }
workflow:
  - step: fetch
    agent: http
    inputs:
      url: "{{ inputs.url }}"
  - step: summarise
    agent: summariser
    inputs:
      page: "{{ workflow.fetch.output.body }}"
  - step: agree
    agent: approval
    inputs:
      title: Keep this summary?
      details: "{{ workflow.summarise.output.summary }}"
  - step: keep
    agent: shell
    depends_on: [agree]
    inputs:
      command: printf '%s\\n' {{ workflow.summarise.output.summary }} > summary.txt
outputs:
  summary: "{{ workflow.summarise.output.summary }}"
`;

const TEMPLATES = `Templates are Liquid, and read inputs.NAME, workflow.STEP.output, workflow.STEP.status, workflow.STEP.error, \
constraints, config, secrets.NAME and run (id, url, started_at). Steps run in parallel unless one reads another or \
lists it in depends_on. A value that is exactly one {{ … }} keeps its type. A condition is a bare expression, such as \
workflow.test.output.exit_code == 0; put brackets where "and" meets "or". Values are quoted for you in a shell command \
and encoded in a URL. Durations are 90s, 5m, 2h or 3d. Failures are retried and healed without being asked for.`;

export function languageReference(): string {
  const filters = Object.values(FILTER_NOTES).map(([usage]) => usage);
  return [
    `# The language\nA routine is a YAML file whose steps each call an agent.\n\n${EXAMPLE}`,
    ...Object.entries(TABLES).map(([title, table]) => `## ${title}\n${keyLines(table)}`),
    `## Templates\n${TEMPLATES}\nFilters: ${filters.join(' | ')}`,
    `## Inputs that every step may have\n${contractLines({ type: 'object', properties: ENGINE_INPUTS })}`,
    `# Built-in agents\n${Object.values(BUILT_IN_AGENTS).map(agentLines).join('\n')}`,
  ].join('\n\n');
}

interface ProjectNames {
  agents: AgentDefinition[];
  configNames: string[];
  secretNames: string[];
}

/** Names and contracts only: no prompt, command or value of the project's. */
export function projectReference({ agents, configNames, secretNames }: ProjectNames): string {
  const more = agents.slice(MAX_AGENTS).map(({ name }) => name);
  return [
    agents.length > 0 &&
      `# Other agents that steps may call\n${agents.slice(0, MAX_AGENTS).map(agentLines).join('\n')}`,
    more.length > 0 && `More agents: ${more.join(', ')}`,
    `Names in config: ${configNames.join(', ') || 'none'}`,
    `Secrets that the server may read: ${secretNames.join(', ') || 'none'}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function keyLines(table: KeyTable): string {
  return Object.entries(table)
    .map(([key, { type, required, alias, description }]) => {
      const notes = [type !== 'any' && type, required && 'required', alias && `or ${alias}`].filter(Boolean);
      return `- ${key}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}: ${description}`;
    })
    .join('\n');
}

function agentLines(agent: AgentDefinition): string {
  const { name, description } = summaryOf(agent);
  const gives = agent.kind === 'model' && !agent.outputSchema ? '- text' : contractLines(agent.outputSchema);
  const about = description.replace(/\s+/g, ' ').slice(0, MAX_DESCRIPTION).toWellFormed();
  return `## ${name}\n${about}\nTakes:\n${contractLines(agent.inputSchema)}\nGives:\n${gives}`;
}

function contractLines(schema: JsonSchema | undefined): string {
  const { whole, fields } = describeContract(shapeOfSchema(schema));
  const lines = fields.map(({ path, type, need, note }) =>
    `- ${path} (${[type, need].filter(Boolean).join(', ')}) ${note}`.trimEnd(),
  );
  return [...(whole ? [`- ${whole}`] : []), ...lines].join('\n');
}
