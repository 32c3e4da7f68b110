import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { DEFAULT_ENVIRONMENT } from '@/lib/environments';
import { REVIEW_KINDS } from '@/lib/review/review';
import type { RunEvent } from '@/lib/run/events';
import type { RunState } from '@/lib/run/state';
import type { Usage } from '@/lib/run/usage';
import { WORKER_STATES } from '@/lib/workers/worker';
import type { StoredRun } from '@/server/engine/run-context';
import type { App } from '../app';
import { liveProject } from '../publishing/live';
import { readMembers } from '../workers/list';

const ENDINGS = ['succeeded', 'failed', 'cancelled'];
const OPEN_STATUSES = ['queued', 'running', 'waiting', 'needs_review'];
const SECONDS = [0.01, 0.05, 0.25, 1, 2.5, 5, 15, 30, 60, 120, 300, 900, 1_800, 3_600];

/** Counts what this process has committed. */
export class Metrics {
  readonly #registry = new Registry();

  readonly #calls = new Histogram({
    name: 'agent_execution_duration_seconds',
    help: "How long each attempt of a step took. The role is its agent's name.",
    labelNames: ['role', 'outcome'],
    buckets: SECONDS,
    registers: [this.#registry],
  });
  readonly #durations = new Histogram({
    name: 'routinely_run_duration_seconds',
    help: "From a run's first step to its end, waits included.",
    labelNames: ['routine'],
    buckets: SECONDS,
    registers: [this.#registry],
  });
  readonly #ends = this.#counter('runs_ended', 'Runs that ended.', ['routine', 'environment', 'status']);
  readonly #heals = this.#counter('heals', 'Failed attempts, by what healing decided.', ['error_type', 'outcome']);
  readonly #tokens = this.#counter('model_tokens', 'Tokens, as the provider reported them.', ['model', 'type']);
  readonly #cost = this.#counter('model_cost_usd', 'The cost of turns whose price is known.', ['routine', 'model']);

  count(run: StoredRun, state: RunState, event: RunEvent): void {
    const routine = run.snapshot.routine.name;
    if (event.type === 'call.ended' && !event.cached) {
      // An element is gone if its step has started over since.
      const step = state.steps.get(event.step);
      const attempt = step?.attempts.findLast(({ endedAt }) => endedAt === event.at);
      if (!step || !attempt) return;
      const labels = { role: step.definition.agent, outcome: event.failure ? 'failed' : 'succeeded' };
      this.#calls.observe(labels, (event.at - attempt.startedAt) / 1000);
    } else if (event.type === 'run.ended' && !run.snapshot.standing?.isDraft) {
      this.#ends.inc({ routine, environment: run.environment ?? DEFAULT_ENVIRONMENT, status: event.status });
      this.#durations.observe({ routine }, (event.at - (state.startedAt ?? event.at)) / 1000);
    } else if (event.type === 'heal.decided') {
      this.#heals.inc({ error_type: event.heal.errorType, outcome: event.heal.outcome });
    } else if (event.type === 'effect.recorded' && event.usage) {
      this.#countTurn(routine, event.usage);
    }
  }

  /** In Prometheus's text format, with the state of the database and the process as it is now. */
  async read(app: App): Promise<string> {
    const routines = [...(await liveProject(app)).routines.values()];
    // `increase` misses the first count of a series that did not exist before it.
    for (const { name, routine } of routines) {
      const environment = routine?.environment ?? DEFAULT_ENVIRONMENT;
      for (const status of ENDINGS) this.#ends.inc({ routine: name, environment, status }, 0);
    }
    const present = await readPresent(
      app,
      routines.map(({ name }) => name),
    );
    return Registry.merge([this.#registry, present]).metrics();
  }

  #countTurn(routine: string, usage: Usage): void {
    const { model, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd } = usage;
    const counts = {
      input: inputTokens,
      output: outputTokens,
      cache_read: cacheReadTokens,
      cache_write: cacheWriteTokens,
    };
    for (const [type, count] of Object.entries(counts)) this.#tokens.inc({ model, type }, count);
    if (costUsd !== null) this.#cost.inc({ routine, model }, costUsd);
  }

  #counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name: `routinely_${name}_total`, help, labelNames, registers: [this.#registry] });
  }
}

const OPEN_RUNS = 'SELECT status AS label, count(*)::int AS value FROM "Run" WHERE status = ANY($1::text[]) GROUP BY 1';
const OPEN_REVIEWS = `
  SELECT kind AS label, count(*)::int AS value, extract(epoch FROM min("createdAt"))::float8 AS since
  FROM "Review" WHERE "closedAt" IS NULL GROUP BY 1`;
const LAST_SUCCESSES = `
  SELECT name AS label, extract(epoch FROM "endedAt")::float8 AS value FROM unnest($1::text[]) name, LATERAL (
    SELECT "endedAt" FROM "Run" WHERE routine = name AND status = 'succeeded' AND NOT "isDraft" ORDER BY id DESC LIMIT 1
  ) newest`;

interface Sample {
  label: string;
  value: number;
}

async function readPresent(app: App, routines: string[]): Promise<Registry> {
  const { database } = app;
  const registry = new Registry();
  const registers = [registry];
  function gauge(
    name: string,
    help: string,
    labelName: string,
    samples: Sample[],
    zeroed: readonly string[] = [],
  ): void {
    const made = new Gauge({ name: `routinely_${name}`, help, labelNames: [labelName], registers });
    for (const label of zeroed) made.labels(label).set(0);
    for (const { label, value } of samples) made.labels(label).set(value);
  }

  const [runs, reviews, successes] = await Promise.all([
    database.query<Sample>(OPEN_RUNS, [OPEN_STATUSES]),
    database.query<Sample & { since: number }>(OPEN_REVIEWS, []),
    database.query<Sample>(LAST_SUCCESSES, [routines]),
  ]);
  const oldest = reviews.map(({ label, since }) => ({ label, value: since }));
  gauge('open_runs', 'Runs that have not ended.', 'status', runs, OPEN_STATUSES);
  gauge('open_reviews', 'Reviews that wait for a person.', 'kind', reviews, REVIEW_KINDS);
  gauge('oldest_review_timestamp_seconds', 'When the oldest open review was opened.', 'kind', oldest);
  gauge('last_success_timestamp_seconds', "When a routine's newest successful run ended.", 'routine', successes);

  const workers = (await readMembers(app)).filter(({ concurrency }) => concurrency > 0);
  const states = WORKER_STATES.map((label) => ({
    label,
    value: workers.filter(({ state }) => state === label).length,
  }));
  gauge('workers', 'Servers and workers that drive runs.', 'state', states);

  const { user, system } = process.cpuUsage();
  new Counter({ name: 'process_cpu_seconds_total', help: 'Processor time.', registers }).inc((user + system) / 1e6);
  new Gauge({ name: 'process_resident_memory_bytes', help: 'Memory in use.', registers }).set(
    process.memoryUsage.rss(),
  );
  return registry;
}
