// Each CHECK marks its own line in `out`: 1 if it holds and 2 if it does not.
// `zero` is 0, but no compiler can know that, so what is computed from it is computed at run time.
#define TEST __kernel void test(__global int *out, __global int *scratch, int zero)
#define CHECK(actual, expected) out[__LINE__] = (actual) == (expected) ? 1 : 2
