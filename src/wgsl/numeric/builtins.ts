/** OpenCL's built-in functions. */
import type { Code } from '../code';
import { componentwise, wgsl, type Site } from './site';

export function emitBuiltin(name: string, site: Site): Code {
  return componentwise(name, site, wgsl(name));
}
