import type { Range } from '@/lib/finding';
import type { Report } from '@/lib/report';
import { headOf, readFields } from '@/lib/routine/read/fields';
import { readValue } from '@/lib/routine/read/values';
import { isNull, toJson, type YamlEntry, type YamlMap, type YamlNode } from '@/lib/yaml/tree';
import { ANSWER_KEYS, ERROR_KEYS, STAND_IN_KEYS } from './keys';
import type { StepStandIn, Subject, Turn } from './model';
import { type FoundStep, findStep } from './paths';
import { completeOutput } from './stand-in-output';

const REJECTION = { type: 'human.rejected', message: 'Rejected by test.' };

/** What is known of the call that a stand-in answers. */
type Target = Partial<FoundStep>;

/** `output: null` is an answer, where any other empty key is a slip. */
export function withoutNullOutput(map: YamlMap): YamlMap {
  const entries = [...map.entries].filter(([key, { value }]) => key !== 'output' || !isNull(value));
  return { ...map, entries: new Map(entries) };
}

export function readStandIns(report: Report, subject: Subject, map: YamlMap | undefined): Map<string, StepStandIn> {
  const standIns = new Map<string, StepStandIn>();
  for (const { key, value } of map?.entries.values() ?? []) {
    const target: Target = findStep(report, subject, key) ?? {};
    const name = target.agent?.name;
    if (name === 'set' || name === 'filter') {
      const message = `"${key.text}" is a ${name} step, which really runs, so its stand-in is never used. Stand in for the steps that it reads.`;
      report.error('no-effect', key.range, message);
      continue;
    }
    const nodes = value.kind === 'list' ? value.items : [value];
    if (nodes.length === 0 || nodes.some((node) => node.kind !== 'map')) {
      const message = `The stand-in for "${key.text}" needs "output", "error" or "approve", as in { output: … }, or a list of such.`;
      report.error('invalid-value', key.range, message);
      continue;
    }
    const turns = (nodes as YamlMap[]).map((node) => readTurn(report, node, target));
    standIns.set(key.text, { range: key.range, turns });
  }
  for (const [path, { range }] of standIns) {
    const caller = path.slice(0, Math.max(0, path.lastIndexOf('/')));
    if (!standIns.has(caller)) continue;
    const message = `"${caller}" has a stand-in, so its steps do not run, and this one is never used. Remove one of the two.`;
    report.error('no-effect', range, message);
  }
  return standIns;
}

function readTurn(report: Report, map: YamlMap, target: Target): Turn {
  const { values, entries } = readFields(report, withoutNullOutput(map), STAND_IN_KEYS, 'A stand-in');
  const { step, routine, agent } = target;
  const refuse = (entry: YamlEntry | undefined, why: string) =>
    entry && report.error('no-effect', entry.key.range, why);
  const { repair: repairerName } = step?.heal || {};
  const repairer = repairerName === undefined ? undefined : routine?.agents[repairerName];
  if (agent && agent.name !== 'approval')
    refuse(entries.approve, `"approve" answers an approval, and this step calls "${agent.name}". Give "output".`);
  if (step?.checks.every((check) => 'condition' in check))
    refuse(entries.check, `"${step.id}" has no check on a file or a command. A condition is judged on the output.`);
  if (step && !repairer) refuse(entries.repair, `"${step.id}" has no "heal.repair", so nothing repairs it.`);

  const byHand = values.skip ? entries.skip : entries.supply;
  if (agent?.name === 'approval' || (agent?.kind === 'routine' && agent.hasApproval))
    refuse(byHand, 'Only its approvers pass an approval, so nobody can skip this step or supply its output.');
  if (values.skip) return { range: headOf(map), decided: 'skip' };
  if (values.supply) return { range: headOf(map), decided: 'supply', output: toJson(values.supply) };

  const turn = values.approve === false ? { range: headOf(map), error: REJECTION } : readAnswer(report, map, target);
  if (values.repair) readFields(report, withoutNullOutput(values.repair), ANSWER_KEYS, 'A repair');
  const repair = values.repair && readAnswer(report, values.repair, { agent: repairer });
  return { ...turn, check: values.check, repair };
}

/** Reads `output`, `error` and `run` of a map whose keys are checked already. */
export function readAnswer(report: Report, map: YamlMap, { step, agent }: Target): Turn {
  const [output, error, run] = ['output', 'error', 'run'].map((key) => map.entries.get(key));
  const turn: Turn = {
    range: headOf(map),
    output: output && toJson(output.value),
    error: error && readError(report, error.value),
    run: run && !isNull(run.value) && readValue(report, run.value, 'boolean', '"run"'),
  };
  const refuse = (range: Range, message: string) => report.error('invalid-value', range, message);
  if (run && turn.run) {
    if (output || error) refuse(run.key.range, 'A program that really runs gives its own output. Keep one of the two.');
    else if (agent && agent.kind !== 'program')
      refuse(run.key.range, `Only a program can really run in a test, and "${agent.name}" is not one. Give "output".`);
  } else if (agent && !error && (output || agent.name !== 'approval')) {
    // A form may hold templates, so it is held against the answer once it is rendered.
    const { fault } = completeOutput(agent, turn.output, { ...step?.inputs, form: null });
    // A misspelt key has been reported, and may be the output.
    const isSlip = !output && [...map.entries.keys()].some((key) => !Object.hasOwn(STAND_IN_KEYS, key));
    if (fault && !isSlip) report.error('type-mismatch', output?.key.range ?? turn.range, fault);
  }
  return turn;
}

function readError(report: Report, node: YamlNode): Turn['error'] {
  if (node.kind === 'scalar') return { message: node.text };
  const map = readValue(report, node, 'map', '"error"');
  const { type, message } = map ? readFields(report, map, ERROR_KEYS, 'An error').values : {};
  if (type && !/^(unknown|[\w-]+(\.[\w-]+)+)$/.test(type.text))
    report.error('invalid-value', type.range, 'An error type is "family.cause", such as network.503, or "unknown".');
  return { type: type?.text, message: message?.text ?? type?.text ?? 'It failed.' };
}
