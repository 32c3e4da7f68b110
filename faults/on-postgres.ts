import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Database, Sql } from '@/server/platform/database/database';
import { openPostgres } from '@/server/platform/database/postgres';
import { type Chance, chanceOf } from './chance';
import { followClaims, leftBy } from './claims';
import type { Evidence, Fault } from './evidence';
import { Fleet } from './fleet';
import { readRuns } from './histories';
import { waitFor } from './patience';
import type { Plan } from './plan';
import { drivesRuns, isReady, isServer, type Process } from './processes';
import type { Project } from './project';
import { BURST_MS, startTraffic, type Traffic } from './traffic';
import { installWitness, readWrites, signedUrl } from './witness';

const MEMBERS = {
  'server-a': ['serve', '--port', '0'],
  'server-b': ['serve', '--port', '0', '--no-worker'],
  'worker-a': ['worker'],
  'worker-b': ['worker'],
  'worker-c': ['worker'],
};
const HOLD_UP_MS = 1_500;
const MINUTE_MS = 60_000;
/** Time for a woken worker to do harm before anything else befalls it. */
const AWAKE_MS = 3_000;

export interface Postgres {
  url: string;
  /** The program that stops and starts it. */
  control: string;
}

/** Two servers and three workers on one Postgres. */
export async function onPostgres(project: Project, postgres: Postgres, plan: Plan): Promise<Evidence> {
  const fleet = new Fleet(project, (name) => ({ ROUTINELY_DATABASE_URL: signedUrl(postgres.url, name) }));
  for (const [role, args] of Object.entries(MEMBERS)) fleet.keepUp(role, args);
  await waitFor('the first start', () => fleet.members.every(isReady));
  await connected(postgres, (sql) => installWitness(sql).then(() => oweTicks(sql)));
  const traffic = await startTraffic(fleet, chanceOf(plan.seed, 'traffic'));
  const chaos = new Chaos(fleet, traffic, postgres, chanceOf(plan.seed, 'faults'));

  for (const { kills, freezesInWrite, outage } of plan.acts) {
    await chaos.killWhileOneIsFrozen(kills, freezesInWrite);
    await chaos.restartPostgres(outage.mode, outage.ms);
    console.log(`${fleet.faults.length} faults on Postgres after ${Math.round(process.uptime())} s.`);
  }
  const seen = await traffic.finish();
  return connected(postgres, async (sql) => ({ ...seen, runs: await readRuns(sql), writes: await readWrites(sql) }));
}

/** No connection is kept, so none is lost in a restart. */
async function connected<Result>({ url }: Postgres, work: (database: Database) => Promise<Result>): Promise<Result> {
  const database = await openPostgres(url);
  return work(database).finally(database.close);
}

/** Cron ticks once a minute at most. With cursors set back, as after an outage, the servers race for many ticks. */
async function oweTicks(sql: Sql): Promise<void> {
  const setBack = `UPDATE "Schedule" SET "nextAt" = "nextAt" - interval '10 minutes' RETURNING "routineId"`;
  await waitFor('the schedules', async () => (await sql.script(setBack)).length > 0);
}

class Chaos {
  /** It is frozen, or has just woken. */
  #spared: Process | undefined;

  constructor(
    private readonly fleet: Fleet,
    private readonly traffic: Traffic,
    private readonly postgres: Postgres,
    private readonly chance: Chance,
  ) {}

  async killWhileOneIsFrozen(kills: number, freezesInWrite: boolean): Promise<void> {
    await this.fleet.kill(await this.#holderOfACommand());
    const sleeper = await this.#holderOfACommand();
    const fault = freezesInWrite ? await this.#freezeInWrite(sleeper) : this.#freeze(sleeper);
    await Promise.all([this.#wakeAfterTakeover(sleeper, fault), this.#killAtRandom(kills - 1)]);
  }

  async restartPostgres(mode: 'fast' | 'immediate', outageMs: number): Promise<void> {
    const { control } = this.postgres;
    await this.#burst();
    const fault: Fault = { kind: `${mode} restart of Postgres`, at: Date.now() };
    this.fleet.faults.push(fault);
    await promisify(execFile)(control, ['-m', mode, 'stop']);
    await sleep(outageMs);
    await promisify(execFile)(control, ['start']);
    fault.until = Date.now();
  }

  async #holderOfACommand(): Promise<Process> {
    for (;;) {
      const { workerPid, alive } = await this.traffic.hang();
      await this.#burst();
      // After an outage a worker may have put the run down.
      const holder = this.fleet.members.find(({ child }) => child.pid === workerPid);
      if (holder && alive().length > 0) return holder;
    }
  }

  /** Writes are held up for a moment, so that it stops with some on their way, and with their locks. */
  #freezeInWrite(sleeper: Process): Promise<Fault> {
    return connected(this.postgres, (database) =>
      database.transaction(async (sql) => {
        await sql.script('SET LOCAL idle_in_transaction_session_timeout = 0');
        this.traffic.burst();
        await sleep(BURST_MS / 2);
        await sql.script('LOCK TABLE "Run" IN SHARE MODE');
        await sleep(HOLD_UP_MS);
        return this.#freeze(sleeper);
      }),
    );
  }

  #freeze(sleeper: Process): Fault {
    const fault: Fault = { kind: 'freeze past the lease', victim: sleeper.name, at: Date.now() };
    this.fleet.faults.push(fault);
    this.#spared = sleeper;
    sleeper.state = 'frozen';
    sleeper.child.kill('SIGSTOP');
    return fault;
  }

  async #wakeAfterTakeover(sleeper: Process, fault: Fault): Promise<void> {
    const hasLostItsRuns = async (): Promise<boolean> => {
      const { tenures } = followClaims(await connected(this.postgres, readWrites));
      return leftBy(sleeper.name, tenures).every(({ movedAt }) => movedAt);
    };
    await waitFor(`the runs of the frozen ${sleeper.name} to move`, hasLostItsRuns, 2_000);
    await sleep(this.chance.below(2_000));
    this.fleet.expectCommandsToEnd(sleeper);
    fault.until = Date.now();
    sleeper.child.kill('SIGCONT');
    sleeper.state = 'alive';
    await sleep(AWAKE_MS);
    this.#spared = undefined;
  }

  async #killAtRandom(kills: number): Promise<void> {
    for (let count = 0; count < kills; count++) {
      await this.#burst();
      const toTick = MINUTE_MS - (Date.now() % MINUTE_MS);
      const isAtTick = toTick < 2_000;
      if (isAtTick) await sleep(toTick + (count % 10) * 10);
      // Most kills hit a process at work, and the others one that may be starting.
      const mustBeReady = this.chance.below(5) > 0 || isAtTick;
      const victims = this.fleet.members.filter(
        (member) => member !== this.#spared && (mustBeReady ? isReady(member) : member.state === 'alive'),
      );
      const victim = this.chance.pick(victims);
      await this.fleet.kill((isAtTick && victims.find(isServer)) || victim);
    }
  }

  /** Ends at a random moment of a burst of runs. It starts once a kill would leave somebody to take runs over. */
  async #burst(): Promise<void> {
    const { fleet } = this;
    await waitFor('the servers to catch up', () => !this.traffic.isBehind);
    await waitFor(
      'processes to come back',
      () => fleet.serverUrls.length > 0 && fleet.members.filter(isReady).filter(drivesRuns).length >= 2,
    );
    this.traffic.burst();
    await sleep(BURST_MS / 4 + this.chance.below(BURST_MS * 1.5));
  }
}
