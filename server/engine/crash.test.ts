import { expect, it } from 'vitest';
import { startMessagesServer, submit } from '@/server/agents/model/testing/messages-server';
import { serve } from '@/server/platform/http/testing/loopback';
import { onBothJournals, statuses } from './testing/runs';

/** Stops the engine at the commit of its `nth` event, just before or just after that is durable. False if it settles first. */
async function crashAt(routine, nth, moment) {
  let count = 0;
  const crash = new Error('crash');
  const driving = await routine.start((journal) => ({
    ...journal,
    async write(entry) {
      count += entry.events.length;
      if (count < nth) return journal.write(entry);
      if (moment === 'after') await journal.write(entry);
      throw crash;
    },
  }));
  return driving.finished.then(
    () => false,
    (error) => error === crash || Promise.reject(error),
  );
}

async function shop() {
  let busy = 2;
  const server = await serve((request, response) => {
    const status = request.url === '/stock' && busy-- > 0 ? 503 : 200;
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ at: request.url }));
  });
  const yaml = `
workflow:
  - { step: reserve, agent: shell, inputs: { command: "echo reserve >> effects; echo 7", parse: json } }
  - { step: stock, agent: http, depends_on: [reserve], inputs: { url: "${server.url}/stock" } }
  - { step: price, agent: http, depends_on: [reserve], inputs: { url: "${server.url}/price" } }
  - { step: double, agent: set, depends_on: [price], inputs: { n: "{{ workflow.reserve.output.json | times: 2 }}" } }
  - { step: discount, agent: shell, if: workflow.double.output.n > 99, inputs: { command: echo discount >> effects } }
  - step: charge
    agent: http
    depends_on: [stock, discount]
    inputs: { url: "${server.url}/charge", method: POST, body: "{{ workflow.double.output }}" }
  - step: receipt
    agent: shell
    depends_on: [charge]
    inputs: { command: echo receipt >> effects }
    check: { command: grep -q receipt effects }
outputs:
  result: "{{ workflow.stock.output.body.at }} {{ workflow.charge.output.body.at }} {{ workflow.double.output.n }}"
`;
  return { yaml, calls: (path) => server.requests.filter(({ url }) => url === path).length };
}

onBothJournals(({ create }) => {
  /** Crashes a new run at each event's commit in turn, and hands it over with what each unsafe step has done so far. */
  async function atEveryCommit(moment, check) {
    let nth = 1;
    for (; ; nth++) {
      const { yaml, calls } = await shop();
      const routine = await create(yaml);
      if (!(await crashAt(routine, nth, moment))) break;
      const effects = async () => {
        const lines = ((await routine.readFile('effects')) ?? '').split('\n');
        const count = (name) => lines.filter((line) => line === name).length;
        return { reserve: count('reserve'), charge: calls('/charge'), receipt: count('receipt') };
      };
      const before = await routine.report();
      const finishedCalls = ['stock', 'price'].filter((id) => before.steps[id].status === 'succeeded');
      const callsBefore = finishedCalls.map((id) => calls(`/${id}`));

      await check(routine, before.status === 'succeeded' ? before : await routine.drive(), effects);
      expect(finishedCalls.map((id) => calls(`/${id}`))).toEqual(callsBefore);
    }
    expect(nth).toBeGreaterThan(25);
  }

  async function expectTheWholeResult(report, effects) {
    expect(report).toMatchObject({ status: 'succeeded', outputs: { result: '/stock /charge 14' } });
    expect(statuses(report)).toMatchObject({ discount: 'skipped', receipt: 'succeeded' });
    expect(await effects()).toEqual({ reserve: 1, charge: 1, receipt: 1 });
  }

  const doubtfulStep = (report) => Object.keys(report.steps).find((id) => report.steps[id].status === 'needs_review');

  it('gives the same result, with no effect repeated, when stopped after any commit', async () => {
    const asked = [];
    await atEveryCommit('after', async (routine, report, effects) => {
      const step = doubtfulStep(report);
      if (!step) return expectTheWholeResult(report, effects);
      // Its start was committed and it never ran. Only a person can know that.
      asked.push(step);
      expect((await effects())[step]).toBe(0);
      await expectTheWholeResult(await routine.resume(step), effects);
    });
    expect(new Set(asked)).toEqual(new Set(['reserve', 'charge', 'receipt']));
  });

  it('repeats no effect whose end was lost, when stopped before any commit', async () => {
    const asked = [];
    await atEveryCommit('before', async (_, report, effects) => {
      const step = doubtfulStep(report);
      if (!step) return expectTheWholeResult(report, effects);
      asked.push(step);
      expect(report).toMatchObject({
        status: 'needs_review',
        steps: { [step]: { error: { type: 'outcome.unknown' } } },
      });
      expect((await effects())[step]).toBe(1);
    });
    expect(new Set(asked)).toEqual(new Set(['reserve', 'charge', 'receipt']));
  });

  it.each(['before', 'after'])('applies each decision once, when stopped %s any commit', async (moment) => {
    const yaml = `
workflow:
  - { step: gate, agent: approval, inputs: { title: Go? } }
  - { step: edited, agent: http, inputs: { url: URL/missing } }
  - { step: supplied, agent: http, inputs: { url: URL/missing } }
  - { step: skipped, agent: http, inputs: { url: URL/missing } }
  - step: last
    agent: set
    depends_on: [skipped]
    inputs: { text: "{{ workflow.gate.output.approved_by }} {{ workflow.edited.output.status }} {{ workflow.supplied.output.status }}" }
`;
    const server = await serve((request, response) => response.writeHead(request.url === '/missing' ? 404 : 200).end());
    const missed = () => server.requests.filter(({ url }) => url === '/missing').length;
    const decisions = {
      gate: { action: 'approve' },
      edited: { action: 'edit', inputs: { url: `${server.url}/there` } },
      supplied: { action: 'supply', output: { status: 201, headers: {} } },
      skipped: { action: 'skip' },
    };
    for (let nth = 1; ; nth++) {
      const routine = await create(yaml.replaceAll('URL', server.url));
      await routine.drive();
      const missedBefore = missed();
      for (const [step, decision] of Object.entries(decisions)) await routine.answer(step, decision);
      if (!(await crashAt(routine, nth, moment))) return expect(nth).toBeGreaterThan(15);

      const before = await routine.report();
      const report = before.status === 'succeeded' ? before : await routine.drive();
      expect(report).toMatchObject({
        status: 'succeeded',
        steps: { last: { output: { text: 'test 200 201' } }, edited: { attempts: 2 }, skipped: { status: 'skipped' } },
      });
      const rulings = [...(await routine.state()).steps.values()].flatMap((step) => step.rulings);
      expect(rulings.map(({ action }) => action)).toEqual(['approve', 'edit', 'supply', 'skip']);
      expect(missed()).toBe(missedBefore);
    }
  });

  it('pays for no finished model turn twice, and counts each once', async () => {
    const yaml = `
agents:
  - name: triage
    model: haiku
    output_schema: { type: object, required: [label], properties: { label: { enum: [bug] } } }
workflow: [{ step: triage, agent: triage, inputs: { title: It broke } }]
`;
    const script = () => [[submit({ label: 'wrong' })], [submit({ label: 'bug' })]];
    const whole = await (await create(yaml, await startMessagesServer(script()))).drive();
    expect(whole.cost_usd).toBeGreaterThan(0);

    for (let nth = 1; ; nth++) {
      const server = await startMessagesServer(script());
      const routine = await create(yaml, server);
      const crash = new Error('crash');
      let effects = 0;
      const driving = await routine.start((journal) => ({
        ...journal,
        async write(entry) {
          const written = await journal.write(entry);
          if (entry.events.some(({ type }) => type === 'effect.recorded') && ++effects === nth) throw crash;
          return written;
        },
      }));
      // The model, the opening and two turns are committed.
      if ((await driving.finished.catch((error) => error)) !== crash) return expect(nth).toBe(5);
      const report = await routine.drive();
      expect(report).toMatchObject({ cost_usd: whole.cost_usd, steps: { triage: { output: { label: 'bug' } } } });
      expect(server.bodies).toHaveLength(2);
    }
  });

  it('drains: the step under way finishes, and the next worker starts the next', async () => {
    const routine = await create(`
workflow:
  - { step: a, agent: shell, inputs: { command: "sleep 0.3; echo a >> effects" } }
  - { step: b, agent: shell, depends_on: [a], inputs: { command: echo b >> effects } }
`);
    const driving = await routine.start();
    await routine.reaches('a', 'running');
    driving.drain();
    await driving.finished;
    expect(statuses(await routine.report())).toEqual({ a: 'succeeded', b: 'pending' });
    expect((await routine.drive()).status).toBe('succeeded');
    expect(await routine.readFile('effects')).toBe('a\nb\n');
  });
});
