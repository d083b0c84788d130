#include "check.h"
#define SAME(a, b) all((a) == (b))
typedef float4 color;
int4 ramp(int from) { return (int4)(from, from + 1, from + 2, from + 3); }

TEST
{
    int4 v = ramp(1 + zero);
    CHECK(SAME(v.wzyx, (int4)(4, 3, 2, 1)), 1);
    CHECK(SAME((int8)(v.hi, 9, v.xyz, v.odd).even, (int4)(3, 9, 2, 2)), 1);
    CHECK((int4)(5, 6, 7, 8).z + ramp(zero).hi.y + (v + v).s3, 18);
    v.zx = v.xz;
    v.hi.y += 10;
    CHECK(SAME(v, (int4)(3, 2, 1, 14)), 1);
    v++;
    CHECK(SAME(v--, (int4)(4, 3, 2, 15)) && SAME(--v, (int4)(2, 1, 0, 13)), 1);
    v[zero + 2] = 6;
    CHECK(v[2] + v[zero] + v.wzyx[zero], 21);
    CHECK(SAME(v > 2, (int4)(0, 0, -1, -1)), 1);
    CHECK(SAME(!(v - 1), (int4)(0, -1, 0, 0)), 1);
    CHECK(SAME(v - 1 && v - 2, (int4)(0, 0, -1, -1)), 1);
    CHECK(SAME(zero || v - 6, (int4)(-1, -1, 0, -1)), 1);
    CHECK(SAME(v > 2 ? v : -v, (int4)(-2, -1, 6, 13)), 1);
    CHECK(SAME(v ? 1 : 0, (int4)(0)), 1);
    CHECK(SAME(v > 2 ? 1.5f : 0.5f, (color)(0.5f, 0.5f, 1.5f, 1.5f)), 1);
    CHECK(SAME(zero ? v : 7, (int4)7), 1);
    CHECK(SAME(v << 33, v * 2) && SAME(v >> (uint4)(1), v / 2), 1);
    uchar4 bytes = (uchar4)(250 + zero) + (uchar)10;
    CHECK(SAME(bytes << 9, (uchar4)(8)) && sizeof(bytes == bytes) == 4, 1);
    CHECK(SAME((int2)true, (int2)(-1)) && SAME((int2)(!zero), (int2)(1)), 1);
    color c = 2, d = {1, 2, (float2)(3, 4)};
    c *= d;
    c += 1;
    CHECK(dot(c, d), 70.0f);
    CHECK(SAME(clamp(c, 4.0f, 8.0f), (color)(4, 5, 7, 8)), 1);
    CHECK(SAME(convert_int4(mix(c, d, 0.5f)), (int4)(2, 3, 5, 6)), 1);
    int16 wide = (int16)(v, v, (int8)(zero));
    wide.sF = 9, wide.lo.hi.s0 = 8;
    CHECK(wide.sf * 100 + wide.s4 * 10 + wide.s5, 981);
    CHECK(sizeof(float3) + vec_step(float3) + vec_step(v.x), 21);
    CHECK(as_int((char4)(1, 2, 3, 4 + zero)), 0x04030201);
    CHECK(SAME(shuffle(v, (uint2)(3, 4 + zero)), (int2)(13, 2)), 1);
    vstore3(v.xyz, 1, scratch);
    vstore4(vload4(0, scratch + 3).wzyx, 0, scratch + 3);
    CHECK(scratch[4] * 100 + scratch[5] * 10 + scratch[6], 612);
    vstore_half2((float2)(1.5f, -2), 1, (__global half *)scratch);
    CHECK(scratch[1] == (int)0xc0003e00 && vload_half(3, (__global half *)scratch) == -2, 1);
    float whole = 2.75f + zero;
    int exponent;
    CHECK(frexp(whole, &exponent) == 0.6875f && exponent == 2, 1);
    CHECK(fract(whole, &whole) == 0.75f && whole == 2, 1);
}
