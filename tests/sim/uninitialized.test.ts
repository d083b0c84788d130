import { LOCAL, testClean, testTwins } from './support';

const PADDED = 'typedef struct { char c; int i; } S;';

testTwins({
  'a lane that is stored unwritten, and then read': {
    faulty: `global int4 *p = (global int4 *)data; int4 v; v.xyz = (int3)(g); if (g < 32) p[g] = v;
      if (g < 32) out[g] = p[g].w;`,
    mend: ['p[g].w', 'p[g].z'],
    faults: ['uninitialized-read 2'],
    says: ['stored with the rest of its vector'],
  },
  'a lane that `vstore4` stores unwritten, and that is then read': {
    faulty: 'int4 v; v.xyz = (int3)(g); if (g < 32) vstore4(v, g, data);\nif (g < 32) out[g] = data[4 * g + 3];',
    mend: ['+ 3', '+ 2'],
    faults: ['uninitialized-read 2'],
  },
  'a member that a function leaves unwritten for one late work-item': {
    faulty: `P p = pass(find(g)); out[g] = 0;
      if (p.x >= 0) out[g] = p.v;`,
    mend: ['p.x >= 0', 'p.x > 100'],
    faults: ['uninitialized-read 1'],
    says: ['100', '`r.v`'],
    run: {
      before: `typedef struct { int x, spare, v; } P; P pass(P p) { return p; }
        P find(int g) { P r; r.x = g < 100 ? -1 : g; if (g > 100) r.v = 1; return r; }`,
    },
  },
  'an unwritten member that shares a word with a written one': {
    faulty: `P p = pass(find(g));
      out[g] = g == 90 ? p.code : p.ok;`,
    mend: ['p.code', 'p.ok'],
    faults: ['uninitialized-read 1'],
    says: ['Work-item 90', '`r.code`'],
    run: {
      before: `typedef struct { uchar ok; short code; int v; } P; P pass(P p) { return p; }
        P find(int g) { P r; r.ok = 1; return r; }`,
    },
  },
  'a spare lane that passes through local memory, and that one late work-item uses': {
    faulty: `local int4 t[64]; int4 v; v.xyz = (int3)(g); t[l] = v; ${LOCAL}
      int4 w = t[63 - l]; out[g] = g == 127 ? w.w : w.x;`,
    mend: ['w.w', 'w.z'],
    faults: ['uninitialized-read 1'],
    says: ['Work-item 64', '`v.w`'],
  },
  'a member that is stored unwritten, and then read': {
    faulty: `global P *p = (global P *)data; P q; q.x = g; if (g < 64) p[g] = q;
      if (g < 64) out[g] = p[g].v;`,
    mend: ['p[g].v', 'p[g].x'],
    faults: ['uninitialized-read 2'],
    run: { before: 'typedef struct { int x, v; } P;' },
  },
  'a sum of vectors of which one lane starts unwritten': {
    faulty: 'int2 sum; sum.x = 0; sum += (int2)(g); if (g < 64) ((global int2 *)out)[g] = sum;',
    mend: ['sum.x = 0', 'sum = 0'],
    faults: ['uninitialized-read 1'],
  },
  'a private variable': {
    faulty: `int sum;
      sum += in[g];
      out[g] = sum * 2;`,
    mend: ['int sum', 'int sum = 0'],
    faults: ['uninitialized-read 2'],
    says: ['Nobody wrote `sum`', 'reaches global memory on line 3'],
  },
  'a variable declared anew in each turn': {
    faulty: `for (int t = 0; t < 2; t++) { int x; if (t == 0) x = 1;
      out[g] = x; }`,
    mend: ['t == 0', 't >= 0'],
    faults: ['uninitialized-read 2'],
  },
  'a lane': {
    faulty: `int4 v; v.xzw = (int3)(1);
      out[g] = (v * 2).y;`,
    mend: [').y', ').z'],
    faults: ['uninitialized-read 2'],
    says: ['`v.y`'],
  },
  'a cell that decides a branch': {
    faulty: `local int s[8][8]; if (l != 19) s[l / 8][l % 8] = l; ${LOCAL}
      int x = s[7 - l / 8][l % 8];
      if (x > 3) out[g] = 1;`,
    mend: ['l != 19', 'l != 99'],
    faults: ['uninitialized-read 2'],
    says: ['`s[2][3]`', 'Work-item 43', 'decides a branch on line 3'],
  },
  'an index, whose stray or racing access only follows': {
    faulty: 'int i; out[i - l % 2] = g;',
    mend: ['int i;', 'int i = g + l % 2;'],
    faults: ['uninitialized-read 1'],
    says: ['used as an index'],
  },
  'a printed value': {
    faulty: 'float a[2]; a[0] = 1; printf("%f", a[1]);',
    mend: ['a[1]', 'a[0]'],
    faults: ['uninitialized-read 1'],
    says: ['`a[1]`', 'is printed'],
  },
  'a buffer that the host never wrote': {
    faulty: 'out[g] += 1;',
    mend: ['out', 'data'],
    faults: ['uninitialized-read 1'],
    says: ['The host never wrote the buffer `out`'],
  },
  'a counter of atomics': {
    faulty: `local int count; /**/ ${LOCAL}
      atomic_inc(&count); ${LOCAL}
      out[g] = count;`,
    mend: ['/**/', 'if (l == 0) count = 0;'],
    faults: ['uninitialized-read 2'],
  },
  'through local memory, a struct copy and a call': {
    faulty: `local S s[64]; S a; a.c = 1; /**/
      s[l] = a; ${LOCAL}
      out[g] = twice(s[l ^ 1]);`,
    mend: ['/**/', 'a.i = 2;'],
    faults: ['uninitialized-read 2'],
    says: ['`a.i`'],
    run: { before: `${PADDED} int twice(S s) { return 2 * s.i; }` },
  },
  'a divisor, which is not also zero': {
    faulty: 'int d; out[g] = 7 / d;',
    mend: ['int d', 'int d = 2'],
    faults: ['uninitialized-read 1'],
  },
  'a pointer, which is not also null': {
    faulty: 'global int *p; p[g] = 1;',
    mend: ['*p', '*p = out'],
    faults: ['uninitialized-read 1'],
  },
  "what only an earlier group's copy of local memory holds": {
    faulty: `local int x; if (g == 0) x = 1; ${LOCAL}
      out[g] = x;`,
    mend: ['g == 0', 'l == 0'],
    faults: ['uninitialized-read 2'],
    says: ['of group 1'],
  },
});

testClean({
  'a value that is copied but never used': `local int a[64], b[64]; if (l < 9) a[l] = 1; ${LOCAL}
    b[l] = max(a[l ^ 1] > 2 ? 1 : 0, a[l]); ${LOCAL} if (l < 8) out[g] = b[l ^ 2];`,
  'padding in a struct': ['S s; s.c = 1; s.i = 2; if (g < 64) ((global S *)out)[g] = s;', PADDED],
  'padding copied byte by byte': [
    'S s; s.c = 1; s.i = 2; if (g < 64) for (int b = 0; b < 8; b++) ((global char *)out)[g * 8 + b] = ((char *)&s)[b];',
    PADDED,
  ],
  'the short member of a union': ['U u; u.c = 1; ((global U *)out)[g] = u;', 'typedef union { char c; int i; } U;'],
  'a three-wide vector': 'int3 v[1]; v[0].xy = (int2)(1); v[0].z = 2; if (g < 32) ((global int3 *)out)[g] = v[0];',
  'the operand that select leaves': 'int x; out[g] = select(x, 3, 1 + l) + (x & (l >> 8));',
  'the lanes that shuffle leaves': 'int4 v; v.xy = (int2)(1); out[g] = shuffle(v, (uint2)(1, 0)).x;',
  'an exchange whose result is dropped': 'atomic_xchg(out + g, 1); data[g] = out[g];',
  'the rest of an initialiser': 'int a[4] = {1}; out[g] = a[l & 3];',
});
