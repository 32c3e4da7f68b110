import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { HOOK_EVENTS } from '@/lib/hooks/hook';
import type { Shape } from '@/lib/routine/shape';
import { ListRow } from './controls';
import { useEdit } from './form/context';
import type { ControlProps } from './form/field-table';
import { Picker } from './form/picker';
import { ADD_CLASS, Row } from './form/row';
import { appending, itemsOf, keysOf, removing, spotIn } from './form/spot';
import { TEXT } from './values/scalar-box';
import { ValueField } from './values/value-field';

const RULE_LISTS = {
  allow: ['Allow', 'Runs without asking, as in Bash(npm test:*). Network(npm ci) lets a command connect.'],
  ask: ['Ask', 'Waits for a person, as in Bash(git push:*).'],
  deny: ['Deny', 'Is refused, as in Edit(*.lock). It comes before ask and allow.'],
} as const;

export function Permissions(props: ControlProps): ReactNode {
  return (
    <Row {...props} heading={null} hasRows>
      <div className="space-y-2">
        {Object.entries(RULE_LISTS).map(([key, [label, description]]) => (
          <ListRow key={key} spot={spotIn(props.spot, key)} label={label} description={description} element={TEXT} />
        ))}
      </div>
    </Row>
  );
}

const COMMAND: [string, Shape] = [
  'command',
  { ...TEXT, description: 'It gets the event as JSON. Exit code 2 blocks.' },
];
const MATCHER: [string, Shape] = ['matcher', { ...TEXT, description: 'Tools, as in Edit|Write. Empty is all.' }];

/** A hook in Claude Code's longer form keeps its commands in a list of its own. */
function shapeOf(event: string, keys: string[]): Shape {
  const fields = [...(event.includes('Tool') ? [MATCHER] : []), ...(keys.includes('hooks') ? [] : [COMMAND])];
  return { types: ['object'], fields: new Map(fields) };
}

export function Hooks(props: ControlProps): ReactNode {
  const edit = useEdit();
  const { spot } = props;
  const add = (event: string) => edit(appending(spotIn(spot, event), { command: '' }));
  return (
    <Row {...props} heading={null} hasRows>
      <div className="space-y-2">
        {keysOf(spot).flatMap((event) => {
          const list = spotIn(spot, event);
          return itemsOf(list).map((hook, index, all) => (
            <ValueField
              key={`${event} ${index}`}
              spot={hook}
              label={`${event} ${index + 1}`}
              title={event}
              shape={shapeOf(event, keysOf(hook))}
              onRemove={() => edit(removing(all.length === 1 ? list : hook))}
            />
          ));
        })}
        <Picker
          label="Add a hook"
          empty="No such event."
          options={() => HOOK_EVENTS.map((event) => ({ name: event, pick: () => add(event) }))}
        >
          <Button variant="ghost" icon={Plus} aria-label="Add a hook" className={ADD_CLASS}>
            Add a hook
          </Button>
        </Picker>
      </div>
    </Row>
  );
}
