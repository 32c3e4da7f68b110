import { expect, onTestFinished, test } from 'vitest';
import { openTestStore } from '../testing/store';
import { HELD } from './hold';
import { deliver, leaveMessage } from './inbox';

test('a cancel frees only the held runs that it reaches, and a resume the whole family', async () => {
  const store = await openTestStore();
  onTestFinished(() => store.close());
  const { database } = store;
  await database.script(`
    INSERT INTO "Snapshot" VALUES ('s', '{}');
    INSERT INTO "Run" (id, "parentId", routine, "snapshotHash", inputs, actor, trigger, "createdAt", status, job)
    SELECT id, parent, 'r', 's', '{}', 'a', 'api', now(), 'queued', ${HELD}
    FROM (VALUES ('a', NULL), ('a1', 'a'), ('a2', 'a'), ('b', NULL), ('b1', 'b'), ('b2', 'b'), ('b3', 'b')) runs (id, parent)`);
  const held = async () =>
    (await database.query(`SELECT id FROM "Run" WHERE job = ${HELD} ORDER BY id`, [])).map(({ id }) => id).join(' ');
  const mail = (id, message) => database.transaction((sql) => leaveMessage(store, sql, id, message));

  // A child that was free before its parent's cancel had reached it would start its next step.
  await deliver(store, 'a', { type: 'cancel', by: 'ann' });
  await deliver(store, 'b1', { type: 'cancel', by: 'ann' });
  expect(await held()).toBe('a1 a2 b b2 b3');
  await mail('a1', { type: 'cancel', by: 'r' });
  await mail('b', { type: 'cancel', by: 'run c', replacedBy: 'c' });
  expect(await held()).toBe('a2 b b2 b3');
  await deliver(store, 'b2', { type: 'resume', from: [], by: 'ann' });
  expect(await held()).toBe('a2');
});
