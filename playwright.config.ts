import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';

// The headless shell comes first, since it spends no time on a browser's own windows.
const CHROMIUM_NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
];

function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = CHROMIUM_NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const path = process.env.ROUTINELY_CHROMIUM || onPath;
  if (!path) throw new Error('There is no Chromium on PATH. Install it, or set ROUTINELY_CHROMIUM to its program.');
  return path;
}

export default defineConfig({
  testDir: 'e2e',
  // Each test starts a server with its own database.
  workers: 2,
  timeout: 240_000,
  expect: { timeout: 45_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 45_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: findChromium(),
      // A name for this machine that is not localhost, so that a test can have a page without a secure context.
      args: ['--host-resolver-rules=MAP routinely.test 127.0.0.1'],
    },
  },
});
