#!/usr/bin/env node
import { existsSync } from 'node:fs';
import process from 'node:process';
import { fileURLToPath, URL } from 'node:url';

const command = new URL('../dist/node/cli.js', import.meta.url);
if (!existsSync(command)) {
  process.stderr.write('Kernelpad is not built. Run `npm run build` first.\n');
  process.exit(2);
}
const { main } = await import(command.href);
await main(fileURLToPath(new URL('../dist/page', import.meta.url)));
