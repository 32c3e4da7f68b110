import { expect, it, onTestFinished, vi } from 'vitest';
import { readSettings } from '../settings';
import { readCatalogue } from './catalogue';
import { atOneMoment, forgetMoments } from './moment';
import { openDatabase } from './open';
import { POSTGRES_URL, testStorage } from './testing/storage';

it('reads every table as it was, in small pieces, while others write', async () => {
  const database = await openDatabase(readSettings('.', (await testStorage()).env));
  onTestFinished(() => database.close());
  // The first rows fill more pages than are read at once, and the last are too long for a page.
  await database.script(`
    CREATE TABLE "Visitor" (n int);
    INSERT INTO "Snapshot" SELECT n, repeat('x', CASE WHEN n > 3000 THEN 200000 ELSE 500 END) FROM generate_series(1, 3020) n`);
  const stored = () => database.query('SELECT * FROM "Snapshot"', []);
  const byHash = (rows) => rows.toSorted((a, b) => a.hash - b.hash);
  const before = await stored();

  const read = await atOneMoment(database, async (moment) => {
    const rows = [];
    let turn = 0;
    for await (const { lines, count } of moment.rowsOf(moment.tables.find(({ name }) => name === 'Snapshot'))) {
      expect([lines.length < 800_000, lines.split('\n').length]).toEqual([true, count]);
      rows.push(...lines.split('\n').map((line) => JSON.parse(line)));
      turn++;
      await database.transaction((sql) =>
        sql.script(`
          SAVEPOINT inside;
          UPDATE "Snapshot" SET body = 'changed' WHERE hash::int % 7 = ${turn % 7};
          UPDATE "Snapshot" SET body = 'again' WHERE hash::int % 14 = ${turn % 7};
          SAVEPOINT undone; DELETE FROM "Snapshot" WHERE hash::int % 5 = 0; ROLLBACK TO undone;
          DELETE FROM "Snapshot" WHERE hash::int % 11 = ${turn % 11}`),
      );
      // New rows take the places of the deleted.
      await database.script('VACUUM "Snapshot"');
      await database.script(`INSERT INTO "Snapshot" SELECT ${turn}0000 + n, 'new' FROM generate_series(1, 100) n`);
    }
    expect(turn).toBeGreaterThan(8);
    return rows;
  });
  expect(byHash(read)).toEqual(byHash(before));
  const triggers = () => database.query(`SELECT FROM pg_trigger WHERE tgname LIKE 'routinely_moment%'`, []);
  expect(await triggers()).toEqual([]);

  // A table that a migration made is never taken for somebody else's, and each type survives a line of JSON.
  const { tables, otherTables } = await readCatalogue(database);
  expect(otherTables).toEqual(['Visitor']);
  expect(tables.flatMap(({ columns }) => columns.filter(({ type }) => type.startsWith('json')))).toEqual([]);

  if (!database.embedded) return;
  await atOneMoment(database, async () => {
    await forgetMoments(database);
    expect(await triggers()).toEqual([]);
  }).then(expect.unreachable, (error) => expect(error.message).toMatch(/schema .* does not exist/));
});

it.runIf(POSTGRES_URL)('has the rows of a table that a migration was rewriting when it began', async () => {
  const database = await openDatabase(readSettings('.', (await testStorage()).env));
  onTestFinished(() => database.close());
  await database.script(`INSERT INTO "Snapshot" VALUES ('a', 'b')`);
  const { reading } = await database.transaction(async (sql) => {
    await sql.script(`ALTER TABLE "Snapshot" ALTER body TYPE text USING body || ''`);
    const reading = atOneMoment(database, (moment) =>
      moment.rowsOf(moment.tables.find(({ name }) => name === 'Snapshot')).next(),
    );
    const waiting = `SELECT FROM pg_locks WHERE NOT granted AND relation = '"Snapshot"'::regclass`;
    await vi.waitFor(async () => expect(await sql.query(waiting, [])).toHaveLength(1), 20_000);
    return { reading };
  });
  expect((await reading).value).toMatchObject({ count: 1 });
});
