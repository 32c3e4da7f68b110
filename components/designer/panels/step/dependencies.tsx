import { Braces } from 'lucide-react';
import type { ReactNode } from 'react';
import { readableSteps } from '@/lib/routine/assist/paths';
import { CHIP_CLASS, Chips } from '../form/chips';
import { useEdit, useForm } from '../form/context';
import type { ControlProps } from '../form/field-table';
import type { Option } from '../form/picker';
import { Row } from '../form/row';
import { appending, itemsOf, setting, writtenAt } from '../form/spot';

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
      <Chips
        spot={props.spot}
        label="Wait for a step"
        removal="Stop waiting for"
        options={() => [...stepOptions(), ...artifactOptions()]}
        empty="There is no other step that it can wait for."
      >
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
      </Chips>
    </Row>
  );
}
