import { expect, test } from 'vitest';
import { openBus } from './bus';

test('a notice of more lines neither hides a change of the same run from other processes, nor outlasts it', async () => {
  const sent = [];
  const database = {
    listen: async () => {},
    query: async (_, [payloads]) => sent.push(...payloads.flatMap((payload) => JSON.parse(payload)[1])),
  };
  const bus = await openBus(database, 'test');
  const changed = (id, status) => ({ type: 'run', id, status });
  const printed = (id) => ({ ...changed(id, 'running'), onlyLines: true });
  for (const notice of [changed('a', 'running'), printed('a'), printed('b'), changed('b', 'failed'), printed('c')])
    bus.publish(notice);
  await bus.flush();
  expect(sent).toEqual([changed('a', 'running'), changed('b', 'failed'), printed('c')]);
});
