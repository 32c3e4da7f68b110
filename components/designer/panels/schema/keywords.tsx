import type { ReactNode } from 'react';
import { declaredTypes, isJsonObject, type JsonType } from '@/lib/json';
import { type Shape, shapeOfSchema } from '@/lib/routine/shape';
import { ListRow, number, prose, text } from '../controls';
import { useEdit } from '../form/context';
import type { ControlProps, Field } from '../form/field-table';
import { RemoveButton, Row } from '../form/row';
import { plainAt, removing, type Spot } from '../form/spot';
import { ScalarBox } from '../values/scalar-box';
import { ValueField } from '../values/value-field';

export function typesAt(schema: Spot | undefined): JsonType[] | undefined {
  const value = schema && plainAt(schema);
  return isJsonObject(value) ? declaredTypes(value) : undefined;
}

const forTypes =
  (...types: JsonType[]) =>
  (schema: Spot): boolean =>
    typesAt(schema)?.some((type) => types.includes(type)) ?? false;

const FORMATS = ['date', 'date-time', 'duration', 'email', 'file', 'hostname', 'ipv4', 'ipv6', 'uri', 'uuid'];

/** The keywords that have a field of their own. Any other is edited as a plain value. */
export const KEYWORD_FIELDS: Record<string, Field | null> = {
  description: { label: 'Description', control: prose('What it holds') },
  default: { label: 'Default', control: Default },
  enum: { label: 'Choices', control: Choices, when: forTypes('string', 'integer', 'number') },
  minimum: { label: 'Minimum', control: number(), when: forTypes('integer', 'number') },
  maximum: { label: 'Maximum', control: number(), when: forTypes('integer', 'number') },
  format: { label: 'Format', control: text(undefined, FORMATS), when: forTypes('string') },
  pattern: { label: 'Pattern', control: text(), when: forTypes('string') },
  type: null,
  required: null,
  properties: null,
  items: null,
};

function Default(props: ControlProps): ReactNode {
  const { spot, label } = props;
  const edit = useEdit();
  const shape: Shape = {
    ...shapeOfSchema(spot.parent && plainAt(spot.parent)),
    description: undefined,
    schema: undefined,
  };
  const isPlain = shape.types?.length === 1 && shape.types[0] !== 'object' && shape.types[0] !== 'array';
  // An object's fields are not offered one by one until it has a default: they would look like the schema's own.
  if (!isPlain || (spot.node && spot.node.kind !== 'scalar'))
    return <ValueField spot={spot} label={label} shape={spot.node ? shape : { types: shape.types }} />;
  return (
    <Row
      {...props}
      isInline
      actions={spot.node && <RemoveButton label="the default" onClick={() => edit(removing(spot))} />}
    >
      {/* Empty text is a default like any other. */}
      <ScalarBox
        spot={spot}
        shape={shape}
        placeholder={spot.node ? 'empty text' : 'None'}
        isKept={shape.types?.[0] === 'string'}
      />
    </Row>
  );
}

function Choices(props: ControlProps): ReactNode {
  return <ListRow {...props} element={{ types: typesAt(props.spot.parent) }} />;
}
