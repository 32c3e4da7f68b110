import { expect } from 'vitest';
import { shelveRun } from '@/server/engine/testing/runs';
import { memoryShelf } from '@/server/engine/testing/shelves';
import { startMessagesServer } from './messages-server';
import { bySpeaker } from './speakers';

/** Stores a run whose models all talk to one server. `scripts` is as for `bySpeaker`. */
export async function runWithModels(yaml, scripts, options = {}) {
  const server = await startMessagesServer(bySpeaker(scripts));
  const run = await shelveRun(memoryShelf, yaml, { ...options, env: server.env });
  const checked = async (driving) => {
    const report = await driving;
    expect(server.rejections).toEqual([]);
    return report;
  };
  return { ...run, server, drive: () => checked(run.drive()), decide: (...args) => checked(run.decide(...args)) };
}
