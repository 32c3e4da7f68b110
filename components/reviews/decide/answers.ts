import { trialFields } from '@/components/agents/trial-fields';
import { type FieldTexts, initialTexts, readInputs } from '@/components/routines/input-values';
import { mapValues } from '@/lib/collections';
import {
  declaredTypes,
  isJsonObject,
  JSON_TYPES,
  type Json,
  type JsonObject,
  ownValue,
  parseJson,
  typeOf,
} from '@/lib/json';
import type { Decision, DecisionAction } from '@/lib/review/decision';
import type { StepCase } from '@/lib/review/review';
import type { Problem } from '@/lib/routine/contract';
import { ENGINE_INPUTS } from '@/lib/routine/engine-inputs';
import type { JsonSchema } from '@/lib/routine/model';
import { propertiesOf } from '@/lib/routine/schema';

/** The fields that a decision asks for, and the decision that they make. */
export interface Questions {
  schemas: Record<string, JsonSchema>;
  texts: FieldTexts;
  /** Fields that are offered but not yet shown. */
  extra: string[];
  /** Names the field of a problem that the server found. */
  place(problem: Problem): Problem;
  read(texts: FieldTexts): { decision: Decision; problems: FieldTexts };
}

const ANY_JSON = { type: JSON_TYPES.filter((type) => type !== 'string' && type !== 'integer') };

/** What a built-in's output looks like when all went well, so that only what matters is typed. */
const USUAL_OUTPUTS: Record<string, JsonObject> = {
  shell: { exit_code: 0, stdout: '', stderr: '' },
  http: { status: 200, headers: {} },
};

/** `proposed` is what earlier approvers entered in the form, which then starts from that. */
export function questionsFor(
  action: DecisionAction,
  stepCase: StepCase | null,
  proposed?: JsonObject | null,
): Questions {
  if (action === 'edit') return editedInputs(stepCase?.inputs ?? {}, stepCase?.agent.input_schema ?? undefined);
  if (action === 'supply') return suppliedOutput(stepCase?.agent);
  const form = action === 'approve' && stepCase?.approval?.form;
  if (!form) return asking({}, () => ({ action }));
  const { schemas, valueFrom } = trialFields(form);
  const fresh = asking(schemas, (fields) => {
    const values = valueFrom(fields);
    return { action, values: isJsonObject(values) ? values : {} };
  });
  if (!proposed) return fresh;
  const entered = propertiesOf(form).length > 0 ? proposed : mapValues(schemas, () => proposed);
  const texts = initialTexts(
    Object.fromEntries(
      Object.entries(schemas).map(([name, { default: _, ...schema }]) => {
        const value = ownValue(entered, name);
        return [name, value === undefined ? schema : { ...schema, default: value }];
      }),
    ),
  );
  // Untouched, it approves the very values, which a field's text might not give back.
  const isUntouched = (typed: FieldTexts): boolean => [...typed].every(([name, text]) => texts.get(name) === text);
  const same = { decision: { action, values: proposed }, problems: new Map() };
  return { ...fresh, texts, read: (typed) => (isUntouched(typed) ? same : fresh.read(typed)) };
}

function asking(schemas: Record<string, JsonSchema>, decide: (values: JsonObject) => Decision): Questions {
  return {
    schemas,
    texts: initialTexts(schemas),
    extra: [],
    place: (problem) => placeAmong(schemas, problem),
    read(texts) {
      const { inputs, problems } = readInputs(schemas, texts);
      return { decision: decide(inputs), problems };
    },
  };
}

function suppliedOutput(agent: StepCase['agent'] | undefined): Questions {
  const schema = agent?.output_schema ?? {};
  if (propertiesOf(schema).length === 0) {
    return asking({ output: schema }, ({ output = null }) => ({ action: 'supply', output: loosely(schema, output) }));
  }
  const usual = (agent?.kind === 'built-in' && ownValue(USUAL_OUTPUTS, agent.name)) || {};
  const schemas = Object.fromEntries(
    Object.entries(trialFields(schema).schemas).map(([name, field]) => {
      const value = ownValue(usual, name);
      return [name, value === undefined ? field : { ...field, default: value }];
    }),
  );
  return asking(schemas, (values) => {
    const typed = Object.entries(values).map(([name, value]) => [name, loosely(schemas[name], value)]);
    return { action: 'supply', output: { ...usual, ...Object.fromEntries(typed) } };
  });
}

/** Where the contract names no type, text that is JSON is taken as JSON. */
function loosely(schema: JsonSchema | undefined, value: Json): Json {
  if (typeof value !== 'string' || declaredTypes(schema) || schema?.enum) return value;
  try {
    return parseJson(value);
  } catch {
    return value;
  }
}

/** A field that is not touched keeps its exact value, and one that is emptied leaves its input out. */
function editedInputs(inputs: JsonObject, contract: JsonSchema | undefined): Questions {
  const declared = { ...Object.fromEntries(propertiesOf(contract)), ...ENGINE_INPUTS };
  const given = Object.entries(inputs).map(([name, value]) => {
    const schema = ownValue(declared, name);
    const own = typeof value === 'string' || typeof value === 'boolean' ? { type: typeOf(value) } : ANY_JSON;
    return [
      name,
      declaredTypes(schema) ? schema : { ...schema, ...(typeof value === 'number' ? { type: 'number' } : own) },
    ];
  });
  const all: Record<string, JsonSchema> = { ...Object.fromEntries(given), ...declared, ...Object.fromEntries(given) };
  const schemas = mapValues(all, (schema) => ({ ...schema, default: null }));
  const first = initialTexts(schemas, inputs);
  return {
    schemas,
    texts: first,
    extra: Object.keys(schemas).filter((name) => !Object.hasOwn(inputs, name)),
    place: (problem) => placeAmong(schemas, problem),
    read(texts) {
      const touched = Object.entries(schemas).filter(([name]) => texts.get(name) !== first.get(name));
      const { inputs: typed, problems } = readInputs(Object.fromEntries(touched), texts);
      const edited = new Map(Object.entries(inputs));
      for (const [name, schema] of touched) {
        const value = ownValue(typed, name);
        if (value !== undefined) edited.set(name, loosely(schema, value));
        else if (!problems.has(name)) edited.delete(name);
      }
      return { decision: { action: 'edit', inputs: Object.fromEntries(edited) }, problems };
    },
  };
}

/** A path may start with what it is in, as `output.count` does. A lone field for the whole value takes every problem. */
function placeAmong(schemas: Record<string, JsonSchema>, { path, message }: Problem): Problem {
  const names = Object.keys(schemas);
  const paths = [path, path.replace(/^(inputs|output|values)\./, '')];
  const name = paths.flatMap((each) => names.filter((known) => each === known || each.split(/[.[]/)[0] === known))[0];
  return { path: name ?? (String(names) === 'output' ? 'output' : path), message };
}
