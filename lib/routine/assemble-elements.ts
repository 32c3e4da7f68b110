import { toJson } from '@/lib/yaml/tree';
import type { StepNode } from './graph';
import type { Step } from './model';
import { inputReadBy, isAuthorsValue } from './step-inputs';

/** The parts of a step that `for_each` and `repeat` give it. */
export function assembleElements({ draft, sites }: StepNode): Pick<Step, 'forEach' | 'repeat' | 'itemInputs'> {
  const { forEach, repeat, specialists } = draft;
  const repeating = repeat?.until && { repeat: { until: repeat.until.text, max: repeat.max } };
  if (!forEach?.list) return { ...repeating };

  const condition = sites.find(({ node }) => node === draft.condition)?.template.references ?? [];
  const filters = condition.some(({ segments: [root] }) => root.key === 'item' || root.key === 'index');
  const agents = specialists?.map(({ name, idempotent }) => ({ name, idempotent: draft.idempotent ?? idempotent }));
  const sources = sites.flatMap(({ place, template }) => (place === 'list' ? template.references : []));
  const inputs = sources.filter((reference) => !isAuthorsValue(reference)).map(inputReadBy);
  return {
    ...repeating,
    forEach: {
      list: toJson(forEach.list),
      maxParallel: forEach.maxParallel,
      ...(filters && { filters }),
      ...(agents && { agents }),
    },
    ...(inputs.every((name) => name !== undefined) && { itemInputs: inputs }),
  };
}
