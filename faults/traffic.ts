import { setTimeout as sleep } from 'node:timers/promises';
import { hasEnded, type RunStatus } from '@/lib/run/status';
import type { Chance } from './chance';
import { Client } from './client';
import type { Evidence } from './evidence';
import type { Fleet } from './fleet';
import { lookFor, waitFor } from './patience';
import { type Person, startPerson } from './person';
import type { Hang } from './project';
import { MIX, SCHEDULED, SECRET } from './routines';

/** The runs of a burst are asked for within this time. */
export const BURST_MS = 800;
const MAX_STEP_MS = 600;
/** So many runs in a row share a `concurrency` key. */
const RUNS_FOR_A_KEY = 20;

export async function startTraffic(fleet: Fleet, chance: Chance): Promise<Traffic> {
  const client = new Client(fleet, await fleet.command('token', 'create', 'faults', '--role', 'admin'));
  await client.send('PUT', `/secrets/development/${SECRET.name}`, { value: SECRET.value });
  return new Traffic(fleet, client, chance);
}

/** What users do while the faults go on. */
export class Traffic {
  readonly #requests: Promise<string>[] = [];
  readonly #person: Person;
  #answered = 0;

  constructor(
    private readonly fleet: Fleet,
    private readonly client: Client,
    private readonly chance: Chance,
  ) {
    this.#person = startPerson(client, fleet.project);
  }

  /** Gives the run's id once a server has accepted it. */
  start(routine: string, afterMs = 0): Promise<string> {
    const number = this.#requests.length;
    const inputs = { ms: this.chance.below(MAX_STEP_MS), key: `key-${Math.floor(number / RUNS_FOR_A_KEY)}` };
    const request = sleep(afterMs)
      .then(() => this.client.send<{ id: string }>('POST', `/routines/${routine}/runs`, { inputs }, `run-${number}`))
      .then(({ id }) => id)
      .finally(() => this.#answered++);
    this.#requests.push(request);
    return request;
  }

  /** The ids of all the runs asked for so far, once each is accepted. */
  accepted(): Promise<string[]> {
    return Promise.all(this.#requests);
  }

  /** On a busy machine, servers could otherwise be killed faster than they answer. */
  get isBehind(): boolean {
    return this.#requests.length - this.#answered > 2 * MIX.length;
  }

  /** One run of each routine in the mix. */
  burst(): void {
    for (const routine of MIX) void this.start(routine, this.chance.below(BURST_MS));
  }

  /** A command that is under way, and stays so for as long as its worker lets it. */
  async hang(): Promise<Hang> {
    const id = await this.start('hangs');
    return waitFor('a command to start', () => this.fleet.project.hangs().find(({ run }) => run === id));
  }

  /** Lets every run end that can, and stops the fleet. What is left open is for the verdict to find. */
  async finish(): Promise<Omit<Evidence, 'runs' | 'writes'>> {
    const { fleet } = this;
    const accepted = await this.accepted();
    for (const name of SCHEDULED) await this.client.send('POST', `/schedules/${name}/pause`);
    await lookFor(() => this.#hasSettled(), 1_000);
    await this.#person.stop();
    await fleet.stop();
    const { faults, crashes, survivors } = fleet;
    return { accepted, effects: fleet.project.effects(), retried: this.#person.retried, faults, crashes, survivors };
  }

  async #hasSettled(): Promise<boolean> {
    for (const name of SCHEDULED) {
      const ticks = await this.client.list<{ outcome: string }>(`/schedules/${name}/ticks?`);
      if (ticks.some(({ outcome }) => outcome === 'starting')) return false;
    }
    const runs = await this.client.list<{ status: RunStatus }>('/runs?children=true');
    return runs.every(({ status }) => hasEnded(status));
  }
}
