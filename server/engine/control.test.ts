import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { planResume } from '@/lib/run/resume';
import { serve } from '@/server/platform/http/testing/loopback';
import { systemClock } from './clock';
import { onBothJournals, statuses } from './testing/runs';

const THEN = `
  - { step: next, agent: shell, depends_on: [first], inputs: { command: touch next } }
  - { step: tidy, agent: shell, always: true, depends_on: [next], inputs: { command: touch tidy } }
`;

onBothJournals(({ create }) => {
  async function cancelWhen(routine, status) {
    const driving = await routine.start();
    await routine.reaches('first', status);
    await routine.send({ type: 'cancel' });
    await driving.finished;
    const report = await routine.report();
    expect(report.status).toBe('cancelled');
    expect(statuses(report)).toEqual({ first: 'cancelled', next: 'cancelled', tidy: 'succeeded' });
    expect(await routine.readFile('next')).toBeUndefined();
  }

  it('cancels a command, starts nothing later, and cleans up', async () => {
    const routine = await create(`workflow:\n  - { step: first, agent: shell, inputs: { command: sleep 100 } }${THEN}`);
    await cancelWhen(routine, 'running');
    expect(planResume(await routine.state(), []).refusal).toContain('may have taken effect');
  });

  it('cancels during a heal delay', async () => {
    const server = await serve((_, response) => response.writeHead(503, { 'retry-after': '50' }).end());
    const yaml = `workflow:\n  - { step: first, agent: http, inputs: { url: "${server.url}" } }${THEN}`;
    await cancelWhen(await create(yaml, { clock: systemClock }), 'waiting');
    expect(server.requests).toHaveLength(1);
  });

  it('cancels during a model call, and hangs up', async () => {
    let hasHungUp = false;
    const server = await serve((_, response) => response.on('close', () => (hasHungUp = true)));
    const yaml = `agents: [{ name: poet }]\nworkflow:\n  - { step: first, agent: poet }${THEN}`;
    const routine = await create(yaml, { env: { ANTHROPIC_API_KEY: 'key', ANTHROPIC_BASE_URL: server.url } });
    const reaches = () => expect.poll(() => server.requests.length, { timeout: 20_000 }).toBe(1);
    await cancelWhen(Object.assign(routine, { reaches }), 'running');
    await expect.poll(() => hasHungUp).toBe(true);
  });

  it('runs nothing, not even clean-up, when cancelled before its start', async () => {
    const routine = await create(`workflow:\n  - { step: first, agent: set }${THEN}`);
    await routine.send({ type: 'cancel' });
    expect(statuses(await routine.drive())).toEqual({ first: 'cancelled', next: 'cancelled', tidy: 'cancelled' });
    expect((await routine.resume()).status).toBe('succeeded');
  });

  it('stops the always steps at a second cancel', async () => {
    const routine = await create(
      'workflow: [{ step: tidy, agent: shell, always: true, inputs: { command: sleep 100 } }]',
    );
    const driving = await routine.start();
    await routine.reaches('tidy', 'running');
    await routine.send({ type: 'cancel' });
    await expect.poll(async () => (await routine.state()).stopping).toBe('cancel');
    expect((await routine.report()).steps.tidy.status).toBe('running');
    await routine.send({ type: 'cancel' });
    await driving.finished;
    expect((await routine.report()).steps.tidy.status).toBe('cancelled');
  });

  it('does not park over a message that no notice announced', async () => {
    const routine = await create('workflow: [{ step: first, agent: set, inputs: { delay_seconds: 3600 } }]');
    let isSent = false;
    const driving = await routine.start((journal) => ({
      ...journal,
      async write(entry) {
        if (entry.settle && !isSent) await routine.leave({ type: 'cancel', by: 'test' });
        isSent ||= Boolean(entry.settle);
        return journal.write(entry);
      },
    }));
    await driving.finished;
    expect((await routine.report()).status).toBe('cancelled');
    expect((await routine.events()).map(({ type }) => type)).not.toContain('run.parked');
  });

  const BUILD = `
workflow:
  - { step: build, agent: shell, inputs: { command: echo build >> effects } }
  - { step: test, agent: shell, depends_on: [build], inputs: { command: "test -e again || { touch again; exit 1; }" } }
  - { step: ship, agent: shell, depends_on: [test], inputs: { command: echo ship >> effects } }
`;

  it('resumes a failed run at its failure, and repeats no finished step', async () => {
    const routine = await create(BUILD);
    expect((await routine.drive()).status).toBe('failed');
    expect(await routine.resume()).toMatchObject({
      status: 'succeeded',
      error: null,
      steps: { test: { attempts: 2 } },
    });
    expect(await routine.readFile('effects')).toBe('build\nship\n');
  });

  it('resumes from a named step, with all that depends on it', async () => {
    const routine = await create(BUILD);
    await routine.drive();
    const state = await routine.state();
    expect(planResume(state, ['ship']).refusal).toContain('Resume from "test"');
    expect(planResume(state, ['biuld']).refusal).toContain('Did you mean "build"?');
    expect((await routine.resume('build')).status).toBe('succeeded');
    expect(await routine.readFile('effects')).toBe('build\nbuild\nship\n');
    expect(planResume(await routine.state(), []).refusal).toContain('No step of this run failed');
  });

  it('retries the clean-up of a cancelled run without carrying the run out', async () => {
    const routine = await create(`
workflow:
  - { step: build, agent: set }
  - { step: first, agent: shell, depends_on: [build], inputs: { command: sleep 100 } }
  - { step: deploy, agent: shell, depends_on: [first], inputs: { command: touch deployed } }
  - { step: tidy, agent: shell, always: true, depends_on: [deploy], inputs: { command: "test -e again || { touch again; exit 1; }" } }
  - { step: announce, agent: set, depends_on: [tidy] }
`);
    const driving = await routine.start();
    await routine.reaches('first', 'running');
    await routine.send({ type: 'cancel' });
    await driving.finished;
    expect(planResume(await routine.state(), ['deploy']).refusal).toContain('"first", which was cancelled');
    const report = await routine.resume('tidy');
    expect(statuses(report)).toMatchObject({ deploy: 'cancelled', tidy: 'succeeded', announce: 'blocked' });
    expect([report.status, await routine.readFile('deployed')]).toEqual(['cancelled', undefined]);
  });

  it('lets the rollback of a run that timed out finish after one cancel', async () => {
    const routine = await create(`
constraints: { timeout: 0.5 }
workflow:
  - { step: hang, agent: shell, inputs: { command: sleep 100 } }
  - { step: undo, agent: shell, always: true, depends_on: [hang], inputs: { command: "until [ -e go ]; do sleep 0.02; done" } }
`);
    const driving = await routine.start();
    await routine.reaches('undo', 'running');
    await routine.send({ type: 'cancel' });
    await expect.poll(async () => (await routine.state()).isCancelled).toBe(true);
    await writeFile(join(routine.engine.workDir, 'go'), '');
    await driving.finished;
    expect(await routine.report()).toMatchObject({
      error: { type: 'process.timeout' },
      steps: { undo: { status: 'succeeded' } },
    });
  });

  it('repeats a POST that timed out only when it is named', async () => {
    const server = await serve(() => {});
    const routine = await create(
      `workflow: [{ step: pay, agent: http, timeout: 0.3, inputs: { url: "${server.url}", method: POST } }]`,
    );
    expect((await routine.drive()).error.message).toContain('may have taken effect');
    expect(planResume(await routine.state(), []).refusal).toContain('resume from "pay"');
  });

  it('fails a step on a fault of its own, rather than leave the run stuck', async () => {
    const routine = await create('workflow: [{ step: a, agent: shell, inputs: { command: exit 1 } }]');
    routine.engine.heal = () => JSON.parse('{');
    expect(await routine.drive()).toMatchObject({ status: 'failed', error: { type: 'code.internal' } });
  });
});
