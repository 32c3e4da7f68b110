import type { Range } from '@/lib/finding';
import type { StepStandIn, TestCase, Turn } from '@/lib/routine-tests/model';
import { keysFor, splitPath } from '@/lib/routine-tests/paths';
import type { TestProblem } from '@/lib/routine-tests/result';
import { sampleStandIn } from '@/lib/routine-tests/stand-in-output';
import { toYaml } from '@/lib/yaml/write';
import type { Rehearsal } from '@/server/engine/rehearsal/rehearse';
import type { Answer, Question, StepQuestion } from '@/server/engine/rehearsal/stand-in';
import { resultOf } from './run-answers';

/** A problem before its place is turned into a line. */
export type Found = Omit<TestProblem, 'line' | 'column'> & { range: Range };

/** Answers one rehearsal from a test's stand-ins, and keeps account of them. */
export class StandIns {
  /** By path, the last call of each step. */
  readonly calls = new Map<string, StepQuestion>();
  readonly #asked = new Map<StepStandIn, number>();
  /** By path, the turn that answered the step's last call. */
  readonly #turns = new Map<string, Turn>();
  readonly #usedParts = new Set<Range>();
  readonly #misfits = new Map<Range, Found>();

  constructor(private readonly test: TestCase) {}

  answer = (question: Question): Answer => {
    const { path, inputs } = question;
    if (question.kind === 'artifact') {
      const given = this.test.artifacts.get(path);
      if (given) this.#usedParts.add(given.range);
      return given ? { output: given.content } : 'none';
    }
    if (question.kind === 'diagnosis') return 'none';
    if (question.kind === 'check') {
      const message = `The check ${JSON.stringify(inputs)} does not hold, as the test says.`;
      return this.#turns.get(path)?.check === false ? { failure: { message } } : { output: null };
    }
    const turn = question.kind === 'repair' ? this.#turns.get(path)?.repair : this.#nextTurn(question);
    if (!turn) return 'none';
    this.#usedParts.add(turn.range);
    if (turn.decided) return { output: turn.output ?? null, decided: turn.decided };
    // Which agent a template names is known only now.
    if (turn.run && question.agent.kind === 'program') return 'real';
    const result = turn.run ? { fault: 'Only a program can really run.' } : resultOf(turn, question);
    if (!('fault' in result)) return result;
    this.#misfits.set(turn.range, { code: 'contract', range: turn.range, message: `Step "${path}": ${result.fault}` });
    return { failure: { type: 'human.review_required', message: result.fault, effect: 'none' } };
  };

  /** What fails the test, whatever became of the run. */
  faults({ unanswered }: Rehearsal): Found[] {
    const byStep = new Map<string, Found>();
    for (const question of unanswered) {
      // A clean-up runs because of the first gap, and may not once that is filled.
      if (question.kind === 'artifact' || (question.step.always && byStep.size + this.#misfits.size > 0)) continue;
      const key = keysFor(question.path).at(-1) as string;
      if (!byStep.has(key)) byStep.set(key, this.#missing(question, key));
    }
    return [...this.#misfits.values(), ...byStep.values()];
  }

  /** Every stand-in and turn, with why it was not used if it was not. */
  *uses({ family }: Rehearsal): Generator<{ range: Range; complaint?: string }> {
    for (const [path, standIn] of this.test.standIns) {
      const asked = this.#asked.get(standIn) ?? 0;
      const [prefix, id] = splitPath(path);
      const { status, reason } = family.get(prefix)?.steps.get(id) ?? {};
      // A stand-in for a step that must not run is there to show that something else stopped it.
      const isMeant = this.test.expectedSteps.has(path) && status !== 'succeeded';
      const why = reason ? `the step was ${status}. ${reason}` : 'no call was left for it.';
      const advice = status === 'skipped' || status === 'blocked' ? `, or expect "${path}: ${status}"` : '';
      const complaint = `The stand-in for "${path}" was never used: ${why} Remove it${advice}.`;
      yield { range: standIn.range, complaint: asked > 0 || isMeant ? undefined : complaint };
      for (const [index, { range, repair }] of asked > 0 ? standIn.turns.slice(0, asked + 1).entries() : []) {
        const spare = `"${path}" was called ${asked === 1 ? 'once' : `${asked} times`}, so its list was never used from here on. Shorten it.`;
        yield { range, complaint: index < asked ? undefined : spare };
        if (repair && index < asked) yield this.#use(repair.range, `This failure of "${path}" led to no repair.`);
      }
    }
    for (const [name, { range }] of this.test.artifacts) yield this.#use(range, `Nothing read or stored "${name}".`);
  }

  #use(range: Range, why: string) {
    return { range, complaint: this.#usedParts.has(range) ? undefined : `${why} Remove its stand-in.` };
  }

  #nextTurn(question: StepQuestion): Turn | undefined {
    this.calls.set(question.path, question);
    const key = keysFor(question.path).find((each) => this.test.standIns.has(each));
    const standIn = key === undefined ? undefined : this.test.standIns.get(key);
    if (!standIn) return undefined;
    const asked = this.#asked.get(standIn) ?? 0;
    this.#asked.set(standIn, asked + 1);
    const turn = standIn.turns[Math.min(asked, standIn.turns.length - 1)] as Turn;
    this.#turns.set(question.path, turn);
    return turn;
  }

  #missing({ kind, path, agent, inputs }: StepQuestion, key: string): Found {
    const sample = sampleStandIn(agent, inputs);
    const code = 'missing-stand-in';
    if (kind === 'repair') {
      const message = `"${agent.name}" would repair step "${path}", and has no stand-in. Add this to the one that fails:`;
      return { code, range: this.#turns.get(path)?.range ?? this.test.range, message, add: toYaml({ repair: sample }) };
    }
    const { range } = this.test;
    if (this.test.agent) {
      const lead = agent.kind === 'program' ? 'Say "run: true" to let it really run, or add' : 'Add';
      return {
        code,
        range,
        message: `"${agent.name}" has no stand-in. ${lead} this to the test:`,
        add: toYaml(sample),
      };
    }
    const advice = key.includes('/') ? `Give "${key.split('/', 1)[0]}" one as a whole, or add` : 'Add';
    const message = `Step "${path}" would call "${agent.name}", and has no stand-in. ${advice} this to the test:`;
    return { code, range, message, add: toYaml({ steps: { [key]: sample } }) };
  }
}
