import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '@/server/cli/testing/workspace';
import { openDatabase } from '@/server/platform/database/open';
import { createStorage } from '@/server/platform/database/testing/storage';
import { readSettings } from '@/server/platform/settings';
import { projectFolder } from '@/server/project/testing/folder';
import { openRuntime } from '@/server/runtime';
import { listen } from './listen';
import { publicListener } from './listeners';
import { appRouter } from './router';
import { withToken } from './testing/client';

test('a live stream that is cut 100 times leaves no listener on the server', async () => {
  const storage = await createStorage();
  const settings = readSettings(projectFolder({}), storage.env);
  const database = await openDatabase(settings);
  const runtime = await openRuntime(settings, database, { role: 'command' });
  const port = await listen('127.0.0.1', 0);
  onTestFinished(async () => {
    port.close();
    await runtime.close(0);
    await database.close();
    await storage.remove();
  });

  const { app } = runtime;
  const { subscribe } = app.bus;
  const listeners = new Set();
  app.bus.subscribe = (listener) => {
    listeners.add(listener);
    const unsubscribe = subscribe(listener);
    return () => listeners.delete(listener) && unsubscribe();
  };
  port.serve(publicListener(app, { host: '127.0.0.1' }));
  const admin = appRouter.createCaller({ app, actor: { name: 'ada', role: 'admin' }, via: 'api' });
  const viewer = withToken(port.url, await admin.tokens.create({ name: 'viewer', role: 'viewer' }));

  const streams = await Promise.all(Array.from({ length: 100 }, () => viewer.subscribe('live.changes')));
  await eventually(() => expect(listeners.size).toBe(100));
  for (const stream of streams) stream.close();
  await eventually(() => expect(listeners.size).toBe(0));
});
