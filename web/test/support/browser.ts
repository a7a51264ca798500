import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Browser, chromium, type Page } from 'playwright-core';
import { preview } from 'vite';

export const devices = [
  { name: 'desktop', width: 1280, height: 720, touch: false },
  { name: 'phone', width: 390, height: 844, touch: true },
];

function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const found =
    process.env.CHROMIUM ??
    names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found)
    throw new Error('Chromium is not on the PATH: install it, or set CHROMIUM to its path');
  return found;
}

export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(),
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic'],
  });
}

export interface OpenSite {
  page: Page;
  /** Console errors, exceptions, and requests to anywhere but the site. */
  problems: string[];
  /** Loads the page afresh, with a query or at a whole address. */
  load: (query: string) => Promise<void>;
  close: () => Promise<void>;
}

/** Serves the built playground from a subfolder on loopback, and opens it. */
export async function openSite(
  query: string,
  width: number,
  height: number,
  { touch = false, pixelRatio = 1 } = {},
): Promise<OpenSite> {
  const root = fileURLToPath(new URL('../../playground', import.meta.url));
  const browser = await launchChromium();
  const server = await preview({
    root,
    base: '/some/folder/',
    preview: { port: 0 },
    logLevel: 'silent',
  });
  const close = async (): Promise<void> => {
    await browser.close();
    await server.close();
  };
  try {
    const address = server.resolvedUrls?.local[0] ?? '';
    const page = await browser.newPage({
      viewport: { width, height },
      deviceScaleFactor: pixelRatio,
      hasTouch: touch,
      isMobile: touch,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    const problems: string[] = [];
    page.setDefaultTimeout(90_000);
    page.on('pageerror', (error) => problems.push(String(error.stack)));
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    await page.route(
      (url) => url.protocol.startsWith('http') && !url.href.startsWith(address),
      (route) => {
        problems.push(`requested ${route.request().url()}`);
        return route.abort();
      },
    );
    const load = async (where: string): Promise<void> => {
      await page.goto(URL.canParse(where) ? where : `${address}?${where}`);
      await page.waitForFunction(() => 'playground' in window || document.querySelector('.error'));
      if (problems.length > 0) throw new Error(problems.join('\n'));
    };
    await load(query);
    return { page, problems, load, close };
  } catch (error) {
    await close();
    throw error;
  }
}
