import type { SqlDriverAdapterFactory, SqlQueryable } from '@prisma/driver-adapter-utils';
import { codeOf, messageOf, Outage } from '../errors';
import type { Database, Sql } from './database';
import { PrismaClient } from './generated/client';

/** What a driver threw, or its Prisma adapter made of that. */
export interface DriverFault {
  /** Postgres's SQLSTATE, Node's code, or the adapter's name for one of Node's. */
  code: string;
  message: string;
}

type Driver = Omit<Database, 'prisma' | 'checkHealth'> & { adapter: SqlDriverAdapterFactory };

/** More than the room that is left in pages already written. */
const TRY_ROOM = 'CREATE TEMP TABLE room ON COMMIT DROP AS SELECT generate_series(1, 30000)';

export function isDiskFull({ code, message }: DriverFault): boolean {
  return code === '53100' || code === 'ENOSPC' || code === 'EDQUOT' || /No space left|quota exceeded/i.test(message);
}

export function diskIsFull(disk: string): Outage {
  return new Outage('full', `${disk} is full. Free some space; Routinely then goes on by itself.`);
}

export function faultOf(error: unknown): DriverFault {
  const { kind, originalCode, originalMessage } = Object(error instanceof Error && error.cause);
  return { code: originalCode ?? kind ?? codeOf(error) ?? '', message: originalMessage ?? messageOf(error) };
}

/** A database that throws an `Outage`, through plain SQL and through Prisma, for each fault that `explain` knows. */
export function namingOutages(
  { adapter, ...driver }: Driver,
  explain: (fault: DriverFault) => Outage | undefined,
): Database {
  let wasFull = false;

  function rename(error: unknown): never {
    const outage = error instanceof Outage ? error : explain(faultOf(error));
    wasFull ||= outage?.reason === 'full';
    throw outage ?? error;
  }

  const named = (sql: Sql): Sql => ({
    query: <Row>(text: string, values: unknown[], name?: string) => sql.query<Row>(text, values, name).catch(rename),
    script: (text) => sql.script(text).catch(rename),
  });
  const sql = named(driver);

  return {
    ...driver,
    ...sql,
    prisma: new PrismaClient({ adapter: renamingAdapter(adapter, rename) }),
    async transaction(work) {
      // What `work` throws may come from elsewhere, such as another disk or server.
      let thrown: unknown;
      const noted = (inner: Sql) =>
        work(named(inner)).catch((error) => {
          thrown = error;
          throw error;
        });
      return driver.transaction(noted).catch((error) => (error === thrown ? Promise.reject(error) : rename(error)));
    },
    async checkHealth() {
      await sql.script(wasFull ? TRY_ROOM : 'SELECT 1');
      wasFull = false;
    },
  };
}

function renamingAdapter(factory: SqlDriverAdapterFactory, rename: (error: unknown) => never): SqlDriverAdapterFactory {
  function renaming<Queryable extends SqlQueryable>(queryable: Queryable): Queryable {
    const [queryRaw, executeRaw] = [queryable.queryRaw.bind(queryable), queryable.executeRaw.bind(queryable)];
    queryable.queryRaw = (query) => queryRaw(query).catch(rename);
    queryable.executeRaw = (query) => executeRaw(query).catch(rename);
    return queryable;
  }

  return {
    provider: factory.provider,
    adapterName: factory.adapterName,
    async connect() {
      const adapter = renaming(await factory.connect());
      const start = adapter.startTransaction.bind(adapter);
      adapter.startTransaction = async (level) => {
        const transaction = renaming(await start(level).catch(rename));
        const commit = transaction.commit.bind(transaction);
        transaction.commit = () => commit().catch(rename);
        return transaction;
      };
      return adapter;
    },
  };
}
