import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useDocumentState } from '@/components/designer/document/context';
import { deliveriesPath } from '@/components/events/address';
import { TextLink } from '@/components/events/parts';
import { CopyButton } from '@/components/ui/copy-button';
import type { JsonObject } from '@/lib/json';
import { nameOfFile } from '@/lib/routine/file-name';
import { objectShape, shapeOfSchema } from '@/lib/routine/shape';
import {
  END_STATUSES,
  hookPath,
  ROUTINE_END_KEYS,
  TRIGGER_KEYS,
  TRIGGER_TYPES,
  type TriggerType,
  WEBHOOK_KEYS,
} from '@/lib/triggers/trigger';
import { CONDITION, list, text } from './controls';
import { Choice } from './form/choice';
import { useEdit, useForm } from './form/context';
import type { ControlProps, FieldTable } from './form/field-table';
import { AddButton, Nested, RemoveButton, Row } from './form/row';
import { appending, aroundItems, itemsOf, keysOf, removing, type Spot, setting, writtenAt } from './form/spot';
import { TableFields, UnknownKeys } from './form/table-fields';
import { ScalarBox, TEXT } from './values/scalar-box';
import { useRows } from './values/use-rows';
import { MapFields } from './values/value-field';

const TITLES: Record<TriggerType, string> = { webhook: 'Webhook', event: 'Event', routine: "Routine's end" };

const never = (): boolean => false;

const TRIGGER_FIELDS: FieldTable<typeof TRIGGER_KEYS> = {
  webhook: { label: 'Webhook', control: Webhook, when: never },
  event: { label: 'Event name', control: text('Such as test_failed'), when: never },
  routine: { label: 'Routine', control: RoutineEnd, when: never },
  if: { label: 'Only if', control: Filter },
  inputs: { label: 'Inputs from it', control: Mapping },
};

const WEBHOOK_FIELDS: FieldTable<typeof WEBHOOK_KEYS> = {
  secret: { label: "Secret's name", control: text('Only API tokens') },
};

const ROUTINE_END_FIELDS: FieldTable<typeof ROUTINE_END_KEYS> = {
  name: { label: 'Routine', control: RoutineName },
  status: { label: 'Ends as', control: list({ ...TEXT, choices: [...END_STATUSES] }, 'With none: succeeded') },
};

function useOtherRoutines(): string[] {
  const { file, routineNames = [] } = useDocumentState(({ context }) => context);
  return [...routineNames].filter((name) => name !== nameOfFile(file));
}

export function Triggers(props: ControlProps): ReactNode {
  const { spot } = props;
  const triggers = itemsOf(spot);
  const rows = useRows(triggers);
  const [other = ''] = useOtherRoutines();
  const blanks: Record<TriggerType, JsonObject> = {
    webhook: { webhook: { secret: 'HOOK_SECRET' } },
    event: { event: 'something.happened' },
    routine: { routine: { name: other, status: 'failed' } },
  };
  const add = (trigger: JsonObject) =>
    rows.add(triggers.length > 0 ? appending(spot, trigger) : setting(spot, [trigger]));
  return (
    <Row {...props} spot={aroundItems(spot)} heading={null} hasRows>
      <div className="space-y-3">
        {rows.shown.map(([trigger], index) => (
          <Trigger
            key={index}
            spot={trigger}
            number={index + 1}
            onRemove={() => rows.remove(removing(triggers.length > 1 ? trigger : spot))}
          />
        ))}
        {rows.more}
        <div className="flex flex-wrap gap-x-3">
          {TRIGGER_TYPES.map((type) => (
            <AddButton
              key={type}
              label={`Add a trigger: ${TITLES[type]}`}
              text={TITLES[type]}
              onClick={() => add(blanks[type])}
            />
          ))}
        </div>
      </div>
    </Row>
  );
}

function Trigger({ spot, number, onRemove }: { spot: Spot; number: number; onRemove(): void }): ReactNode {
  const type = TRIGGER_TYPES.find((each) => keysOf(spot).includes(each));
  const label = `Trigger ${number}`;
  const heading = <span className="flex-1 py-0.75 font-medium text-xs">{type ? TITLES[type] : label}</span>;
  const table = { spot, keys: TRIGGER_KEYS, table: TRIGGER_FIELDS };
  return (
    <fieldset aria-label={label} className="min-w-0">
      <Row
        spot={spot}
        label={label}
        heading={heading}
        hasRows
        actions={<RemoveButton label={label.toLowerCase()} onClick={onRemove} />}
      >
        <Nested>
          <TableFields {...table} />
          <UnknownKeys {...table} />
        </Nested>
      </Row>
    </fieldset>
  );
}

function Webhook(props: ControlProps): ReactNode {
  const routine = nameOfFile(useDocumentState(({ context }) => context.file));
  const publicUrl = useQuery(
    api.events.publicUrl.queryOptions(undefined, { staleTime: Number.POSITIVE_INFINITY }),
  ).data;
  const address = (publicUrl ?? location.origin) + hookPath(routine);
  const table = { spot: { ...props.spot, emptied: {} }, keys: WEBHOOK_KEYS, table: WEBHOOK_FIELDS };
  return (
    <Row {...props} heading={null} hasRows>
      <div className="space-y-2">
        <div className="flex items-start gap-1 rounded-md border bg-sunken py-0.5 pr-0.5 pl-2">
          <code className="wrap-anywhere min-w-0 flex-1 py-1 text-2xs">{address}</code>
          <CopyButton label="Copy the webhook's address" text={() => address} />
        </div>
        <TableFields {...table} />
        <UnknownKeys {...table} />
        <p className="text-2xs text-faint">
          Give the secret its value in Settings, under Secrets.{' '}
          <TextLink href={deliveriesPath(routine)}>See the deliveries</TextLink>
        </p>
      </div>
    </Row>
  );
}

function RoutineEnd(props: ControlProps): ReactNode {
  const edit = useEdit();
  const table = { spot: props.spot, keys: ROUTINE_END_KEYS, table: ROUTINE_END_FIELDS };
  if (props.spot.node?.kind !== 'map') {
    const expand = () => edit(setting(props.spot, { name: writtenAt(props.spot), status: 'succeeded' }));
    return (
      <>
        <RoutineName {...props} />
        <AddButton label="Choose how it ends" onClick={expand} />
      </>
    );
  }
  return (
    <Row {...props} heading={null} hasRows>
      <div className="space-y-2">
        <TableFields {...table} />
        <UnknownKeys {...table} />
      </div>
    </Row>
  );
}

function RoutineName(props: ControlProps): ReactNode {
  const edit = useEdit();
  const options = useOtherRoutines().map((name): [string, string] => [name, name]);
  return (
    <Row {...props} isInline>
      <Choice value={writtenAt(props.spot)} options={options} onChange={(name) => edit(setting(props.spot, name))} />
    </Row>
  );
}

function Filter(props: ControlProps): ReactNode {
  const reading = { syntax: 'condition', place: 'trigger' } as const;
  return (
    <Row {...props}>
      <ScalarBox
        spot={props.spot}
        shape={CONDITION}
        reading={reading}
        placeholder='Such as trigger.body.action == "opened"'
      />
    </Row>
  );
}

function Mapping(props: ControlProps): ReactNode {
  const inputs = [...(useForm().analysis.draft.inputs ?? [])];
  if (inputs.length === 0 && !props.spot.node) return null;
  const shape = {
    ...objectShape(inputs.map(([name, schema]) => [name, shapeOfSchema(schema)])),
    required: inputs.filter(([, schema]) => schema.default === undefined).map(([name]) => name),
  };
  return (
    <Row {...props} hasRows>
      <Nested>
        <MapFields
          spot={props.spot}
          label={props.label}
          shape={shape}
          reading={{ syntax: 'template', place: 'trigger' }}
          noun="input"
        />
      </Nested>
    </Row>
  );
}
