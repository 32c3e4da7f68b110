import type { ReactNode } from 'react';
import { Contract } from '@/components/agents/contract';
import { describeContract } from '@/lib/routine/agent-summary';
import { STEP_KEYS } from '@/lib/routine/keys';
import { ProducedArtifacts } from '../artifact-fields';
import { condition, Flag, ListRow, name, number, prose } from '../controls';
import { useForm } from '../form/context';
import type { ControlProps, FieldTable } from '../form/field-table';
import { Group } from '../form/group';
import { type Spot, spotIn } from '../form/spot';
import { TableGroups } from '../form/table-fields';
import { TEXT } from '../values/scalar-box';
import { AgentChoice } from './agent-choice';
import { Checks } from './checks';
import { Dependencies } from './dependencies';
import { Heal, Idempotent } from './recovery';
import { ForEach, fansOut, Repeat } from './repetition';
import { EngineInputs, StepInputs } from './step-inputs';

const manyCalls = { group: 'Fan out or repeat', isRare: true };

const STEP_FIELDS: FieldTable<typeof STEP_KEYS> = {
  step: { label: 'Id', control: name('rename-step') },
  agent: { label: 'Agent', control: AgentChoice },
  description: { label: 'Description', control: prose('A note for readers') },
  inputs: { group: 'Inputs', label: 'Inputs', control: StepInputs },
  depends_on: { group: 'When it runs', label: 'Depends on', control: Dependencies },
  if: { group: 'When it runs', label: 'If', control: condition('Such as inputs.count > 0', 'start') },
  always: { group: 'When it runs', label: 'Always', control: Flag },
  for_each: { ...manyCalls, label: 'For each', control: ForEach },
  max_parallel: { ...manyCalls, label: 'At a time', control: number('8'), when: fansOut },
  repeat: { ...manyCalls, label: 'Repeat', control: Repeat },
  check: { group: 'Result', label: 'Checks', control: Checks },
  outputs: { group: 'Result', label: 'Artifacts', control: ProducedArtifacts },
  secret: { group: 'Result', label: 'Secret fields', control: SecretFields },
  cache: { group: 'Result', label: 'Cache', control: number('Off, or such as 1h') },
  timeout: { group: 'Failure', label: 'Timeout', control: number('30m') },
  continue_on_error: { group: 'Failure', label: 'Continue on error', control: Flag },
  idempotent: { group: 'Failure', label: 'Idempotent', control: Idempotent },
  heal: { group: 'Failure', label: 'Heal', control: Heal },
};

function SecretFields(props: ControlProps): ReactNode {
  const { analysis, step } = useForm();
  const fields = step ? describeContract(analysis.scopes.outputOf(step)).fields : [];
  return <ListRow {...props} element={{ ...TEXT, choices: fields.map(({ path }) => path.replaceAll('[]', '.0')) }} />;
}

export function StepForm({ spot }: { spot: Spot }): ReactNode {
  const { analysis, step } = useForm();
  return (
    <TableGroups spot={spot} keys={STEP_KEYS} table={STEP_FIELDS}>
      <EngineInputs inputs={spotIn(spot, 'inputs')} />
      {step && (
        <Group title="What it gives" isIdle>
          <Contract label="Output" shape={analysis.scopes.resultOf(step)} />
        </Group>
      )}
    </TableGroups>
  );
}
