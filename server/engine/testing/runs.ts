import { randomUUID } from 'node:crypto';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { replay } from '@/lib/run/reducer';
import { reportRun } from '@/lib/run/report';
import { readSettings } from '@/server/platform/settings';
import { checkRoutineText, loadProject } from '@/server/project/project';
import { engineFor } from '@/server/runtime';
import { prepareLaunch } from '@/server/services/launch/launch';
import { drive } from '../drive';
import { newRunId } from '../run-id';
import { databaseShelf, memoryShelf } from './shelves';
import { openTestStore } from './store';

/** Jumps to the end of each wait. */
function hastyClock() {
  let ahead = 0;
  const now = () => Date.now() + ahead;
  return {
    now,
    wakeAt(time, callback) {
      const timer = setTimeout(() => {
        ahead += Math.max(0, time - now());
        callback();
      }, 1);
      return () => clearTimeout(timer);
    },
  };
}

/** Checks a routine in a project of only `files`, and gives what a worker needs to drive it. */
export async function prepareRun(yaml, { inputs = {}, secrets = {}, env = {}, files = {}, clock = hastyClock() } = {}) {
  const dir = await mkdtemp(join(tmpdir(), 'routinely-project-'));
  onTestFinished(() => rm(dir, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(dir, name)), { recursive: true });
    await writeFile(join(dir, name), text);
  }
  const project = await loadProject(dir);
  const file = checkRoutineText(project, 'routines/test.yaml', yaml);
  expect(file.findings.filter(({ severity }) => severity === 'error').map(({ message }) => message)).toEqual([]);
  const launch = prepareLaunch(project, file, { inputs, secrets }, env);
  return {
    stored: { id: newRunId(), trigger: 'test', ...launch, events: [] },
    engine: { ...engineFor(readSettings(dir, env)), clock },
    readFile: (name) => readFile(join(dir, name), 'utf8').catch(() => undefined),
  };
}

export async function shelveRun(shelve, yaml, options) {
  const { stored, engine, readFile } = await prepareRun(yaml, options);
  const shelf = await shelve(stored);
  let driving: ReturnType<typeof drive> | undefined;
  const run = {
    ...shelf,
    id: stored.id,
    engine,
    readFile,
    /** Claims the run and starts to drive it. `wrap` can stand between the engine and its journal. */
    async start(wrap = (journal) => journal) {
      const { run, journal } = await shelf.claim();
      driving = drive(run, wrap(journal), engine, { hasMail: true });
      driving.finished.catch(() => {});
      onTestFinished(() => driving.abandon(new Error('the test is over')));
      return driving;
    },
    async drive() {
      await (await run.start()).finished;
      return run.report();
    },
    /** Leaves a message and tells nobody. */
    leave: shelf.send,
    async send(message) {
      await shelf.send({ by: 'test', ...message });
      driving?.checkInbox();
    },
    async resume(...from) {
      await run.send({ type: 'resume', from });
      return run.drive();
    },
    /** Leaves a person's decision, taken on the run as it is stored now. */
    async answer(step, decision, more = {}) {
      const seen = (await shelf.events()).length;
      const decisions = [{ step, decision: typeof decision === 'string' ? { action: decision } : decision }];
      await run.send({ type: 'decide', decisions, ticket: randomUUID(), seen, ...more });
    },
    async decide(step, decision, more = {}) {
      await run.answer(step, decision, more);
      return run.drive();
    },
    state: async () => replay(stored.snapshot.routine, await shelf.events()),
    report: async () => reportRun({ id: stored.id }, stored.inputs, await run.state(), stored.snapshot.config),
    log: async () => (await shelf.lines()).map(({ text }) => text),
    reaches: (step, status) =>
      expect.poll(async () => (await run.report()).steps[step].status, { timeout: 20_000 }).toBe(status),
  };
  return run;
}

/** Defines the tests twice. `create` stores a run of the YAML, and `run` also drives it until it settles. */
export function onBothJournals(define) {
  const tools = (shelve) => {
    const create = (yaml, options) => shelveRun(shelve, yaml, options);
    return { create, run: async (yaml, options) => (await create(yaml, options)).drive() };
  };
  describe('in memory', () => define(tools(memoryShelf)));
  describe('in the database', () => {
    let store: Awaited<ReturnType<typeof openTestStore>>;
    beforeAll(async () => {
      store = await openTestStore();
    });
    afterAll(() => store.close());
    define(tools((run) => databaseShelf(store, run)));
  });
}

export function statuses(report) {
  return Object.fromEntries(Object.entries(report.steps).map(([id, step]) => [id, step.status]));
}
