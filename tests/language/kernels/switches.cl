#include "check.h"
int falling(int x)
{
    int trace = 0;
    switch (x) {
        int shared;
    case 1: trace = trace * 10 + 1;
    default: trace = trace * 10 + 2;
    case 3: case 4: trace = trace * 10 + 3; x = 5; if (trace == 3) break;
    case 5: shared = 4; trace = trace * 10 + shared; break;
    case 6: { int own = 6; trace = own; break; }
    case 7 ... 9: shared = 7; return shared;
    case -1: ;
    }
    return trace;
}

int duff(int count)
{
    int done = 0, turns = (count + 3) / 4;
    switch (count % 4) {
    case 0: do { done++;
    case 3:      done++;
    case 2:      done++;
    case 1:      done++;
            } while (--turns > 0);
    }
    return done;
}

int nested(int x, int flag)
{
    int trace = 0;
    switch (x) {
    case 0: if (flag) { case 1: trace += 1; break; } else { case 2: trace += 2; }
            trace += 10;
    }
    return trace;
}

TEST
{
    CHECK(falling(1 + zero), 1234);
    CHECK(falling(2 + zero), 234);
    CHECK(falling(4 + zero), 3);
    CHECK(falling(5 + zero), 4);
    CHECK(falling(6 + zero) * 10 + falling(8 + zero), 67);
    CHECK(falling(zero - 1), 0);
    CHECK(duff(1 + zero) + duff(4 + zero) * 10 + duff(7 + zero) * 100 + duff(10 + zero) * 1000, 10741);
    CHECK(nested(zero, 1) * 100 + nested(zero, 0), 112);
    CHECK(nested(1 + zero, 0) * 100 + nested(2 + zero, 1) + nested(3 + zero, 1), 112);
    int total = 0;
    for (int i = zero; i < 6; i++) {
        switch ((uchar)i) {
        case 1: continue;
        case 2: switch (total) { case 1: total += 100; }
        case 3: total += 10; break;
        case 257: total = -1;
        }
        total++;
    }
    CHECK(total, 125);
    switch (zero + (1L << 40)) { case 0: total = 1; break; case 1L << 40: total = 2; }
    switch (total++) { }
    CHECK(total, 3);
}
