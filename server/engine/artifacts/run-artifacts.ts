import { isDeepStrictEqual } from 'node:util';
import type { ArtifactDefinition, ArtifactRead, RoutineArtifacts, StoredArtifact } from '@/lib/artifacts/artifact';
import { filesIn } from '@/lib/artifacts/copies';
import { formatDuration } from '@/lib/duration';
import type { JsonObject } from '@/lib/json';
import type { Step } from '@/lib/routine/model';
import { wasInterrupted } from '@/lib/run/effects';
import { gatherOutputs } from '@/lib/run/element-changes';
import { isElementId } from '@/lib/run/elements';
import type { Happening } from '@/lib/run/events';
import type { StepError } from '@/lib/run/failure';
import type { Ending } from '@/lib/run/next';
import { haveAllEnded } from '@/lib/run/reducer';
import { outputOf, stepOf } from '@/lib/run/state';
import { evaluateCondition } from '@/lib/template/condition';
import { formatNumber } from '@/lib/words';
import { after } from '../clock';
import { maskText, type RunContext } from '../run-context';
import type { StepControl } from '../step';
import { ArtifactError, about, stepErrorOf } from './error';
import { ArtifactFolder } from './folder';
import { type ArtifactMoves, REAL_MOVES } from './moves';
import { retried } from './retry';
import { currentOf, publish, publishForeign } from './scope';

const CLOSING_SECONDS = 30 * 60;
/** These speak against what the step made, so storing it again is of no use. */
const VERDICTS = ['security.checksum', 'contract.output', 'filesystem.not_found'];

/** What a run does about artifacts while one worker drives it. A run without any has none of this. */
export class RunArtifacts {
  readonly #folder: ArtifactFolder;
  readonly #moves: ArtifactMoves;
  readonly #definitions: Map<string, ArtifactDefinition>;
  /** By name, the last piece of work on an artifact. Steps that need one at the same time take turns. */
  readonly #turns = new Map<string, Promise<unknown>>();

  constructor(
    private readonly run: RunContext,
    private readonly plan: RoutineArtifacts,
  ) {
    this.#folder = new ArtifactFolder(run);
    this.#moves = run.engine.rehearsal?.artifacts ?? REAL_MOVES;
    this.#definitions = new Map(plan.definitions.map((definition) => [definition.name, definition]));
    run.scope.names.artifacts = Object.create(null);
  }

  /** Before any step. Only a fault of the database is thrown. */
  async open(): Promise<void> {
    await this.#moves.pinEarlier(this.run, this.plan.pins);
    for (const artifact of this.#pinned()) if (artifact.name.includes('/')) publishForeign(this.run, artifact);
    // A template's error comes again for the step that it concerns.
    for (const definition of this.plan.definitions)
      await about('', async () => publish(this.run, definition)).catch(() => {});
  }

  /** Before each call: puts what the step reads at hand. Nothing is said of a failure that a stop caused. */
  async prepare(step: Step, control: StepControl, isStart: boolean): Promise<StepError | undefined> {
    const { run } = this;
    const { reads = [] } = step.artifacts ?? {};
    const last = stepOf(run.state, step.id).attempts.at(-1);
    const isFirst = isStart && !isElementId(step.id);
    const error = await this.#guarded(step.timeoutSeconds, control, async (signal) => {
      // A step that is skipped needs nothing but what its condition reads.
      for (const read of reads) if (read.inCondition) await this.#bring(read, signal, step);
      if (isFirst && step.if !== undefined && !step.forEach?.filters && !evaluateCondition(step.if, run.scope)) return;
      for (const read of reads) if (!read.inCondition) await this.#bring(read, signal, step);
      await this.#bringCopies(signal);
      for (const production of this.#productionsOf(step)) {
        const isFresh = isFirst && !(last && wasInterrupted(last));
        await this.#inTurn(production.definition.name, () => this.#moves.expectArtifact(production, isFresh));
      }
    });
    return control.stopped ? undefined : error;
  }

  /** Once the step has succeeded: stores its artifacts, or says how it ends instead. */
  async produce(step: Step, control: StepControl): Promise<Ending | undefined> {
    const { run } = this;
    const ended = stepOf(run.state, step.id);
    const output = ended.elements ? gatherOutputs(run.state, ended) : (outputOf(ended) ?? null);
    const result = { agent: run.snapshot.routine.agents[step.agent], output };
    const wasStopped = control.stopped;
    const made: StoredArtifact[] = [];
    const error = await this.#guarded(step.timeoutSeconds, control, async (signal) => {
      const productions = this.#productionsOf(step);
      for (const each of productions)
        await about(each.definition.name, () => this.#moves.noteWritten(each, result.agent));
      // Storing takes time, and a crash in it must not put the call in doubt.
      await run.recorder.commit();
      for (const production of productions) {
        const { artifact, wasWritten } = await about(production.definition.name, () =>
          retried(run, signal, () => this.#moves.produceArtifact(production, result, signal)),
        );
        const given = production.definition.content === undefined ? "the step's output" : 'its "value"';
        const origin = wasWritten ? `the file ${artifact.path}` : given;
        this.#log(step, `Artifact "${artifact.name}" is ${origin}: ${formatNumber(artifact.size)} bytes.`);
        made.push(artifact);
      }
    });
    if (error && control.stopped && !wasStopped) {
      const reason = "The run stopped after the step's call, while its artifacts were stored.";
      return { status: 'cancelled', reason, isUnstored: true };
    }
    if (error && VERDICTS.includes(error.type)) return { status: 'failed', error };
    if (error) {
      const message = `${error.message}\nThe step's work is done, so a resume only stores it. To run it again, resume from "${step.id}".`;
      return { status: 'failed', error: { ...error, message }, isUnstored: true };
    }
    // All or none, so that no other routine finds an artifact of a step that failed.
    for (const artifact of made) run.recorder.record({ type: 'artifact.stored', artifact });
    return undefined;
  }

  /** Before a run succeeds: brings what its `outputs` read, and stores what has no producer and no reader. */
  async close(): Promise<Extract<Happening, { type: 'run.ended' }> | undefined> {
    const { state } = this.run;
    if (state.stopping || !haveAllEnded(state) || state.blockers.size > 0) return undefined;
    const error = await this.#guarded(CLOSING_SECONDS, undefined, async (signal) => {
      const unread = this.plan.definitions.filter(({ producer, type }) => !producer && type !== 's3-object');
      for (const read of [
        ...this.plan.finalReads,
        ...unread.map(({ name }) => ({ name, isOptional: true as const })),
      ]) {
        await this.#bring(read, signal);
      }
    });
    return error && { type: 'run.ended', status: 'failed', outputs: {}, error };
  }

  /** What a step's call may read by a path, which alone would not tell that the content has changed. */
  hashesFor({ artifacts }: Step): (string | undefined)[] {
    const { stored } = this.run.state.artifacts ?? {};
    const inputs = [...(stored?.keys() ?? [])].filter((name) => name.startsWith('inputs.'));
    return [...(artifacts?.reads ?? []).map(({ name }) => name), ...inputs].map((name) => stored?.get(name)?.sha256);
  }

  /** Its file is restored only for a step. */
  async #bring({ name, isOptional }: ArtifactRead, signal: AbortSignal, step?: Step): Promise<void> {
    const { run } = this;
    const definition = this.#definitions.get(name) as ArtifactDefinition;
    await this.#inTurn(name, async () => {
      if (!definition.producer && !currentOf(run, definition)) {
        const artifact = await this.#moves
          .readSource({ run, folder: this.#folder, signal }, definition)
          .catch((error) => {
            if (!isOptional || !stepErrorOf(error).type.endsWith('.not_found')) throw error;
          });
        if (artifact) run.recorder.record({ type: 'artifact.stored', artifact });
      }
      publish(run, definition);
      const artifact = currentOf(run, definition);
      // A file with no producer is the user's own.
      const use = {
        isFromData: definition.fromData.includes('path'),
        ifMissing: !definition.producer && definition.type === 'file',
      };
      if (step && artifact && (await this.#moves.restore(this.#folder, artifact, use, signal))) {
        this.#log(step, `Wrote the artifact "${name}" to ${artifact.path}, as it was stored.`);
      }
    });
  }

  /** A path can reach a step by way of any other, so these are brought for every step. */
  async #bringCopies(signal: AbortSignal): Promise<void> {
    const { run } = this;
    for (const input of this.plan.fileInputs) {
      const value = (run.scope.names.inputs as JsonObject)[input];
      const isFromData = !isDeepStrictEqual(value, run.snapshot.routine.inputs[input]?.default);
      for (const file of filesIn(input, value)) {
        await this.#inTurn(file.name, () =>
          this.#moves.bringInput({ run, folder: this.#folder, signal }, file, isFromData),
        );
      }
    }
    for (const artifact of this.#pinned()) {
      await this.#inTurn(artifact.name, () =>
        this.#moves.restore(this.#folder, artifact, { isFromData: true }, signal),
      );
    }
  }

  #pinned(): StoredArtifact[] {
    return this.plan.pins.flatMap((pin) => this.run.state.artifacts?.stored.get(pin) ?? []);
  }

  #productionsOf({ artifacts }: Step) {
    const definitions = (artifacts?.outputs ?? []).flatMap((name) => this.#definitions.get(name) ?? []);
    return definitions.map((definition) => ({ run: this.run, folder: this.#folder, definition }));
  }

  #inTurn(name: string, work: () => Promise<unknown>): Promise<unknown> {
    const turn = Promise.allSettled([this.#turns.get(name)]).then(() => about(name, work));
    this.#turns.set(name, turn);
    return turn;
  }

  async #guarded(
    seconds: number,
    control: StepControl | undefined,
    work: (signal: AbortSignal) => Promise<void>,
  ): Promise<StepError | undefined> {
    const controller = new AbortController();
    const late = () =>
      new ArtifactError(
        'process.timeout',
        `Moving artifacts took over ${formatDuration(seconds * 1000)}. Raise the step's "timeout".`,
      );
    const cancelTimeout = after(seconds * 1000, () => controller.abort(late()));
    if (control) control.onStop = () => controller.abort();
    try {
      await work(controller.signal);
      return undefined;
    } catch (error) {
      const { type, message } = stepErrorOf(controller.signal.reason ?? error);
      return { type, message: maskText(this.run, message) };
    } finally {
      cancelTimeout();
      if (control) control.onStop = undefined;
    }
  }

  #log({ id }: Step, text: string): void {
    const attempt = Math.max(1, stepOf(this.run.state, id).attempts.length);
    void this.run.recorder.log(id, attempt, 'system', [maskText(this.run, text)]);
  }
}
