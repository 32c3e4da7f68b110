import type { ReactNode } from 'react';
import { CONCURRENCY_KEYS, WORKSPACE_KEYS } from '@/lib/routine/isolation';
import { Flag, number, template } from './controls';
import { useEdit } from './form/context';
import type { ControlProps, FieldTable } from './form/field-table';
import { AddButton, Nested, RemoveButton, Row } from './form/row';
import { plainAt, removing, setting } from './form/spot';
import { TableFields, UnknownKeys } from './form/table-fields';

const CONCURRENCY_FIELDS: FieldTable<typeof CONCURRENCY_KEYS> = {
  limit: { label: 'Runs at once', control: number('1') },
  key: { label: 'For each value of', control: template('One limit for all runs', 'launch') },
  cancel_previous: { label: 'Cancel previous', control: Flag },
};

const WORKSPACE_FIELDS: FieldTable<typeof WORKSPACE_KEYS> = {
  ref: { label: 'Git ref', control: template('A branch, tag or commit', 'launch') },
};

const Limit = number('No limit');

export function Concurrency(props: ControlProps): ReactNode {
  const edit = useEdit();
  const { spot } = props;
  if (spot.node?.kind === 'map') return <Settings {...props} keys={CONCURRENCY_KEYS} table={CONCURRENCY_FIELDS} />;
  const expand = () => edit(setting(spot, { limit: plainAt(spot) ?? 1 }));
  return (
    <>
      <Limit {...props} />
      <AddButton label="Add a key, or cancel previous runs" text="Key, or cancel previous" onClick={expand} />
    </>
  );
}

export function Workspace(props: ControlProps): ReactNode {
  const edit = useEdit();
  if (props.spot.node?.kind === 'map') return <Settings {...props} keys={WORKSPACE_KEYS} table={WORKSPACE_FIELDS} />;
  const add = () => edit(setting(props.spot, { ref: 'HEAD' }));
  return (
    <Row {...props} heading={null}>
      <AddButton label="Add a Git worktree for each run" text="Git worktree for each run" onClick={add} />
    </Row>
  );
}

function Settings({ keys, table, ...props }: ControlProps & Parameters<typeof TableFields>[0]): ReactNode {
  const edit = useEdit();
  const settings = { spot: props.spot, keys, table };
  return (
    <Row {...props} hasRows actions={<RemoveButton label={props.label} onClick={() => edit(removing(props.spot))} />}>
      <Nested>
        <TableFields {...settings} />
        <UnknownKeys {...settings} />
      </Nested>
    </Row>
  );
}
