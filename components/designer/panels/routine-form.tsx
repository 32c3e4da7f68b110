import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { useDocument, useDocumentState } from '@/components/designer/document/context';
import { AgentIcon } from '@/components/graph/agent-icon';
import { ScheduleFields } from '@/components/schedules/schedule-fields';
import { DEFAULT_ENVIRONMENT, ENVIRONMENTS } from '@/lib/environments';
import { ACTIONS } from '@/lib/heal/actions';
import type { JsonObject } from '@/lib/json';
import { freeId } from '@/lib/routine/edit/ids';
import { CONSTRAINT_KEYS, ROUTINE_KEYS } from '@/lib/routine/keys';
import { UNKNOWN } from '@/lib/routine/shape';
import { Artifacts } from './artifact-fields';
import { list, map, number, prose, template, text } from './controls';
import { useEdit, useForm } from './form/context';
import type { ControlProps, FieldTable } from './form/field-table';
import { AddButton, Row } from './form/row';
import type { Spot } from './form/spot';
import { FIRST_FIELD_ID, TableFields, TableGroups } from './form/table-fields';
import { Hooks } from './guard-fields';
import { Concurrency, Workspace } from './isolation-fields';
import { RoutineInputs } from './schema/schema-fields';
import { Triggers } from './trigger-fields';
import { TEXT } from './values/scalar-box';
import { MapFields } from './values/value-field';

/** What it takes and gives, what it is made of, when it runs, and what holds it in. */
const ROUTINE_FIELDS: FieldTable<typeof ROUTINE_KEYS> = {
  name: { label: 'Name', control: text('That of its file') },
  description: { label: 'Description', control: prose('What the routine does') },
  inputs: { group: 'Inputs', label: 'Inputs', control: RoutineInputs },
  outputs: { group: 'Outputs', label: 'Outputs', control: Outputs },
  agents: { group: 'Agents', label: 'Agents', control: OwnAgents },
  artifacts: { group: 'Artifacts', label: 'Artifacts', control: Artifacts },
  schedule: { group: 'Schedule', label: 'Schedule', control: ScheduleFields },
  triggers: { group: 'Triggers', label: 'Triggers', control: Triggers },
  concurrency: { group: 'Runs at the same time', label: 'Concurrency', control: Concurrency },
  workspace: { group: 'Runs at the same time', label: 'Workspace', control: Workspace },
  environment: { group: 'Environment', label: 'Environment', control: text(DEFAULT_ENVIRONMENT, [...ENVIRONMENTS]) },
  runs_on: { group: 'Environment', label: 'Runs on', control: list(TEXT, 'Labels that its worker needs') },
  constraints: { group: 'Constraints', label: 'Constraints', control: Constraints },
  hooks: { group: 'Hooks', label: 'Hooks', control: Hooks },
  workflow: null,
};

const CONSTRAINT_FIELDS: FieldTable<typeof CONSTRAINT_KEYS> = {
  max_cost: { label: 'Max cost in $', control: number('10') },
  max_tokens: { label: 'Max unpriced tokens', control: number('5000000') },
  timeout: { label: 'Timeout', control: number('None') },
  max_heal_attempts: { label: 'Heal attempts', control: number('3') },
  heal_timeout: { label: 'Heal timeout', control: number('15m') },
  forbidden_actions: { label: 'Forbidden actions', control: list({ ...TEXT, choices: Object.keys(ACTIONS) }) },
};

export function RoutineForm({ spot }: { spot: Spot }): ReactNode {
  return <TableGroups spot={spot} keys={ROUTINE_KEYS} table={ROUTINE_FIELDS} />;
}

const NamedOutputs = map('output', UNKNOWN, { syntax: 'template', place: 'plain' });
const OneOutput = template('One value for a calling routine', 'plain');

function Outputs(props: ControlProps): ReactNode {
  const { node } = props.spot;
  return node?.kind === 'scalar' && node.value !== null ? <OneOutput {...props} /> : <NamedOutputs {...props} />;
}

function Constraints(props: ControlProps): ReactNode {
  const { spot, label } = props;
  return (
    <Row {...props} heading={null} hasRows>
      <div className="space-y-2">
        <TableFields spot={spot} keys={CONSTRAINT_KEYS} table={CONSTRAINT_FIELDS} />
        <MapFields
          spot={spot}
          label={label}
          shape={UNKNOWN}
          except={Object.keys(CONSTRAINT_FIELDS)}
          noun="constraint"
          isTop
        />
      </div>
    </Row>
  );
}

function OwnAgents(props: ControlProps): ReactNode {
  const document = useDocument();
  const edit = useEdit();
  const shared = useDocumentState(({ context }) => context.agents);
  const agents = useForm().analysis.draft.agents.map(({ definition }) => definition);

  /** The focus follows, as the button that had it goes. */
  function open(agent: string): HTMLTextAreaElement | null {
    flushSync(() => document.select({ steps: [], agent, from: 'elsewhere' }));
    const name = window.document.querySelector<HTMLTextAreaElement>(`#${FIRST_FIELD_ID}`);
    name?.focus();
    return name;
  }

  function add(base: string, keys: JsonObject): void {
    const name = freeId(base, [...shared.keys(), ...agents.map((agent) => agent.name)]);
    if (edit({ type: 'add-agent', agent: { name, ...keys } })) open(name)?.select();
  }

  return (
    <Row {...props} heading={null}>
      <ul className="-mx-2">
        {agents.map(({ name, kind }, index) => (
          <li key={index}>
            <button
              type="button"
              aria-label={`Edit the agent ${name}`}
              onClick={() => open(name)}
              className="flex h-7 w-full items-center gap-2 rounded-md px-2 text-faint text-xs hover:bg-hover"
            >
              <AgentIcon name={name} kind={kind} />
              <span className="flex-1 truncate text-left font-medium font-mono text-ink">{name}</span>
              <span className="text-2xs">{kind}</span>
              <ChevronRight className="size-3.5" />
            </button>
          </li>
        ))}
      </ul>
      <div className="flex gap-3">
        <AddButton label="Add a model agent" text="Model" onClick={() => add('assistant', {})} />
        <AddButton label="Add a program agent" text="Program" onClick={() => add('program', { command: [''] })} />
      </div>
    </Row>
  );
}
