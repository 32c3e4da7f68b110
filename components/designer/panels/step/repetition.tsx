import type { ReactNode } from 'react';
import { REPEAT_KEYS } from '@/lib/routine/keys';
import { condition, number } from '../controls';
import type { ControlProps, FieldTable } from '../form/field-table';
import { Row } from '../form/row';
import { keysOf, type Spot } from '../form/spot';
import { TableFields, UnknownKeys } from '../form/table-fields';
import { KeyTitle, ValueField } from '../values/value-field';

export const fansOut = (step: Spot): boolean => keysOf(step).includes('for_each');

const REPEAT_FIELDS: FieldTable<typeof REPEAT_KEYS> = {
  until: { label: 'Repeat until', control: condition('Such as output.score > 0.9', 'check') },
  max: { label: 'Max rounds', control: number('Such as 5') },
};

export function ForEach({ spot, label, description }: ControlProps): ReactNode {
  return (
    <ValueField
      spot={spot}
      label={label}
      heading={<KeyTitle label={label} description={description} />}
      shape={{ types: ['array'], schema: { type: 'array' }, description: 'A list: one call for each item' }}
      reading={{ syntax: 'template', place: 'list' }}
    />
  );
}

export function Repeat(props: ControlProps): ReactNode {
  const settings = { spot: props.spot, keys: REPEAT_KEYS, table: REPEAT_FIELDS };
  return (
    <Row {...props} heading={null} hasRows>
      <div className="space-y-2">
        <TableFields {...settings} />
        <UnknownKeys {...settings} />
      </div>
    </Row>
  );
}
