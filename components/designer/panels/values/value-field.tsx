import { Braces } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDocument } from '@/components/designer/document/context';
import { Button } from '@/components/ui/button';
import { JSON_TYPES, nameTypes, TYPE_NAMES, typeOf } from '@/lib/json';
import { freeId } from '@/lib/routine/edit/ids';
import { type Shape, UNKNOWN } from '@/lib/routine/shape';
import { QuietChoice } from '../form/choice';
import { useEdit } from '../form/context';
import { Picker } from '../form/picker';
import { ADD_CLASS, AddButton, Nested, RemoveButton, Row } from '../form/row';
import {
  appending,
  itemsOf,
  keyOf,
  keysOf,
  plainAt,
  removing,
  renaming,
  type Spot,
  setting,
  spotIn,
} from '../form/spot';
import { NameBox, QUIET_NAME } from '../form/text-box';
import { blankOf, convert, isReference, kindOf } from './literals';
import { NO_REFERENCES, type Reading, ScalarBox, useReferences } from './scalar-box';
import { useRows } from './use-rows';
import { writeReference } from './write-reference';

interface ValueProps {
  spot: Spot;
  label: string;
  /** What the contract wants there. */
  shape: Shape;
  reading?: Reading;
}

interface ValueFieldProps extends ValueProps {
  /** What its heading says, where that is shorter than `label`. */
  title?: string;
  heading?: ReactNode;
  isRequired?: boolean;
  isFresh?: boolean;
  /** It is a row that someone added, not a field of the contract. */
  onRemove?: () => void;
}

/** Any value, in the form that suits what is written there, or else what the contract wants. */
export function ValueField({ title, heading, isRequired, isFresh, onRemove, ...props }: ValueFieldProps): ReactNode {
  const { spot, label, shape, reading } = props;
  const edit = useEdit();
  const isAbsent = (plainAt(spot) ?? null) === null;
  const [onlyType, otherType] = shape.types?.filter((type) => type !== 'null') ?? [];
  // A list usually comes by reference, so where there can be one, an absent list is a box to type it in.
  const wantsRows = isAbsent && !otherType && (onlyType === 'object' || (onlyType === 'array' && !reading));
  const kind = wantsRows ? (onlyType === 'object' ? 'map' : 'list') : (spot.node?.kind ?? 'scalar');
  const canClear = spot.node && (kind !== 'scalar' || isAbsent || plainAt(spot) === '');
  const remove = onRemove ?? (canClear ? () => edit(removing(spot)) : undefined);
  const isBare = heading === null && kind === 'scalar';

  return (
    <Row
      spot={spot}
      label={label}
      heading={
        isBare
          ? null
          : (heading ?? <Title text={title ?? label} description={shape.description} isRequired={isRequired} />)
      }
      description={shape.description}
      isRequired={isRequired}
      hasRows={kind !== 'scalar'}
      actions={
        <>
          {!(isBare && onlyType && !otherType) && <TypeChoice {...props} />}
          {remove && <RemoveButton label={label} onClick={remove} />}
        </>
      }
    >
      {kind === 'scalar' ? (
        <ScalarBox
          spot={spot}
          shape={shape}
          reading={reading}
          kind={reading?.syntax === 'command' ? 'lines' : 'value'}
          isKept={onRemove !== undefined}
          isFresh={isFresh}
        />
      ) : (
        <Nested>{kind === 'map' ? <MapFields {...props} /> : <ListFields {...props} />}</Nested>
      )}
    </Row>
  );
}

/** The heading of a key of the language, which reads as a label. The names of data are set as code. */
export function KeyTitle({ label, description }: { label: string; description?: string }): ReactNode {
  return (
    <span aria-hidden title={description} className="min-w-0 flex-1 py-0.75 text-muted text-xs">
      {label}
    </span>
  );
}

function Title({
  text,
  description,
  isRequired,
}: {
  text: string;
  description?: string;
  isRequired?: boolean;
}): ReactNode {
  return (
    <div aria-hidden title={description} className="wrap-anywhere min-w-0 flex-1 py-0.75 font-medium font-mono text-xs">
      {text}
      {isRequired && <span className="ml-1.5 font-normal font-sans text-2xs text-faint">required</span>}
    </div>
  );
}

/** Shows the value's type, and changes it where the contract allows another. */
function TypeChoice({ spot, label, shape, reading }: ValueProps): ReactNode {
  const edit = useEdit();
  const value = plainAt(spot);
  const kinds = [...new Set((shape.types ?? JSON_TYPES).map(kindOf))];
  const own = value === undefined ? undefined : reading && isReference(value) ? 'reference' : kindOf(typeOf(value));
  const wanted = nameTypes(shape.types);
  const [only, other] = kinds;
  // A list needs the choice to start its rows, and an object to get them back after a reference.
  const hasRowsToStart = (only === 'array' && own !== only) || (only === 'object' && own === 'reference');
  if (!other && !hasRowsToStart && (!own || own === only || own === 'reference')) {
    return <span className="px-1 text-2xs text-faint leading-6">{wanted}</span>;
  }
  return (
    <QuietChoice
      label={`Type of ${label}`}
      value={own ?? (kinds.length > 2 ? 'any' : `${wanted}…`)}
      options={kinds.map((kind) => [kind, TYPE_NAMES[kind]])}
      onChange={(kind) => edit(setting(spot, convert(value, kind)))}
    />
  );
}

interface MapFieldsProps extends ValueProps {
  /** Keys that are shown elsewhere. */
  except?: string[];
  /** What a new row is called, such as `output`. */
  noun?: string;
  /** Its fields are known by their own names, without `label` before them. */
  isTop?: boolean;
  /** For the fields that are not read as the rest are. */
  readingOf?: (key: string) => Reading;
}

/** The contract's fields, then the other keys that are there. */
export function MapFields(props: MapFieldsProps): ReactNode {
  const { spot, label, shape, reading, except = [], noun, isTop, readingOf } = props;
  const document = useDocument();
  const keys = keysOf(spot);
  // A contract may hold itself, so only what is written is followed down.
  const isUnfolded = isTop || spot.node !== undefined || spot.parent?.node !== undefined;
  const fields = isUnfolded ? [...(shape.fields ?? [])] : [];
  const rows = useRows(keys.filter((key) => !shape.fields?.has(key) && !except.includes(key)));
  const otherShape = shape.otherFields ?? UNKNOWN;
  const about = (key: string) => ({
    spot: spotIn(spot, key),
    label: isTop ? key : `${label}.${key}`,
    reading: readingOf?.(key) ?? reading,
  });

  return (
    <>
      {fields.map(([key, field]) => (
        <ValueField key={key} {...about(key)} title={key} shape={field} isRequired={shape.required?.includes(key)} />
      ))}
      {rows.shown.map(([key, isFresh], index) => {
        const row = about(key);
        const rename = (to: string) => document.apply(renaming(row.spot, to));
        return (
          <ValueField
            key={index}
            {...row}
            shape={otherShape}
            heading={
              <NameBox
                label={`Name of ${row.label}`}
                name={key}
                rename={rename}
                isFresh={isFresh}
                className={QUIET_NAME}
              />
            }
            onRemove={() => rows.remove(removing(row.spot))}
          />
        );
      })}
      {rows.more}
      <div className="flex gap-3 empty:hidden">
        {(!shape.fields || shape.otherFields) && (
          <AddButton
            label={noun ? `Add ${noun}` : `Add to ${label}`}
            text={noun ? undefined : 'Add'}
            onClick={() => rows.add(setting(spotIn(spot, freeId(noun ?? 'name', keys)), blankOf(otherShape.types)))}
          />
        )}
        {!isUnfolded && shape.fields && (
          <AddButton label={`Fill in ${label}`} text="Fill in" onClick={() => rows.add(setting(spot, {}))} />
        )}
        {!isTop && keys.length === 0 && <WholeReference {...props} />}
      </div>
    </>
  );
}

export function ListFields(props: ValueProps): ReactNode {
  const { spot, label, shape, reading } = props;
  const rows = useRows(itemsOf(spot));
  const element = shape.element ?? UNKNOWN;
  return (
    <>
      {rows.shown.map(([item, isFresh], index) => (
        <ValueField
          key={keyOf(item)}
          spot={item}
          label={`${label} ${index + 1}`}
          title={String(index + 1)}
          heading={null}
          shape={element}
          reading={reading}
          isFresh={isFresh}
          onRemove={() => rows.remove(removing(item))}
        />
      ))}
      {rows.more}
      <div className="flex gap-3">
        <AddButton
          label={`Add to ${label}`}
          text="Add"
          onClick={() => rows.add(appending(spot, blankOf(element.types)))}
        />
        {rows.shown.length === 0 && <WholeReference {...props} />}
      </div>
    </>
  );
}

/** Fills an empty map or list with a reference to one. */
function WholeReference({ spot, label, shape, reading }: ValueProps): ReactNode {
  const edit = useEdit();
  const references = useReferences();
  if (!reading) return null;
  return (
    <Picker
      label="Use a reference"
      empty={NO_REFERENCES}
      options={() =>
        references(reading.place, shape.schema, (path) => edit(setting(spot, writeReference(path, '', ''))))
      }
    >
      <Button variant="ghost" icon={Braces} aria-label={`Use a reference for ${label}`} className={ADD_CLASS}>
        Reference
      </Button>
    </Picker>
  );
}
