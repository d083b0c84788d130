/** Editor services. Each takes the program, the name of a file in it and an offset, and works on broken code too. */
export { complete } from './complete';
export { definition, hover } from './lookup';
export type * from './results';
export { signatureHelp } from './signature-help';
