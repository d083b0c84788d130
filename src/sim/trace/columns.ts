/** Lists of integers that grow, and indexes over them. */

export class Column {
  private values = new Int32Array(256);
  length = 0;

  /** Gives the new value's position. */
  push(value: number): number {
    if (this.length === this.values.length) {
      const larger = new Int32Array(this.length * 2);
      larger.set(this.values);
      this.values = larger;
    }
    this.values[this.length] = value;
    return this.length++;
  }

  get(position: number): number {
    return this.values[position];
  }

  set(position: number, value: number): void {
    this.values[position] = value;
  }

  toArray(): Int32Array {
    return this.values.slice(0, this.length);
  }
}

/** Row numbers gathered by a key: those of key `k` lie in `rows` from `starts[k]` to `starts[k + 1]`. */
export interface Grouping {
  starts: Int32Array;
  rows: Int32Array;
}

/** Within each key, rows keep the order they have in `order`, which by default is their own. */
export function groupBy(keys: Int32Array, keyCount: number, order?: Int32Array): Grouping {
  const starts = new Int32Array(keyCount + 1);
  for (const key of keys) starts[key + 1]++;
  for (let key = 0; key < keyCount; key++) starts[key + 1] += starts[key];
  const next = starts.slice();
  const rows = new Int32Array(keys.length);
  for (let position = 0; position < keys.length; position++) {
    const row = order ? order[position] : position;
    rows[next[keys[row]]++] = row;
  }
  return { starts, rows };
}

export function rowsOf({ starts, rows }: Grouping, firstKey: number, lastKey = firstKey): Int32Array {
  return rows.subarray(starts[firstKey], starts[lastKey + 1]);
}

/** The first position from `start` to `end` at which `isPast` holds, given that it holds for all later ones; else `end`. */
export function firstPast(start: number, end: number, isPast: (position: number) => boolean): number {
  while (start < end) {
    const middle = (start + end) >>> 1;
    if (isPast(middle)) end = middle;
    else start = middle + 1;
  }
  return start;
}
