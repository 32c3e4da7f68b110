import type { ComponentProps, ComponentType, ReactNode } from 'react';
import { useDocument } from '@/components/designer/document/context';
import { Switch } from '@/components/ui/switch';
import { readBoolean } from '@/lib/routine/input-text';
import type { Shape } from '@/lib/routine/shape';
import { useEdit } from './form/context';
import type { ControlProps } from './form/field-table';
import { Row, useRow } from './form/row';
import { aroundItems, isMerged, removing, setting, writtenAt } from './form/spot';
import { NameBox } from './form/text-box';
import { type Reading, ScalarBox, TEXT } from './values/scalar-box';
import { ListFields, MapFields } from './values/value-field';

// The controls that the tables of fields are made from.

type Control = ComponentType<ControlProps>;

type ScalarOptions = Partial<Omit<ComponentProps<typeof ScalarBox>, 'spot'>> & { isInline?: boolean };

function scalar({ shape = TEXT, isInline = true, ...options }: ScalarOptions): Control {
  return (props) => (
    <Row {...props} isInline={isInline}>
      <ScalarBox spot={props.spot} shape={shape} {...options} />
    </Row>
  );
}

export const text = (placeholder?: string, choices?: string[]) => scalar({ placeholder, shape: { ...TEXT, choices } });
export const prose = (placeholder: string) => scalar({ placeholder, isProse: true, isInline: false });
export const lines = (placeholder: string) => scalar({ placeholder, isProse: true, isInline: false, kind: 'lines' });
/** Also for a duration, where what is not a number is text, such as `5m`. */
export const number = (placeholder?: string) => scalar({ placeholder, shape: { types: ['number'] } });

export const CONDITION: Shape = { types: ['boolean'], choices: [] };

export const condition = (placeholder: string, place: Reading['place']) =>
  scalar({ placeholder, isInline: false, shape: CONDITION, reading: { syntax: 'condition', place } });

export const template = (placeholder: string, place: Reading['place']) =>
  scalar({ placeholder, isInline: false, reading: { syntax: 'template', place } });

export function ListRow({ element, ...props }: ControlProps & { element: Shape; hint?: string }): ReactNode {
  return (
    <Row {...props} spot={aroundItems(props.spot)} hasRows isInline>
      <div className="space-y-1 *:only:pt-0.5">
        <ListFields spot={props.spot} label={props.label} shape={{ element }} />
      </div>
    </Row>
  );
}

export function list(element: Shape, hint?: string): Control {
  return (props) => <ListRow {...props} element={element} hint={hint} />;
}

export function map(noun: string, values: Shape, reading?: Reading): Control {
  return (props) => (
    <Row {...props} heading={null} hasRows>
      <div className="space-y-2">
        <MapFields
          spot={props.spot}
          label={props.label}
          shape={{ otherFields: values }}
          reading={reading}
          noun={noun}
          isTop
        />
      </div>
    </Row>
  );
}

/** A name that others refer to, and that takes them along. */
export function name(type: 'rename-step' | 'rename-agent' | 'rename-artifact'): Control {
  return function Name(props: ControlProps): ReactNode {
    const document = useDocument();
    const from = writtenAt(props.spot);
    function rename(to: string): string | undefined {
      const { selection } = document.getState();
      const refusal = document.apply({ type, from, to });
      // The name was settled by choosing something else, which is to stay chosen.
      const wasChosen = type === 'rename-step' ? selection.steps.includes(from) : selection.agent === from;
      if (!wasChosen) document.select(selection);
      return refusal;
    }
    return (
      <Row {...props} isInline>
        <NameBox name={from} rename={rename} />
      </Row>
    );
  };
}

/** The language's default is written by leaving the key out. */
function flag(byDefault: boolean): Control {
  return function Flag(props: ControlProps): ReactNode {
    const edit = useEdit();
    const { spot } = props;
    const turn = (isOn: boolean) => edit(isOn !== byDefault || isMerged(spot) ? setting(spot, isOn) : removing(spot));
    return (
      <Row {...props} isInline>
        <RowSwitch isOn={readBoolean(writtenAt(spot)) ?? byDefault} onChange={turn} />
      </Row>
    );
  };
}

export const Flag = flag(false);
export const FlagOnByDefault = flag(true);

function RowSwitch(props: ComponentProps<typeof Switch>): ReactNode {
  return <Switch {...useRow()} {...props} className="my-1" />;
}
