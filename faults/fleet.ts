import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault } from './evidence';
import { lookFor } from './patience';
import { end, isReady, isServer, type Process, startProcess, urlOf } from './processes';
import type { Project } from './project';

const RESTART_AFTER_FAILURE_MS = 500;

/** Keeps processes up, as a supervisor does, and notes what befalls them. */
export class Fleet {
  readonly faults: Fault[] = [];
  readonly crashes: string[] = [];
  readonly survivors: string[] = [];
  readonly #members = new Map<string, Process>();
  readonly #watches: Promise<unknown>[] = [];
  #count = 0;

  constructor(
    readonly project: Project,
    private readonly settingsFor: (name: string) => Record<string, string> = () => ({}),
  ) {}

  get members(): Process[] {
    return [...this.#members.values()];
  }

  get serverUrls(): string[] {
    return this.members.filter(isReady).flatMap((member) => urlOf(member) ?? []);
  }

  /** A process that nobody starts again. */
  start(role: string, args: string[]): Process {
    const name = `${role}.${++this.#count}`;
    return startProcess(this.project.dir, name, args, this.settingsFor(name));
  }

  /** Runs a command to its end, and gives its last line. */
  async command(...args: string[]): Promise<string> {
    const { ended, child, lines } = this.start('command', args);
    await ended;
    if (child.exitCode !== 0) throw new Error(`"routinely ${args.join(' ')}" ended with ${child.exitCode}.`);
    return lines.at(-1) ?? '';
  }

  keepUp(role: string, args: string[]): void {
    const startedAt = Date.now();
    const member = this.start(role, args);
    this.#members.set(role, member);
    void member.ended.then(async (isByItself) => {
      if (isByItself) {
        const foundNoDatabase = member.lines.length === 0 && this.#wasPostgresDownSince(startedAt);
        if (!foundNoDatabase) this.crashes.push(member.name);
        await sleep(RESTART_AFTER_FAILURE_MS);
      }
      if (this.#members.get(role) === member) this.keepUp(role, args);
    });
  }

  async kill(victim: Process, kind?: Fault['kind']): Promise<void> {
    kind ??= isServer(victim) ? 'kill -9 of a server' : 'kill -9 of a worker';
    this.faults.push({ kind, victim: victim.name, at: Date.now() });
    await end(victim, 'SIGKILL');
    this.expectCommandsToEnd(victim);
  }

  /** Of the commands that it has started so far. */
  expectCommandsToEnd({ name, child }: Process): void {
    const hangs = this.project.hangs().filter(({ workerPid }) => workerPid === child.pid);
    for (const { run, alive } of hangs) {
      const watch = lookFor(() => alive().length === 0);
      this.#watches.push(watch.then((hasEnded) => hasEnded || this.survivors.push(`run ${run} on ${name}`)));
    }
  }

  /** From here on, none of those that are up is started again. */
  release(): Process[] {
    const { members } = this;
    this.#members.clear();
    return members;
  }

  async stop(): Promise<void> {
    await Promise.all(this.#watches);
    await Promise.all(this.release().map((member) => end(member, 'SIGTERM')));
  }

  #wasPostgresDownSince(time: number): boolean {
    return this.faults.some(({ victim, until = Number.POSITIVE_INFINITY }) => !victim && until >= time);
  }
}
