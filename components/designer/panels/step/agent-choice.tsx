import { ArrowUpRight, Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { agentPath } from '@/components/agents/agent-path';
import { agentsOf } from '@/components/designer/canvas/gestures';
import { useDocument, useDocumentState } from '@/components/designer/document/context';
import { buttonClass, IconButton } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { hasTemplate } from '@/lib/template/syntax';
import { Choice } from '../form/choice';
import { useEdit, useForm } from '../form/context';
import type { ControlProps } from '../form/field-table';
import { Nested, Row } from '../form/row';
import { type Spot, setting, writtenAt } from '../form/spot';
import { ScalarBox, TEXT } from '../values/scalar-box';
import { fansOut } from './repetition';

/** The choice that makes `agent` a template, and its first text. */
const BY_ELEMENT = '{{ item.agent }}';

export function AgentChoice(props: ControlProps): ReactNode {
  const document = useDocument();
  const edit = useEdit();
  const { analysis, step } = useForm();
  const context = useDocumentState((state) => state.context);
  const own = analysis.draft.agents.map(({ name }) => name.text);
  const names = agentsOf({ good: document.getState().good, context }).map((agent) => agent.name);
  const name = writtenAt(props.spot);
  const isTemplate = hasTemplate(name);
  const options = names.map((option): [string, string] => [option, option]);
  if (isTemplate || (props.spot.parent && fansOut(props.spot.parent)))
    options.push([BY_ELEMENT, 'Chosen by each element…']);

  const actions = own.includes(name) ? (
    <IconButton
      label={`Edit the agent ${name}`}
      icon={Pencil}
      onClick={() => document.select({ steps: [], agent: name, from: 'elsewhere' })}
      className="size-6"
    />
  ) : (
    step?.agent && (
      <Link
        href={agentPath(step.agent)}
        target="_blank"
        aria-label={`About the agent ${name}`}
        title={`About the agent ${name}`}
        className={buttonClass('ghost', 'size-6 px-0')}
      >
        <ArrowUpRight className="size-3.5" />
      </Link>
    )
  );
  return (
    <Row {...props} isInline hasRows={isTemplate} actions={actions}>
      <Choice
        value={isTemplate ? BY_ELEMENT : name}
        options={options}
        onChange={(agent) => edit(setting(props.spot, agent))}
      />
      {isTemplate && (
        <Nested className="mt-2">
          <AgentTemplate spot={props.spot} />
        </Nested>
      )}
    </Row>
  );
}

function AgentTemplate({ spot }: { spot: Spot }): ReactNode {
  const names = useForm().step?.specialists?.map(({ name }) => name);
  return (
    <Row spot={spot} label="Agent template" heading={null} hint={names && `One of ${names.join(', ')}`}>
      <ScalarBox spot={spot} shape={TEXT} reading={{ syntax: 'template', place: 'start' }} />
    </Row>
  );
}
