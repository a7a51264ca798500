import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { createServer } from 'vite';
import { launchChromium } from '../support/browser.js';
import { GAME_OUTPUT, installInNewFolder } from '../support/consumer.js';

test("the installed package runs under Vite's development server", async (context) => {
  const root = installInNewFolder();
  const server = await createServer({
    root,
    server: { host: '127.0.0.1', port: 0 },
    logLevel: 'error',
  });
  context.after(async () => {
    await server.close();
    rmSync(root, { recursive: true });
  });
  await server.listen();
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const [output] = await Promise.all([
      page.waitForEvent('console', {
        predicate: (message) => ['log', 'error'].includes(message.type()),
        timeout: 180_000,
      }),
      page.goto(server.resolvedUrls?.local[0] ?? '', { waitUntil: 'commit' }),
    ]);
    assert.equal(output.text(), GAME_OUTPUT);
  } finally {
    await browser.close();
  }
});
