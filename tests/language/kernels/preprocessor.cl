#include "check.h"
#define STRING(x) #x
#define EXPANDED(x) STRING(x)
#define JOIN(a, b) a##b
#define JOIN3(a, b, c) a##b##c
#define SECOND(a, b, ...) b
#define COUNT(...) PICK(__VA_ARGS__, 3, 2, 1, 0)
#define PICK(a, b, c, n, ...) n
#define OPTIONAL(first, ...) COUNT(first, ##__VA_ARGS__)
#define EMPTY
#define TWICE(x) ((x) * 2)
#define APPLY(f, x) f(x)
#define ALIAS TWICE
#define SPL\
IT 4\
2
#define times(a) a * next
#define next(a) times(a)

#if defined(TWICE) && !defined NOTHING && (1 << 40) > 0 && -1 < 0 && -1 > 0u && 'a' == 97
#define FIRST 1
#elif 1 / 0
#define FIRST 2
#else
#error not taken
#endif
#if 0
don't read this @
#if 1
#else
#endif
#elif NOTHING || (0 && 1 / 0)
#define BRANCH 1
#elif __OPENCL_VERSION__ >= CL_VERSION_1_2 ? 1 : 1 / 0
#define BRANCH 2
#endif
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

TEST
{
    int self = 3, ab = 7, next = 5, TWICE = 9;
#define self (self + 1)
    CHECK(self, 4);
    CHECK(TWICE(self), 8);
    CHECK(TWICE, 9);
    CHECK(times(2)(9), 90);
    CHECK(JOIN(a, b), 7);
    CHECK(JOIN(, ab) + JOIN(ab, ) + JOIN3(, , ab) + JOIN3(a, , b), 28);
    CHECK(JOIN(1, 2) JOIN(<, <) 1, 24);
    CHECK(SECOND(1, (2, 3), 4, 5), 3);
    CHECK(COUNT(a, b) * 100 + OPTIONAL(a) * 10 + OPTIONAL(a, b, c), 213);
    CHECK(APPLY(TWICE, TWICE(1)) + ALIAS(4), 12);
    CHECK(SPLIT, 42);
    CHECK(sizeof(STRING(  a   +  b  )), 6);
    CHECK(sizeof(STRING("x\n")), 6);
    CHECK(EXPANDED(SPLIT)[zero + 1], '2');
    CHECK(sizeof(EXPANDED(EMPTY)), 1);
    CHECK(FIRST * 10 + BRANCH, 12);
    CHECK(__COUNTER__ + 1, __COUNTER__);
    _Pragma("unroll") for (int i = 0; i < 2; i++) ab++;
    CHECK(ab, 9);
    CHECK(__builtin_expect(ab > 8, 0) * 2, 2);
    CHECK(INT_MIN + INT_MAX + CHAR_BIT + (UINT_MAX > 0), 8);
    CHECK(as_uint(FLT_MAX) == 0x7f7fffff && as_uint(FLT_EPSILON) == 0x34000000, 1);
    CHECK(as_uint(M_PI_F) == 0x40490fdb && as_ulong(M_2_SQRTPI) == 0x3ff20dd750429b6d, 1);
    CHECK(isnan(NAN) && isinf(INFINITY) && !signbit(HUGE_VALF), 1);
}
