/** From where to where in a function each local is needed. */
import { Local, Mark, OPCODES, type Code } from './code';

export type Token = number | Local | Mark;

/** A point in the code. The end of a loop is one too, which moves when the end is reached. */
interface Point {
  position: number;
  suspensions: number;
}

export class Life implements Point {
  /** Of its last use, unless it lives through a loop. */
  position: number;
  suspensions: number;
  /** The end of the outermost loop that it lives through, or else itself. */
  last: Point = this;
  /** Its index among the locals or, if it outlasts a suspension, its offset in the state. */
  home = -1;
  isInState = false;

  constructor(
    readonly local: Local,
    /** Stands for the function. */
    readonly owner: object,
    readonly first: number,
    readonly suspensionsBefore: number,
  ) {
    this.position = first;
    this.suspensions = suspensionsBefore;
  }
}

export function flatten(code: Code): Token[] {
  const tokens: Token[] = [];
  // Code nests too deeply for recursion.
  const [outer, positions]: [(readonly Code[])[], number[]] = [[], []];
  for (let list: readonly Code[] = [code], position = 0; ;) {
    while (position < list.length) {
      const next = list[position++];
      if (typeof next === 'number' || !Array.isArray(next)) tokens.push(next as Token);
      else {
        if (position < list.length) {
          outer.push(list);
          positions.push(position);
        }
        list = next;
        position = 0;
      }
    }
    if (outer.length === 0) break;
    list = outer.pop()!;
    position = positions.pop()!;
  }
  return tokens;
}

/** In the order of first use. A local that is set before a loop and used in it lives to the loop's end. */
export function livesOf(parameters: Local[], tokens: Token[]): Life[] {
  const owner = {};
  const lives = parameters.map((local) => (local.life = new Life(local, owner, -1, 0)));
  const open: number[] = [];
  const loops: (Point & { start: number })[] = [];
  let suspensions = 0;
  for (let position = 0; position < tokens.length; position++) {
    const token = tokens[position];
    if (typeof token === 'number') continue;
    const local = token instanceof Local ? token : token.role === 'set' && (token.subject as Local);
    if (local) {
      const life = local.life as Life | undefined;
      if (life?.owner !== owner) {
        lives.push((local.life = new Life(local, owner, position, suspensions)));
        continue;
      }
      let depth = loops.length;
      while (depth > 0 && loops[depth - 1].start > life.first) depth--;
      life.last = depth < loops.length ? loops[depth] : life;
      life.position = position;
      life.suspensions = suspensions;
      continue;
    }
    const { role, opcode } = token as Mark;
    if (role === 'suspension') suspensions++;
    else if (role === 'open') {
      open.push(opcode);
      if (opcode === OPCODES.loop) loops.push({ position, suspensions, start: position });
    } else if (role === 'end' && open.pop() === OPCODES.loop) {
      const end = loops.pop()!;
      end.position = position;
      end.suspensions = suspensions;
    }
  }
  return lives;
}
