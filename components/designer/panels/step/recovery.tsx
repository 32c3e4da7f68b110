import type { ReactNode } from 'react';
import { useDocumentState } from '@/components/designer/document/context';
import { readBoolean } from '@/lib/routine/input-text';
import { HEAL_KEYS } from '@/lib/routine/keys';
import { list, number } from '../controls';
import { Choice } from '../form/choice';
import { useEdit, useForm } from '../form/context';
import type { ControlProps, FieldTable } from '../form/field-table';
import { Nested, Row } from '../form/row';
import { removing, type Spot, setting, writtenAt } from '../form/spot';
import { TableFields, UnknownKeys } from '../form/table-fields';
import { TEXT } from '../values/scalar-box';

const HEAL_FIELDS: FieldTable<typeof HEAL_KEYS> = {
  max_attempts: { label: 'Attempts', control: number('As the routine says') },
  mode: { label: 'Mode', control: Mode },
  repair: { label: 'Repair by', control: Repairer },
  allow: { label: 'May patch', control: list(TEXT) },
};

function Mode(props: ControlProps): ReactNode {
  const edit = useEdit();
  const written = writtenAt(props.spot);
  return (
    <Row {...props} isInline>
      <Choice
        value={written === 'auto' ? '' : written}
        options={[
          ['', 'Apply by itself'],
          ['ask', 'Ask first'],
          ['observe', 'Only record'],
        ]}
        onChange={(mode) => edit(mode === '' ? removing(props.spot) : setting(props.spot, mode))}
      />
    </Row>
  );
}

function Repairer(props: ControlProps): ReactNode {
  const edit = useEdit();
  const own = useForm().analysis.draft.agents.map(({ name }) => name.text);
  const shared = useDocumentState(({ context }) => context.agents);
  const names = [...new Set([...own, ...shared.keys()])];
  return (
    <Row {...props} isInline>
      <Choice
        value={writtenAt(props.spot)}
        options={[['', 'No agent'], ...names.map((name): [string, string] => [name, name])]}
        onChange={(name) => edit(name === '' ? removing(props.spot) : setting(props.spot, name))}
      />
    </Row>
  );
}

/** True, false, or left to a default that is neither. */
function Decision({ spot, words }: { spot: Spot; words: [unset: string, yes: string, no: string] }): ReactNode {
  const edit = useEdit();
  const written = spot.node?.kind === 'map' ? 'true' : writtenAt(spot);
  return (
    <Choice
      value={String(readBoolean(written) ?? written)}
      options={[
        ['', words[0]],
        ['true', words[1]],
        ['false', words[2]],
      ]}
      onChange={(choice) => edit(choice === '' ? removing(spot) : setting(spot, choice === 'true'))}
    />
  );
}

export function Idempotent(props: ControlProps): ReactNode {
  const { step } = useForm();
  const byAgent = step?.agent?.idempotent ? 'As the agent says: yes' : 'As the agent says';
  return (
    <Row {...props} isInline>
      <Decision spot={props.spot} words={[byAgent, 'Yes', 'No']} />
    </Row>
  );
}

export function Heal(props: ControlProps): ReactNode {
  const isMap = props.spot.node?.kind === 'map';
  const settings = { spot: { ...props.spot, emptied: true }, keys: HEAL_KEYS, table: HEAL_FIELDS };
  return (
    <>
      <Row {...props} isInline hasRows={isMap}>
        <Decision spot={props.spot} words={['If safe to repeat', 'Always', 'Never']} />
      </Row>
      {(isMap || readBoolean(writtenAt(props.spot))) && (
        <Nested>
          <TableFields {...settings} />
          <UnknownKeys {...settings} />
        </Nested>
      )}
    </>
  );
}
