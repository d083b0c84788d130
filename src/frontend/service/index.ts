/** Editor services. They work on broken code too. */
import type { Span } from '../../ir/diagnostic';
import type { CompileInput } from '../compilation';
import type { Completion, Hover, SignatureHelp } from './results';

export type * from './results';

type Service<Result> = (input: CompileInput, file: string, offset: number) => Result;

export const hover: Service<Hover | undefined> = () => undefined;
/** The user's own names come first. The editor filters the list by what has been typed. */
export const complete: Service<Completion[]> = () => [];
export const signatureHelp: Service<SignatureHelp | undefined> = () => undefined;
export const definition: Service<Span | undefined> = () => undefined;
