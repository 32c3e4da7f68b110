import { FileCode } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDocument } from '@/components/designer/document/context';
import { IconButton } from '@/components/ui/button';
import { textOf } from '@/lib/json';
import type { KeyTable } from '@/lib/routine/keys';
import { useEdit } from './context';
import type { Field } from './field-table';
import { Group } from './group';
import { RemoveButton, Row } from './row';
import { keyOf, keysOf, plainAt, removing, type Spot, spotIn } from './spot';

/** The designer moves the focus here. */
export const FIRST_FIELD_ID = 'inspector-first-field';

interface TableProps {
  spot: Spot;
  keys: KeyTable;
  table: Record<string, Field | null>;
}

function fieldsOf(
  { spot: map, keys, table }: TableProps,
  firstId?: string,
): { group?: string; isIdle: boolean; field: ReactNode }[] {
  return Object.entries(table).flatMap(([key, field], index) => {
    const spot = spotIn(map, key, keys[key]?.alias);
    if (!field || (!spot.node && field.when?.(map) === false)) return [];
    const { control: Control, label, group } = field;
    const id = index === 0 ? firstId : undefined;
    return {
      group,
      isIdle: field.isRare === true && !spot.node,
      field: <Control key={key} spot={spot} label={label} description={keys[key]?.description} id={id} />,
    };
  });
}

function unknownKeys({ spot, keys, table }: TableProps): string[] {
  const known = Object.keys(table).flatMap((key) => [key, keys[key]?.alias]);
  return keysOf(spot).filter((key) => !known.includes(key));
}

/** A table's fields one after another, for a map inside a form. */
export function TableFields(props: TableProps): ReactNode {
  return fieldsOf(props).map(({ field }) => field);
}

/** A table's fields under their groups, then `children`, then the keys that it does not know. */
export function TableGroups({ children, ...props }: TableProps & { children?: ReactNode }): ReactNode {
  const fields = fieldsOf(props, FIRST_FIELD_ID);
  return (
    <>
      {[...new Set(fields.map(({ group }) => group))].map((title) => (
        <Group key={title ?? ''} title={title} isIdle={fields.every(({ group, isIdle }) => group !== title || isIdle)}>
          {fields.filter(({ group }) => group === title).map(({ field }) => field)}
        </Group>
      ))}
      {children}
      {unknownKeys(props).length > 0 && (
        <Group title="Other keys">
          <p className="text-2xs text-faint">This form has no field for these. They stay as they are written.</p>
          <UnknownKeys {...props} />
        </Group>
      )}
    </>
  );
}

export function UnknownKeys(props: TableProps): ReactNode {
  return unknownKeys(props).map((key) => <UnknownKey key={key} spot={spotIn(props.spot, key)} />);
}

const PREVIEW_LENGTH = 200;

function UnknownKey({ spot }: { spot: Spot }): ReactNode {
  const document = useDocument();
  const edit = useEdit();
  const key = keyOf(spot);
  const actions = (
    <>
      <IconButton
        label={`Show ${key} in the YAML`}
        icon={FileCode}
        onClick={() => spot.node && document.reveal(spot.node.range)}
        className="size-6 text-faint"
      />
      <RemoveButton label={key} onClick={() => edit(removing(spot))} />
    </>
  );
  return (
    <Row spot={spot} label={key} heading={null} actions={actions}>
      <p className="truncate font-mono text-xs leading-7">
        {key}: <span className="text-faint">{textOf(plainAt(spot) ?? null).slice(0, PREVIEW_LENGTH)}</span>
      </p>
    </Row>
  );
}
