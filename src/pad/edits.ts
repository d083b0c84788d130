/** Applies a diagnostic's fix to a pad. */
import { MAIN_FILE, type Fix, type LaunchEdit, type TextEdit } from '../ir/diagnostic';
import type { Pad, PadArgument, PadLaunch } from './schema';

export function applyFix(pad: Pad, { edits = [], launchEdits = [] }: Fix): Pad {
  const fixed = {
    ...pad,
    source: editText(pad.source, MAIN_FILE, edits),
    launches: pad.launches.map((launch, index) =>
      launchEdits.reduce((edited, edit) => editLaunch(edited, index, edit), launch),
    ),
  };
  if (pad.headers) {
    fixed.headers = Object.fromEntries(
      Object.entries(pad.headers).map(([file, text]) => [file, editText(text, file, edits)]),
    );
  }
  return fixed;
}

/** From the end backwards, so that each edit's offsets still hold. */
function editText(text: string, file: string, edits: TextEdit[]): string {
  return edits
    .filter((edit) => edit.file === file)
    .sort((a, b) => a.start - b.start)
    .reduceRight((edited, edit) => edited.slice(0, edit.start) + edit.text + edited.slice(edit.end), text);
}

function editLaunch(launch: PadLaunch, index: number, edit: LaunchEdit): PadLaunch {
  switch (edit.kind) {
    case 'set-global-size':
      return edit.launch === index ? { ...launch, global: edit.global } : launch;
    case 'set-local-argument':
      return edit.launch === index
        ? { ...launch, args: launch.args.with(edit.argument, { local: edit.bytes }) }
        : launch;
    case 'add-local-argument':
      return edit.kernel === launch.kernel
        ? { ...launch, args: [...launch.args, addedArgument(launch, edit)] }
        : launch;
  }
}

function addedArgument(launch: PadLaunch, edit: Extract<LaunchEdit, { kind: 'add-local-argument' }>): PadArgument {
  const counter = edit.countFromArgument === undefined ? undefined : launch.args[edit.countFromArgument];
  const hasCount = counter && 'value' in counter && !Array.isArray(counter.value);
  return hasCount ? { local: counter.value as string | number, unit: 'elements' } : { local: 1, unit: 'per-item' };
}
