#include "check.h"
int bump(int *p) { return ++*p; }
int bump_global(__global int *p) { return ++*p; }
int digits(int a, int b, int c) { return a * 100 + b * 10 + c; }
void nothing(int *p) { *p += 10; }

TEST
{
    int a = zero, b, list[4] = {0, 0, 0, 0};
    b = a++;
    CHECK(b * 10 + a, 1);
    b = --a;
    CHECK(b * 10 + a, 0);
    list[a++] = 5;
    list[a++] += 6;
    CHECK(digits(list[0], list[1], a), 562);
    a = b = list[3] = 7;
    CHECK(digits(a, b, list[3]), 777);
    uchar narrow;
    a = narrow = 300 + zero;
    CHECK(a, 44);
    a = zero;
    CHECK(zero && bump(&a), 0);
    CHECK(!zero || bump(&a), 1);
    CHECK(a, 0);
    CHECK(bump(&a) && bump(&a) == 2 && a == 2, 1);
    CHECK(zero ? bump(&a) : a++, 2);
    CHECK((a++, a++, a), 5);
    zero ? nothing(&b) : nothing(&a);
    zero || a++;
    (void)bump(&a);
    CHECK(a * 10 + b, 177);
    a = 1;
    CHECK(a + bump(&a), 3);
    CHECK(digits(a, bump(&a), a), 233);
    a += bump(&a);
    CHECK(a, 8);
    scratch[0] = 1;
    CHECK(scratch[0] * 10 + bump_global(scratch), 12);
    scratch[2] = 2;
    scratch[scratch[2]] += 3;
    CHECK(scratch[2], 5);
    scratch[3] = 3;
    CHECK(scratch[scratch[3]]++ * 10 + 1, 31);
    CHECK(scratch[3], 4);
    CHECK(atomic_add(scratch, 5) + atomic_inc(scratch) * 10, 72);
    int *from = list, *to = list + 2;
    *to++ = *from++;
    *to++ = *from++;
    CHECK(digits(list[2], list[3], to - from), 562);
    for (a = 0, b = 0; bump(&a) < 5; b += a) if (a == 2) continue;
    CHECK(b, 10);
    do b--; while (a-- > 3);
    CHECK(b * 10 + a, 72);
    CHECK(({ int t = a; t *= 3; t + 1; }), 7);
    int size = sizeof(size), first = bump(&a), second = first + bump(&a);
    CHECK(digits(size, first, second), 437);
}
