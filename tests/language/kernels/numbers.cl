#include "check.h"
enum color { RED, GREEN = 5, BLUE, LAST = BLUE * 2 };
typedef enum { DOWN = -1, UP = 1 } direction;

TEST
{
    char c = 200 + zero;
    uchar u = 200 + zero;
    short s = -3 + zero;
    uint big = 0xfffffffe + zero;
    long wide = (1L << 40) + zero;
    CHECK(c, -56);
    CHECK(u + u, 400);
    CHECK(~u, -201);
    CHECK(-u, -200);
    CHECK(s / 2 * 10 + s % 2, -11);
    CHECK(s < big, 1);
    CHECK(s < 1u, 0);
    CHECK(s < 1L + big, 1);
    CHECK(u << 4, 3200);
    CHECK(1 << (33 + zero), 2);
    CHECK(s >> 1L, -2);
    CHECK(wide + big, 0x100fffffffeL);
    u += 100;
    CHECK(u, 44);
    u *= 1.5f;
    CHECK(u, 66);
    c = 127 + zero, c++;
    CHECK(c, -128);
    s /= 2u;
    CHECK(s, -2);
    bool flag = 256 + zero, half_true = 0.5f + zero;
    CHECK(flag + half_true, 2);
    flag += 2;
    CHECK(flag, 1);
    CHECK(!zero + !!big + (zero < 1) * 4, 6);
    CHECK((int)(-2.7f + zero), -2);
    CHECK(sizeof(zero < 1) + sizeof(c + c) + sizeof 'a' + sizeof(flag), 13);
    CHECK(sizeof(2147483648) * 100 + sizeof(0x80000000) * 10 + sizeof(1.0), 848);
    CHECK(sizeof(long) + sizeof(unsigned short int) + sizeof(signed char), 11);
    CHECK(sizeof(zero++) + zero, 4);
    CHECK(017 + 0x1F + '\n' + '\x41' + '\101' + '\377', 185);
    CHECK(0x1.8p1f + .5f + 1.f + 2e1f, 24.5f);
    CHECK(LAST + BLUE + RED, 18);
    direction d = DOWN + zero;
    CHECK(d < 0 && sizeof(enum color) == 4, 1);
    CHECK(zero ? 1u : -1, UINT_MAX);
    CHECK(zero ?: 7, 7);
    CHECK(max(big, 3u) + min(zero, -1) + abs(s), UINT_MAX);
    CHECK(convert_uchar_sat(300 + zero) + convert_int_rtn(-0.5f + zero), 254);
    __typeof__(wide) same = wide;
    CHECK(same >> 40, 1);
}
