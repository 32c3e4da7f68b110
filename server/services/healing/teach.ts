import { join } from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { isSameName, nameProblem } from '@/lib/files/name';
import { textProblem } from '@/lib/files/text';
import { type Finding, hasErrors } from '@/lib/finding';
import { diagnose } from '@/lib/heal/classify';
import { patchBetween } from '@/lib/heal/patch';
import { isNeverHealed, verdictOn } from '@/lib/heal/policy';
import { checkRuleFile } from '@/lib/heal/rules/check';
import { matchRule } from '@/lib/heal/rules/match';
import type { Rule } from '@/lib/heal/rules/rule';
import { draftRule } from '@/lib/heal/teach/draft';
import { fixByModel, fixByPerson, isTeachable } from '@/lib/heal/teach/lesson';
import { nameOfFile } from '@/lib/routine/file-name';
import type { AgentDefinition } from '@/lib/routine/model';
import { fileStepId } from '@/lib/run/elements';
import type { Failure } from '@/lib/run/failure';
import type { RunOrigin } from '@/lib/run/report';
import { stepOf } from '@/lib/run/state';
import { catalogWith } from '@/server/healing/catalog';
import { UserError } from '@/server/platform/errors';
import { CLASSIFIERS_FOLDER, listFolder } from '@/server/project/layout';
import { createFile } from '@/server/project/write-file';
import type { Actor, App } from '../app';
import { isProtected, noteEdit } from '../files/ledger';
import { changeFolder } from '../files/write';
import { assertHasStep } from '../reviews/detail';
import { foundRun } from '../runs/records';
import { storedFailures } from './failures';

interface FixedStep {
  run: string;
  step: string;
}

export interface Draft {
  /** For its file. No other file has it yet. */
  name: string;
  text: string;
  cautions: string[];
  routine: string;
  /** The step is not safe to repeat, so the rule's fix would only be proposed. */
  waitsForPerson: boolean;
  /** The protected routine that the step ran in, or under. It takes a new rule only with its next publication. */
  heldBackBy: string | null;
}

export interface Preview {
  findings: Finding[];
  /** Whether it matches the failure that it was drafted from. */
  matchesOwn: boolean;
  searched: number;
  total: number;
  /** The largest, by the type that they have now. */
  groups: MatchGroup[];
}

interface MatchGroup {
  routine: string;
  step: string;
  errorType: string;
  count: number;
  latest: { run: string; at: string; quote: string };
}

const FAILURES_SEARCHED = 1_000;
const MAX_GROUPS = 20;
const SEARCH_MILLISECONDS = 2_000;
const QUOTE_LENGTH = 300;

async function readFix(app: App, { run, step: id }: FixedStep) {
  const record = foundRun(run, await app.readRun(run));
  assertHasStep(record.state, id);
  const step = stepOf(record.state, id);
  const fix = fixByPerson(step) ?? fixByModel(step);
  if (fix) return { ...fix, record, definition: step.definition };
  throw new UserError('conflict', `Nobody has fixed a failure of step "${id}" in this run. Fix it first, then teach.`);
}

export async function draftFromFix(app: App, fixed: FixedStep): Promise<Draft> {
  const { record, definition, attempt, inputs } = await readFix(app, fixed);
  const { failure, repeatable } = attempt;
  const { routine } = record.state;
  const project = await app.project();
  // As the rules are now, since the same fix may have been taught from another run.
  const { errorType, evidence, fixes, rule } = diagnose(failure, catalogWith(project.healingFiles));
  const { model } = attempt.heal;
  const named = model && isTeachable(model.errorType) ? model.errorType : undefined;
  const draft = draftRule({
    routine: routine.name,
    step: fileStepId(definition.id),
    agent: routine.agents[definition.agent] as AgentDefinition,
    failure,
    errorType: (errorType === 'unknown' && named) || errorType,
    evidence: errorType === 'unknown' && named ? attempt.heal.evidence : evidence,
    usualFixes: fixes,
    inputs: attempt.inputs,
    patch: inputs && patchBetween(attempt.inputs, inputs),
    runInputs: record.inputs,
  });
  if (draft.refusal !== undefined) throw new UserError('conflict', draft.refusal);

  const { outcome } = verdictOn({ step: definition, failure, repeatable }, { action: '', detail: '', patch: [] });
  const cautions = [
    model && 'A model read the error and chose these words. Check them, since a rule applies unasked.',
    rule && `${rule} knows this error already, and only one rule applies. Consider changing that one instead.`,
    isNeverHealed(errorType, project.settings.ignoreList) &&
      `${errorType} is in "ignore_list". No fix is taken under that type.`,
    definition.heal === false && 'The step says "heal: false", so no fix is taken.',
    (outcome === 'ask' || outcome === 'observe') && `The step's heal mode is "${outcome}", so no fix is taken unasked.`,
  ].filter((caution) => typeof caution === 'string');

  let name = draft.name;
  for (let count = 2; fileNamed(project.dir, name); count++) name = `${draft.name}-${count}`;
  return {
    name,
    text: draft.text,
    cautions: [...draft.cautions, ...cautions],
    routine: record.origin.routine,
    waitsForPerson: inputs !== undefined && outcome === 'propose',
    heldBackBy: await protectorOf(app, record.origin),
  };
}

/** The outermost, since a called routine runs as its caller's publication holds it. */
async function protectorOf(app: App, { routine, parent }: RunOrigin): Promise<string | null> {
  const caller = parent && (await app.readRun(parent.id));
  const above = caller ? await protectorOf(app, caller.origin) : null;
  return above ?? ((await isProtected(app.database, routine)) ? routine : null);
}

/** Tries a rule's text on the latest stored failures. */
export async function previewRule(app: App, request: FixedStep & { text: string }): Promise<Preview> {
  const { rules, findings } = checkRuleFile(request.text);
  const { attempt } = await readFix(app, request);
  const preview = { findings, matchesOwn: quoteOf(rules, attempt.failure) !== undefined, searched: 0, total: 0 };
  if (hasErrors(findings)) return { ...preview, groups: [] };

  const groups = new Map<string, MatchGroup>();
  const failures = await storedFailures(app, { limit: FAILURES_SEARCHED });
  const deadline = performance.now() + SEARCH_MILLISECONDS;
  for (const { failure, run, at, routine, step: id, errorType } of failures) {
    if (performance.now() > deadline) break;
    // This process also drives runs, and a pattern that is still being typed may be slow.
    await letOthersRun();
    preview.searched++;
    const quote = quoteOf(rules, failure);
    if (quote === undefined) continue;
    const step = fileStepId(id);
    const key = JSON.stringify([routine, step, errorType]);
    const group = groups.get(key) ?? { routine, step, errorType, count: 0, latest: { run, at, quote } };
    groups.set(key, group);
    group.count++;
    preview.total++;
  }
  return { ...preview, groups: [...groups.values()].sort((a, b) => b.count - a.count).slice(0, MAX_GROUPS) };
}

function quoteOf(rules: Rule[], failure: Failure): string | undefined {
  const match = rules.map((rule) => matchRule(rule, failure)).find((each) => each !== undefined);
  return match && (match.evidence.join('; ') || failure.message).slice(0, QUOTE_LENGTH).toWellFormed();
}

export async function saveRule(
  app: App,
  actor: Actor,
  { name, text }: { name: string; text: string },
): Promise<{ file: string }> {
  const problem = (name === '' ? 'Give the file a name, such as rate-limit.' : nameProblem(name)) ?? textProblem(text);
  if (problem) throw new UserError('invalid', problem);
  const file = `${CLASSIFIERS_FOLDER}/${name}.yaml`;
  const { rules, findings } = checkRuleFile(text, file);
  const fault = findings.find(({ severity, code }) => severity === 'error' || code === 'written-secret');
  if (fault) throw new UserError('invalid', `Mend line ${fault.line} first. ${fault.message}`);
  if (rules.length === 0)
    throw new UserError('invalid', 'The text holds no rule. A rule has "error_type" and "match".');

  await changeFolder(app, async (sql, dir) => {
    const taken = fileNamed(dir, name);
    if (taken) throw new UserError('conflict', `${CLASSIFIERS_FOLDER}/${taken} already exists. Choose another name.`);
    await noteEdit(sql, file, actor.name);
    await createFile(dir, file, text);
  });
  return { file };
}

function fileNamed(dir: string, name: string): string | undefined {
  return listFolder(join(dir, CLASSIFIERS_FOLDER)).find((file) => isSameName(nameOfFile(file), name));
}
