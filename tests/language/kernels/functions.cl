#include "check.h"
typedef unsigned int uint;
typedef int number;
static int later(int);
static inline int twice(const int x) { return later(x) * 2; }
static int later(int x) { x++; return x; }
__attribute__((overloadable)) int kind(int x) { return 1; }
__attribute__((overloadable)) int kind(float x) { return 2; }
__attribute__((overloadable)) int kind(__global int *x) { return 3; }
uchar low(int x) { return x; }
int pick(int x) { if (x) return 1; else return 2; }
__kernel void fill(__global int *to, int value) { to[get_global_id(0)] = value; }

__attribute__((reqd_work_group_size(1, 1, 1))) TEST
{
    CHECK(twice(3.9f + zero), 8);
    CHECK(kind((char)1) * 100 + kind(1.0f) * 10 + kind(scratch), 123);
    CHECK(low(511 + zero) + pick(zero), 257);
    fill(scratch, 6);
    CHECK(*scratch, 6);
    int x = 1, length = 4;
    { int x = 2; { number number = x + 1; length += number; } }
    for (int x = 5; x < 6; x++) { int x = 9; length += x; }
    CHECK(x * 100 + length, 116);
    CHECK(__func__[zero + 1], 'e');
}
