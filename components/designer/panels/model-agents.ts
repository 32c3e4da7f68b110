import { useDocumentState } from '@/components/designer/document/context';
import type { Shape } from '@/lib/routine/shape';
import { useForm } from './form/context';
import { TEXT } from './values/scalar-box';

/** Text that offers the names of the model agents, the routine's own first. */
export function useModelAgentName(): Shape {
  const own = useForm().analysis.draft.agents.map(({ definition }) => definition);
  const shared = useDocumentState(({ context }) => context.agents);
  const names = [...own, ...shared.values()].flatMap((agent) => (agent.kind === 'model' ? agent.name : []));
  return { ...TEXT, choices: [...new Set(names)] };
}

/** The inputs of `team`, with `name` to choose its lead and its members from. */
export function withTeamChoices(inputs: Shape, name: Shape): Shape {
  const fields = new Map(inputs.fields);
  fields.set('lead', { ...fields.get('lead'), ...name });
  fields.set('members', { ...fields.get('members'), element: name });
  return { ...inputs, fields };
}
