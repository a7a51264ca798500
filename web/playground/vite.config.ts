import { defineConfig } from 'vite';

const loopback = { host: '127.0.0.1' };

export default defineConfig({
  // Relative addresses let the site be served from any folder.
  base: './',
  server: loopback,
  preview: loopback,
  // Rapier's WebAssembly is inline, and some megabytes.
  build: { outDir: '../site', emptyOutDir: true, chunkSizeWarningLimit: 8000 },
});
