import type { ReactNode } from 'react';
import { ENGINE_INPUTS } from '@/lib/routine/engine-inputs';
import type { AgentDefinition } from '@/lib/routine/model';
import { shapeOfSchema } from '@/lib/routine/shape';
import { inputSyntax } from '@/lib/routine/step-inputs';
import { useForm } from '../form/context';
import type { ControlProps } from '../form/field-table';
import { Group } from '../form/group';
import { Row } from '../form/row';
import { keysOf, type Spot, spotIn } from '../form/spot';
import { useModelAgentName, withTeamChoices } from '../model-agents';
import type { Reading } from '../values/scalar-box';
import { MapFields, ValueField } from '../values/value-field';
import { contractOf, ENGINE_KEYS } from './input-contract';

function readingOf(agent: AgentDefinition | undefined, input: string): Reading {
  const syntax = inputSyntax(agent, input);
  return { syntax, place: syntax === 'condition' ? 'where' : 'plain' };
}

export function StepInputs(props: ControlProps): ReactNode {
  const { step } = useForm();
  const modelAgent = useModelAgentName();
  if (!step) return null;
  const shape = step.agent?.name === 'team' ? withTeamChoices(contractOf(step), modelAgent) : contractOf(step);
  return (
    <Row {...props} heading={null} hasRows={props.spot.node?.kind !== 'list'}>
      <div className="space-y-2.5">
        {shape.fields?.size === 0 && <p className="text-faint text-xs">This agent takes no inputs.</p>}
        <MapFields
          spot={props.spot}
          label={props.label}
          shape={shape}
          except={ENGINE_KEYS}
          noun="input"
          readingOf={(input) => readingOf(step.agent, input)}
          isTop
        />
      </div>
    </Row>
  );
}

/** The inputs that every step has, whatever its agent. */
export function EngineInputs({ inputs }: { inputs: Spot }): ReactNode {
  return (
    <Group title="Pacing" isIdle={!keysOf(inputs).some((key) => ENGINE_KEYS.includes(key))}>
      {Object.entries(ENGINE_INPUTS).map(([key, schema]) => (
        <ValueField
          key={key}
          spot={spotIn(inputs, key)}
          label={key}
          shape={shapeOfSchema(schema)}
          reading={readingOf(undefined, key)}
        />
      ))}
    </Group>
  );
}
