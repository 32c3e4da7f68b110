import { cp } from 'node:fs/promises';
import pg from 'pg';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openEmbedded } from './embedded';
import { openPostgres } from './postgres';
import { cableTo } from './testing/cable';
import { smallDisk } from './testing/small-disk';
import { POSTGRES_URL, testStorage } from './testing/storage';

const soon = (check) => vi.waitFor(check, { timeout: 30_000, interval: 200 });

it.skipIf(POSTGRES_URL)(
  'names a full disk, outlives the abort that it causes, and keeps what was committed',
  async () => {
    const disk = await smallDisk(120);
    onTestFinished(disk.remove);
    await cp((await testStorage()).dataDir, disk.dir, { recursive: true });
    const database = await openEmbedded(disk.dir);
    onTestFinished(() => database.close());
    await database.script('CREATE TABLE numbers (n int); INSERT INTO numbers VALUES (1)');
    const full = { reason: 'full', message: expect.stringContaining('is full. Free some space') };

    disk.fill();
    const many = 'INSERT INTO numbers SELECT generate_series(1, 9999)';
    await expect(database.script(many)).rejects.toMatchObject(full);
    await expect(database.prisma.$executeRawUnsafe(many)).rejects.toMatchObject(full);
    await expect(database.checkHealth()).rejects.toMatchObject(full);
    expect(await database.script('SELECT 1 AS one')).toEqual([{ one: 1 }]);

    // The log needs a new file, which Postgres cannot do without.
    const overflow = `SELECT pg_logical_emit_message(true, '', repeat('x', 40000000))`;
    const [aborted, queued] = await Promise.allSettled([
      database.prisma.$transaction((prisma) => prisma.$executeRawUnsafe(overflow)),
      database.transaction((sql) => sql.script(overflow)),
    ]);
    expect([aborted.reason, queued.reason]).toMatchObject([full, full]);
    await expect(database.script('SELECT 1')).rejects.toMatchObject(full);

    disk.free();
    await soon(() => database.checkHealth());
    await database.prisma.$executeRawUnsafe('INSERT INTO numbers VALUES (2)');
    expect(await database.query('SELECT n FROM numbers ORDER BY n', [])).toEqual([{ n: 1 }, { n: 2 }]);
  },
);

describe.runIf(POSTGRES_URL)('a Postgres server', () => {
  const lost = { reason: 'lost', message: expect.stringContaining('Cannot reach the Postgres server at 127.0.0.1') };

  async function behindCable() {
    const cable = await cableTo((await testStorage()).env.ROUTINELY_DATABASE_URL);
    const database = await openPostgres(cable.url);
    onTestFinished(() => database.close().finally(cable.remove));
    const listener = { onNotice: vi.fn(), onGap: vi.fn() };
    await database.listen('news', 'test', listener);
    return { cable, database, listener };
  }

  it.each(['cut', 'silence'])('is named when lost (%s), and used again when it is back', async (fault) => {
    const { cable, database, listener } = await behindCable();
    cable[fault]();
    const answers = await Promise.allSettled([
      database.script('SELECT 1'),
      database.transaction((sql) => sql.script('SELECT 1')),
      database.prisma.$queryRawUnsafe('SELECT 1'),
      database.prisma.$transaction((prisma) => prisma.$queryRawUnsafe('SELECT 1'), { maxWait: 30_000 }),
    ]);
    expect(answers.map(({ reason }) => reason)).toMatchObject([lost, lost, lost, lost]);

    cable.mend();
    await soon(() => expect(listener.onGap).toHaveBeenCalled());
    await database.script(`NOTIFY news, 'back'`);
    await soon(() => expect(listener.onNotice).toHaveBeenCalledWith('back'));
  });

  it('is called busy, and not lost, while every connection of the pool is in use', async () => {
    const { database } = await behindCable();
    const ends = [];
    const holders = Array.from({ length: 10 }, () =>
      database.transaction(async (sql) => {
        await sql.script('SET LOCAL idle_in_transaction_session_timeout = 0');
        await new Promise((end) => ends.push(end));
      }),
    );
    await soon(() => expect(ends).toHaveLength(10));
    const answers = await Promise.allSettled([
      database.script('SELECT 1'),
      database.prisma.$queryRawUnsafe('SELECT 1'),
    ]);
    for (const end of ends) end();
    await Promise.all(holders);
    const busy = { reason: 'busy', message: expect.stringContaining('are in use') };
    expect(answers.map(({ reason }) => reason)).toMatchObject([busy, busy]);
  });

  it('is called busy when it takes no more connections', async () => {
    const url = new URL((await testStorage()).env.ROUTINELY_DATABASE_URL);
    const admin = await openPostgres(url.href);
    onTestFinished(() => admin.close());
    url.username = url.password = url.pathname.slice(1);
    await admin.script(`CREATE ROLE ${url.username} LOGIN PASSWORD '${url.password}' CONNECTION LIMIT 1`);
    onTestFinished(() => admin.script(`DROP ROLE ${url.username}`));
    const database = await openPostgres(url.href);
    onTestFinished(() => database.close());
    await expect(database.transaction(() => database.script('SELECT 1'))).rejects.toMatchObject({ reason: 'busy' });
  });

  it('is given as long as it works on a query, though this process stalls while it asks about that', async () => {
    const { database } = await behindCable();
    const { connect } = pg.Client.prototype;
    const asking = vi.spyOn(pg.Client.prototype, 'connect').mockImplementationOnce(function (this: pg.Client) {
      setImmediate(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2_200));
      return connect.call(this);
    });
    onTestFinished(() => asking.mockRestore());
    expect(await database.script('SELECT 1 AS one FROM pg_sleep(8)')).toEqual([{ one: 1 }]);
    expect(asking).toHaveBeenCalled();
  });

  it('waits for a large statement that is still on its way', async () => {
    const { cable, database } = await behindCable();
    cable.delay(7_000);
    const rows = await database.query('SELECT length($1::text) AS length', ['x'.repeat(4_000_000)]);
    expect(rows).toEqual([{ length: 4_000_000 }]);
  });

  it('keeps its own name for a connection, whatever the URL says', async () => {
    const database = await openPostgres(`${(await testStorage()).env.ROUTINELY_DATABASE_URL}?application_name=other`);
    onTestFinished(() => database.close());
    expect(await database.script('SHOW application_name')).toEqual([{ application_name: 'routinely' }]);
  });

  it('keeps the connections that work when it is slow to take a new one', async () => {
    const { cable, database } = await behindCable();
    await Promise.all([1, 2].map(() => database.script('SELECT pg_sleep(0.1)')));
    cable.ignoreNew();
    async function talk() {
      for (let turn = 0; turn < 15; turn++) await database.script('SELECT pg_sleep(0.5)');
    }
    const [rows] = await Promise.all([database.script('SELECT 1 AS one FROM pg_sleep(7.5)'), talk()]);
    expect(rows).toEqual([{ one: 1 }]);
  });
});
