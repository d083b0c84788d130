/** The signatures of the call that an offset is in. */
import { BUILTINS } from '../builtins/catalog';
import type { CompileInput } from '../compilation';
import { builtinSignatures, signatureOf } from './describe';
import type { Signature, SignatureHelp } from './results';
import { SourceView } from './source-view';

function signaturesOf(view: SourceView, name: string): Signature[] {
  const [parameters, declared, builtin] = [
    view.macros.get(name)?.parameters,
    view.visible.get(name),
    BUILTINS.get(name),
  ];
  if (parameters) return [{ label: `${name}(${parameters.join(', ')})`, parameters }];
  if (declared?.kind === 'function') return declared.overloads.map(({ definition }) => signatureOf(definition));
  return builtin && !declared ? builtinSignatures(builtin) : [];
}

export function signatureHelp(input: CompileInput, file: string, offset: number): SignatureHelp | undefined {
  const view = new SourceView(input, file, offset);
  let commas = 0;
  for (let index = view.before; index > 0; index--) {
    const { text } = view.tokens[index];
    if (';{}'.includes(text)) break;
    if (text === ')' || text === ']') index = view.opening(index);
    if (text === ',') commas++;
    if (text !== '(' && text !== '[') continue;
    const signatures = text === '(' ? signaturesOf(view, view.tokens[index - 1].text) : [];
    if (signatures.length > 0) {
      const activeSignature = Math.max(
        signatures.findIndex(({ parameters }) => parameters.length > commas),
        0,
      );
      const { parameters } = signatures[activeSignature];
      const isVariadic = ['...', '__VA_ARGS__'].includes(parameters.at(-1)!);
      return {
        signatures,
        activeSignature,
        activeParameter: isVariadic ? Math.min(commas, parameters.length - 1) : commas,
      };
    }
    // These brackets lie inside one argument of the call.
    commas = 0;
  }
  return undefined;
}
