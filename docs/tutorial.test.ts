import { expect, test } from 'vitest';
import { signedIn } from '@/server/api/testing/client';
import { page } from './testing/pages';
import { exchangesIn, readerOf } from './testing/session';

// scripts/test-install tries the first step, which needs the package registry.
test('the tutorial works as it is written', { timeout: 180_000 }, async () => {
  const { project, follow, compare } = await readerOf({ hasDatabase: true });
  let browser = {};

  /** It stays up, and takes any free port. */
  async function serve(block) {
    const server = await project.serve();
    const [printed] = await server.printed(/^[\s\S]*token=\S+\n/);
    compare(exchangesIn(block.text)[0], printed.replaceAll(new URL(server.url).host, '127.0.0.1:7420'));
    browser = await signedIn(server.link);
  }

  /** The requests behind the page's Teach and Save. */
  async function teach({ text }) {
    const [run] = (await browser.get('/api/v1/runs?routine=sales')).json.items;
    const draft = await browser.trpc.teach.draft.query({ run: run.id, step: 'fetch' });
    const saved = await browser.trpc.teach.save.mutate({ name: draft.name, text: draft.text });
    expect(`# ${saved.file}\n${draft.text}`).toBe(text);
  }

  for (const block of page('tutorial').blocks) {
    if (block.text.startsWith('$ npx routinely serve\n')) await serve(block);
    else if (block.file?.startsWith('classifiers/')) await teach(block);
    else await follow(block);
  }
});
