/** `npm test`: installs whatever the tests need and this machine lacks, builds, and runs them. Arguments go to Vitest. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import process from 'node:process';

const isWindows = process.platform === 'win32';
const succeeds = (command, args, input) =>
  spawnSync(command, args, { input, stdio: ['pipe', 'ignore', 'ignore'] }).status === 0;

function run(command, ...args) {
  const { status, error } = spawnSync(command, args, { stdio: 'inherit', shell: isWindows });
  if (error) stop(`${command} could not start: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function stop(message) {
  process.stderr.write(`${message}\n`);
  process.exit(1);
}

function installNpmPackages() {
  const installed = statSync('node_modules/.package-lock.json', { throwIfNoEntry: false });
  if (installed && installed.mtimeMs >= statSync('package-lock.json').mtimeMs) return;
  // The project's own install script would build, which is done below.
  run('npm', 'ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund');
}

/** Each of Debian's packages, and whether this machine already has what it gives. */
function systemNeeds(hasChromium) {
  const isDebian = existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
  const isLinux = process.platform === 'linux';
  const findsPlatform = 'import pyopencl; pyopencl.get_platforms()[0]';
  return {
    // Elsewhere Playwright fetches the browser: Ubuntu's package is a snap, whose driver Dawn cannot load.
    chromium: hasChromium || !isDebian,
    'chromium-headless-shell': !isDebian || succeeds('chromium-headless-shell', ['--version']),
    'firefox-esr':
      'KERNELPAD_FIREFOX' in process.env || ['firefox-esr', 'firefox'].some((name) => succeeds(name, ['--version'])),
    libvulkan1: !isLinux || /libvulkan\.so\.1/.test(spawnSync('/sbin/ldconfig', ['-p']).stdout),
    'gcc libc6-dev ocl-icd-opencl-dev': succeeds('cc', ['-fsyntax-only', '-xc', '-'], '#include <CL/cl.h>\n'),
    'g++ opencl-clhpp-headers': succeeds('c++', ['-E', '-xc++', '-'], '#include <CL/opencl.hpp>\n'),
    'pocl-opencl-icd python3-pyopencl': succeeds('/usr/bin/python3', ['-c', findsPlatform]),
  };
}

function installSystemPackages(hasChromium) {
  const missing = Object.entries(systemNeeds(hasChromium)).flatMap(([names, isMet]) => (isMet ? [] : names.split(' ')));
  if (missing.length === 0) return;
  if (!succeeds('apt-get', ['--version'])) stop(`The tests need what these Debian packages give: ${missing.join(' ')}`);
  process.stdout.write(`Installing what the tests need: ${missing.join(' ')}\n`);
  const apt = [...(process.getuid() === 0 ? [] : ['sudo']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  run(...apt, 'update');
  run(...apt, 'install', '--yes', '--no-install-recommends', ...missing);
}

async function installBrowser() {
  const { chromium } = await import('playwright-core');
  if (!existsSync(chromium.executablePath()))
    run('npx', 'playwright-core', 'install', '--with-deps', '--no-shell', 'chromium');
  return chromium.executablePath();
}

installNpmPackages();
const { runnerImport } = await import('vite');
const { findChromium } = (await runnerImport('./src/cli/chromium.ts')).module;
// Vite has just set this to `development`, which the build would inherit.
delete process.env.NODE_ENV;
// The build needs no system package, and installing them is mostly waiting.
const build = spawn('npm', ['run', 'build'], { stdio: ['ignore', 'inherit', 'inherit'], shell: isWindows });
const built = once(build, 'exit');
installSystemPackages(findChromium() !== undefined);
process.env.KERNELPAD_CHROMIUM = findChromium() ?? (await installBrowser());
if ((await built)[0] !== 0) stop('The build failed.');
run('npx', 'vitest', 'run', ...process.argv.slice(2));
