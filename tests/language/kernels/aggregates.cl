#include "check.h"
typedef struct { int x, y; } Point;
struct shape { char tag; Point corners[2]; float3 normal; };
union bits { float number; uint word; uchar bytes[4]; };
struct __attribute__((packed)) tight { char a; int b; short c; };
typedef struct { char a; int b __attribute__((aligned(16))); } Spaced;
typedef struct { char a; } __attribute__((aligned(8))) Padded;
struct tagged { int kind; union { int whole; struct { short low, high; }; }; };
#pragma pack(push, 2)
struct squeezed { char a; int b; };
#pragma pack(pop)
struct relaxed { char a; int b; };
struct link { int value; struct link *next; };

__constant int PRIMES[] = {2, 3, 5, 7, [6] = 17};
__constant Point ORIGIN = {.y = 2 * 4};
__constant char NAMES[][4] = {"one", "two"};
__constant char *__constant GREETING = "hi" "\x21";
__constant char *__constant WORDS[] = {"up", NAMES[1], 0};
__constant float4 WEIGHTS = (float4)(0.5f, 1, 2, 3);
extern __constant int LATER[];
int later(int i) { return LATER[i]; }
__constant int LATER[] = {4, 9};

Point flip(Point p) { return (Point){p.y, p.x}; }
int sum(const int *values, int count) { int total = 0; while (count--) total += *values++; return total; }
int corner(int grid[][3]) { return grid[1][2]; }

TEST
{
    const int N = 2 + 2;
    int sized[N * 2] = {1, 2}, grid[2][3] = {1, 2, 3, {4, 5, 6 + zero}};
    CHECK(sizeof(sized) + sum(sized, 8), 35);
    CHECK(corner(grid) * 10 + (*(grid + 1))[0] + 1[*grid], 66);
    int sparse[] = {[3] = 1, 2, [1] = 7, [6 ... 7] = 9};
    CHECK(sizeof(sparse) / sizeof(*sparse) * 100 + sum(sparse, 8), 828);
    struct shape s = {'s', 1, 2, 3, .corners[1].y = 8, (float3)(5)};
    CHECK(s.corners[0].y * 100 + s.corners[1].x * 10 + s.corners[1].y, 238);
    CHECK(s.normal.z + sizeof(s), 53);
    Point p = {1 + zero, 2}, both[] = {p, flip(p), 7};
    CHECK(both[1].x * 100 + both[2].x * 10 + both[2].y, 270);
    p = (Point){p.y, p.x};
    CHECK(flip(p).x * 10 + (zero ? both[0] : p).x, 12);
    CHECK(((int[]){1, 2, 6 + zero})[zero + 2] + (&(Point){4, 5})->y, 11);
    union bits b = {1.0f}, c = {.bytes = {1, 2}};
    CHECK(b.word + c.word + b.bytes[3], 0x3f800240);
    CHECK(sizeof(struct tight) * 10000 + sizeof(Spaced) * 100 + sizeof(Padded), 73208);
    CHECK(sizeof(struct squeezed) * 10 + sizeof(struct relaxed), 68);
    struct tight t = {1, 0x01020304 + zero, 5};
    CHECK(((char *)&t)[1] * 10 + t.c, 45);
    struct tagged g = {.low = 1, 2};
    CHECK(g.whole + g.kind, 0x20001);
    struct link last = {2, 0}, head = {1, &last};
    CHECK(head.next->value * 10 + !head.next->next, 21);
    char text[] = "a\0b", exact[2] = "xy", roomy[5] = {"z"};
    CHECK(sizeof(text) + text[2] + exact[1] + roomy[4], 4 + 'b' + 'y');
    CHECK(PRIMES[zero + 6] + PRIMES[zero + 5] + sizeof(PRIMES), 45);
    CHECK(ORIGIN.y + WEIGHTS.z + later(1 + zero), 19);
    CHECK(NAMES[1][zero + 1] + GREETING[zero + 2], 'w' + '!');
    CHECK(WORDS[zero][1] + WORDS[zero + 1][0] + !WORDS[zero + 2], 'p' + 't' + 1);
    int *end = &sized[N], *start = sized;
    void *anything = end - 3u;
    CHECK((end - start) * 10 + *(int *)anything + (start < end), 43);
    __global int *chosen = zero ? NULL : scratch + 1;
    chosen[-1] = 4;
    CHECK(chosen && *scratch == 4, 1);
}
