import type { ReactNode } from 'react';
import { text } from '@/components/designer/panels/controls';
import { Choice } from '@/components/designer/panels/form/choice';
import { useEdit, useForm } from '@/components/designer/panels/form/context';
import type { ControlProps, FieldTable } from '@/components/designer/panels/form/field-table';
import { AddButton, RemoveButton, Row } from '@/components/designer/panels/form/row';
import { removing, setting, spotIn, writtenAt } from '@/components/designer/panels/form/spot';
import { TableFields, UnknownKeys } from '@/components/designer/panels/form/table-fields';
import { ScalarBox, TEXT } from '@/components/designer/panels/values/scalar-box';
import { MapFields } from '@/components/designer/panels/values/value-field';
import { useNow } from '@/components/ui/time';
import { objectShape, shapeOfSchema } from '@/lib/routine/shape';
import { nextTicks } from '@/lib/schedule/cron';
import { CRON_EXAMPLES, SCHEDULE_DEFAULTS, SCHEDULE_KEYS, type Timing } from '@/lib/schedule/schedule';
import { cronInWords } from '@/lib/schedule/words';
import { localTimeZone } from '@/lib/time-zone';
import { NextTimes } from './next-times';
import { CATCH_UP_WORDS, OVERLAP_WORDS } from './words';

const ZONES = [...new Set([localTimeZone(), 'UTC', ...Intl.supportedValuesOf('timeZone')])];

const SCHEDULE_FIELDS: FieldTable<typeof SCHEDULE_KEYS> = {
  cron: null,
  timezone: { label: 'Time zone', control: text(SCHEDULE_DEFAULTS.timezone, ZONES) },
  overlap: { label: 'If running', control: choice(OVERLAP_WORDS, SCHEDULE_DEFAULTS.overlap) },
  catch_up: { label: 'If missed', control: choice(CATCH_UP_WORDS, SCHEDULE_DEFAULTS.catchUp) },
  inputs: { label: 'Scheduled inputs', control: Inputs },
};

/** The designer's fields for `schedule`. It stays plain cron text until more is asked for. */
export function ScheduleFields({ spot }: ControlProps): ReactNode {
  const edit = useEdit();
  const { schedule } = useForm().analysis.draft;
  const isMap = spot.node?.kind === 'map';
  const table = { spot, keys: SCHEDULE_KEYS, table: SCHEDULE_FIELDS };
  const cron = isMap ? spotIn(spot, 'cron') : spot;
  return (
    <>
      <Row
        spot={cron}
        label="Cron"
        description={SCHEDULE_KEYS.cron.description}
        isInline
        actions={spot.node && <RemoveButton label="the schedule" onClick={() => edit(removing(spot))} />}
      >
        <ScalarBox
          spot={cron}
          shape={{ ...TEXT, choices: CRON_EXAMPLES }}
          explain={cronInWords}
          placeholder="None"
          kind="name"
        />
      </Row>
      {schedule && <Preview {...schedule} />}
      {isMap ? (
        <Row spot={spot} label="Schedule" heading={null} hasRows>
          <div className="space-y-2">
            <TableFields {...table} />
            <UnknownKeys {...table} />
          </div>
        </Row>
      ) : (
        spot.node && (
          <AddButton label="Time zone and options" onClick={() => edit(setting(spot, { cron: writtenAt(spot) }))} />
        )
      )}
    </>
  );
}

function Preview({ cron, timezone }: Timing): ReactNode {
  const now = useNow(20_000);
  return (
    <div className="space-y-1 rounded-lg border bg-sunken px-2.5 py-2">
      <p aria-live="polite" className="font-medium text-xs">
        {cronInWords(cron)}
      </p>
      <NextTimes times={nextTicks({ cron, timezone }, now, 3)} timezone={timezone} />
    </div>
  );
}

function choice(words: Record<string, string>, byDefault: string) {
  return function Chosen(props: ControlProps): ReactNode {
    const edit = useEdit();
    return (
      <Row {...props} isInline>
        <Choice
          value={writtenAt(props.spot) || byDefault}
          options={Object.entries(words)}
          onChange={(value) => edit(value === byDefault ? removing(props.spot) : setting(props.spot, value))}
        />
      </Row>
    );
  };
}

function Inputs(props: ControlProps): ReactNode {
  const declared = [...(useForm().analysis.draft.inputs ?? [])];
  if (declared.length === 0 && !props.spot.node) return null;
  const shape = {
    ...objectShape(declared.map(([name, schema]) => [name, shapeOfSchema(schema)])),
    required: declared.flatMap(([name, schema]) => (schema.default === undefined ? name : [])),
  };
  return (
    <Row {...props} hasRows>
      <div className="space-y-2">
        <MapFields spot={props.spot} label={props.label} shape={shape} />
      </div>
    </Row>
  );
}
