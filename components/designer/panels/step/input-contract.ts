import type { StepDraft } from '@/lib/routine/draft';
import { ENGINE_INPUTS } from '@/lib/routine/engine-inputs';
import { objectShape, type Shape, shapeOfSchema } from '@/lib/routine/shape';
import { takesSingleValue } from '@/lib/routine/step-inputs';
import type { PlacedFinding } from '../form/place-findings';

export const ENGINE_KEYS = Object.keys(ENGINE_INPUTS);

/** What a step's `inputs` should hold. An agent that takes one value gets it under whatever name the step has. */
export function contractOf({ agent, inputs }: StepDraft): Shape {
  const shape = shapeOfSchema(agent?.inputSchema);
  if (!takesSingleValue(agent?.inputSchema)) return shape;
  const name = [...(inputs?.entries.keys() ?? [])].find((key) => !ENGINE_KEYS.includes(key)) ?? 'value';
  return { ...objectShape([[name, shape]]), required: [name] };
}

/** A missing input has no text to point at, so its finding moves to the empty field, where typing is the fix. */
export function besideMissingInput(step: StepDraft, placed: PlacedFinding): PlacedFinding {
  if (placed.finding.code !== 'missing-input' || placed.path.length > 1) return placed;
  const missing = contractOf(step).required?.find((name) => !step.inputs?.entries.has(name));
  return missing === undefined ? placed : { finding: { ...placed.finding, fix: undefined }, path: ['inputs', missing] };
}
