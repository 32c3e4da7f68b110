import type { PrismaClient } from './generated/client';

export interface Sql {
  /** One statement. With `name` it is planned once for each connection, where the database can do that. */
  query<Row>(text: string, values: unknown[], name?: string): Promise<Row[]>;
  /** Any number of statements, with no parameters. */
  script(text: string): Promise<unknown[]>;
}

export interface Listener {
  onNotice(payload: string): void;
  /** The connection came back, and notices may have been missed. */
  onGap(): void;
}

/** Prisma serves ordinary queries. The engine's grouped writes, the queue and the migrations use plain SQL. */
export interface Database extends Sql {
  /** Embedded, this process is the only one that uses the database. */
  embedded: boolean;
  prisma: PrismaClient;
  /** Embedded there is one connection, so `work` must use only the `Sql` that it is given. */
  transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result>;
  /** Hears what other processes send with `pg_notify`. `role` is how the connection shows in `pg_stat_activity`. */
  listen(channel: string, role: string, listener: Listener): Promise<void>;
  /** Throws the `Outage`, if there is one. */
  checkHealth(): Promise<void>;
  close(): Promise<void>;
}
