import { type ReactNode, useState } from 'react';
import { useDocument } from '@/components/designer/document/context';
import { ConfirmDialog } from '@/components/ui/dialog';
import { Segmented } from '@/components/ui/segmented';
import type { Intent } from '@/lib/routine/edit/intent';
import { AGENT_KEYS } from '@/lib/routine/keys';
import { BUILT_IN_TOOLS } from '@/lib/routine/tool-list';
import { Flag, FlagOnByDefault, ListRow, lines, list, map, name, number, prose, text } from './controls';
import { useEdit, useForm } from './form/context';
import type { ControlProps, FieldTable } from './form/field-table';
import { Group } from './form/group';
import { keysOf, plainAt, removing, type Spot, setting, spotIn, writtenAt } from './form/spot';
import { TableGroups } from './form/table-fields';
import { Hooks, Permissions } from './guard-fields';
import { useModelAgentName } from './model-agents';
import { AgentSchema } from './schema/schema-fields';
import { TEXT } from './values/scalar-box';

const isProgram = (agent: Spot): boolean => keysOf(agent).includes('command');
const model = { group: 'Model', when: (agent: Spot) => !isProgram(agent) };
const limits = { ...model, group: 'Tools and limits' };
const program = { group: 'Program', when: isProgram };

const Name = name('rename-agent');
const Command = list(TEXT, 'The program, then each argument. It reads JSON on stdin and prints JSON.');

const AGENT_FIELDS: FieldTable<typeof AGENT_KEYS> = {
  name: { label: 'Name', control: NameAndKind },
  description: { label: 'Description', control: prose('What the agent does') },
  idempotent: { label: 'Idempotent', control: Flag },
  role: { ...model, label: 'Role', control: prose('Its job, in a line') },
  system_prompt: { ...model, label: 'System prompt', control: lines('Its instructions') },
  model: { ...model, label: 'Model', control: text('The default', ['haiku', 'sonnet', 'opus', 'auto']) },
  max_turns: { ...model, label: 'Max turns', control: number('20') },
  max_tokens: { ...model, label: 'Max tokens', control: number('By the model') },
  provider: { ...model, label: 'Provider', control: text('The default') },
  memory: { ...model, label: 'CLAUDE.md', control: FlagOnByDefault },
  tools: { ...limits, label: 'Tools', control: list({ ...TEXT, choices: BUILT_IN_TOOLS }) },
  subagents: { ...limits, label: 'Subagents', control: Subagents },
  allowed_paths: { ...limits, label: 'May read', control: list(TEXT) },
  write_paths: { ...limits, label: 'May write', control: list(TEXT) },
  permissions: { ...limits, label: 'Permissions', control: Permissions },
  hooks: { ...model, group: 'Hooks', label: 'Hooks', control: Hooks },
  command: { ...program, label: 'Command', control: Command },
  cwd: { ...program, label: 'Folder', control: text('The project folder') },
  env: {
    ...program,
    group: 'Environment',
    label: 'Environment',
    control: map('variable', TEXT, { syntax: 'template', place: 'env' }),
  },
  config: { group: 'Config', label: 'Config', control: map('setting', {}) },
  input_schema: { group: 'Input', label: 'input', control: AgentSchema },
  output_schema: { group: 'Output', label: 'output', control: AgentSchema },
};

function Subagents(props: ControlProps): ReactNode {
  return <ListRow {...props} element={useModelAgentName()} />;
}

function NameAndKind(props: ControlProps): ReactNode {
  return (
    <>
      <Name {...props} />
      {props.spot.parent && <Kind agent={props.spot.parent} />}
    </>
  );
}

function Kind({ agent }: { agent: Spot }): ReactNode {
  const edit = useEdit();
  const [isAsking, setAsking] = useState(false);
  const [kind, other] = isProgram(agent) ? ['program', 'model'] : ['model', 'program'];
  const groups = kind === 'model' ? ['Model', limits.group, 'Hooks'] : ['Program', 'Environment'];
  const leaving = Object.entries(AGENT_FIELDS)
    .filter(([key, field]) => keysOf(agent).includes(key) && groups.includes(field?.group ?? ''))
    .map(([key]) => spotIn(agent, key));
  const written = leaving.filter((spot) => String(plainAt(spot) ?? '') !== '').map(({ path }) => `"${path[0]}"`);
  const arriving = kind === 'model' ? [setting(spotIn(agent, 'command'), [''])] : [];
  const change: Intent = { type: 'batch', intents: [...arriving, ...leaving.map(removing)] };
  return (
    <div className="flex items-center gap-1">
      <span className="w-27 text-muted text-xs">Kind</span>
      <Segmented
        label="Kind"
        value={kind}
        options={[
          { value: 'model', label: 'Model' },
          { value: 'program', label: 'Program' },
        ]}
        onChange={(chosen) => chosen !== kind && (written.length > 0 ? setAsking(true) : edit(change))}
      />
      {isAsking && (
        <ConfirmDialog
          title={`Make it a ${other}?`}
          description={`This removes ${written.join(', ')}. You can undo it.`}
          confirm={`Make it a ${other}`}
          onConfirm={() => edit(change)}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  );
}

export function AgentForm({ spot }: { spot: Spot }): ReactNode {
  const document = useDocument();
  const own = writtenAt(spotIn(spot, 'name'));
  const callers = useForm().analysis.draft.steps.flatMap(({ id, agentName, repairerName, agent, team = [] }) => {
    const reached = [agent, ...team].flatMap((it) => (it?.kind === 'model' ? [it.name, ...(it.subagents ?? [])] : []));
    return id && [agentName?.text, repairerName?.text, ...reached].includes(own) ? id.text : [];
  });
  return (
    <TableGroups spot={spot} keys={AGENT_KEYS} table={AGENT_FIELDS}>
      <Group title="Called by">
        <div className="flex flex-wrap gap-x-3 gap-y-1 text-xs">
          {callers.length === 0 && <p className="text-faint">No step yet. Add one, and choose this agent.</p>}
          {callers.map((id, index) => (
            <button
              key={index}
              type="button"
              onClick={() => document.select({ steps: [id], from: 'elsewhere' })}
              className="truncate text-accent hover:underline"
            >
              {id}
            </button>
          ))}
        </div>
      </Group>
    </TableGroups>
  );
}
