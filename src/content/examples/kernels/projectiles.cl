// Structs and vectors in a buffer. Arithmetic on a float2 works on both lanes.

typedef struct {
    float2 position;
    float2 velocity;
    int hasLanded;
} Ball;

// Where each ball is, `time` seconds after it was thrown from the origin.
__kernel void fly(__global const float2* thrown, __global Ball* balls,
                  float time)
{
    const float2 gravity = (float2)(0.0f, -10.0f);
    int i = get_global_id(0);

    Ball ball;
    ball.position = thrown[i] * time + 0.5f * gravity * time * time;
    ball.velocity = thrown[i] + gravity * time;
    ball.hasLanded = ball.position.y < 0.0f;
    balls[i] = ball;
}
