import { Braces, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { readableSteps } from '@/lib/routine/assist/paths';
import { useEdit, useForm } from '../form/context';
import type { ControlProps } from '../form/field-table';
import { type Option, Picker } from '../form/picker';
import { ADD_CLASS, Row } from '../form/row';
import { appending, itemsOf, removing, setting, writtenAt } from '../form/spot';

const CHIP_CLASS = 'flex h-6 max-w-full items-center gap-1 rounded-md border px-1.5 font-mono text-xs';

export function Dependencies(props: ControlProps): ReactNode {
  const edit = useEdit();
  const { analysis, step } = useForm();
  const to = step?.id?.text ?? '';
  const node = analysis.graph.byId.get(to);
  const declared = itemsOf(props.spot);
  const read = [...(node?.edges ?? [])].filter(
    ([{ draft }]) => !declared.some((item) => writtenAt(item) === draft.id?.text),
  );

  const artifactOptions = (): Option[] =>
    [...analysis.graph.artifacts]
      .filter(([name, { producer }]) => producer !== node && !declared.some((item) => writtenAt(item) === name))
      .map(([name]) => ({
        name,
        aside: 'artifact',
        pick: () => edit(declared.length > 0 ? appending(props.spot, name) : setting(props.spot, [name])),
      }));
  const stepOptions = (): Option[] =>
    readableSteps(analysis, node)
      .filter((other) => !node?.edges.has(other))
      .flatMap(({ draft: { id, agentName } }) =>
        id ? { name: id.text, aside: agentName?.text, pick: () => edit({ type: 'connect', from: id.text, to }) } : [],
      );

  return (
    <Row {...props} isInline>
      <div className="flex flex-wrap gap-1 py-0.5">
        {declared.map((item, index) => (
          <button
            key={index}
            type="button"
            aria-label={`Stop waiting for ${writtenAt(item)}`}
            onClick={() => edit(removing(item))}
            className={`${CHIP_CLASS} border-line-strong bg-raised enabled:hover:bg-pressed`}
          >
            <span className="truncate">{writtenAt(item)}</span>
            <X className="size-3 shrink-0 text-faint" />
          </button>
        ))}
        {read.map(([{ draft }, { fields }]) => (
          <span
            key={draft.id?.text}
            title={`This step reads its ${[...fields].join(', ')}`}
            className={`${CHIP_CLASS} border-dashed border-line-strong text-muted`}
          >
            <Braces aria-label="Reads" className="size-3 shrink-0 text-faint" />
            <span className="truncate">{draft.id?.text}</span>
          </span>
        ))}
        <Picker
          label="Wait for a step"
          options={() => [...stepOptions(), ...artifactOptions()]}
          empty="There is no other step that it can wait for."
        >
          <Button variant="ghost" icon={Plus} aria-label="Wait for a step" className={`${ADD_CLASS} not-first:ml-0`}>
            Add
          </Button>
        </Picker>
      </div>
    </Row>
  );
}
