/** Finds Chromium, whose SwiftShader is a Vulkan driver that needs no GPU. */
import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';

const COMMANDS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'microsoft-edge',
  'chrome.exe',
];
const DRIVER_MANIFEST = 'vk_swiftshader_icd.json';

export function findOnPath(commands: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return commands.flatMap((command) => folders.map((folder) => join(folder, command))).find(existsSync);
}

/** The program that `KERNELPAD_CHROMIUM` names, or else one on the `PATH`. */
export const findChromium = (): string | undefined => process.env.KERNELPAD_CHROMIUM || findOnPath(COMMANDS);

export function findSwiftShader(): string | undefined {
  const chromium = findChromium();
  if (!chromium || !existsSync(chromium)) return undefined;
  const program = realpathSync(chromium);
  // Linux distributions put a script on the PATH, and the browser in a folder of the same name.
  const libraries = ['/usr/lib', '/usr/lib64'].map((folder) => join(folder, basename(program)));
  return [dirname(program), ...libraries].map((folder) => join(folder, DRIVER_MANIFEST)).find(existsSync);
}
