typedef struct { float4 place, speed; } Particle;

void advance(Particle *p, float dt)
{
    p->speed.y -= 8.0f * dt;
    p->place += p->speed * dt;
    if (p->place.y < 0.0f) { p->place.y = -p->place.y; p->speed.y = -p->speed.y; }
}

kernel void bounce(global float *state, int steps)
{
    global Particle *all = (global Particle *)state;
    Particle p = all[get_global_id(0)];
    for (int s = 0; s < steps; s++) advance(&p, 0.015625f);
    all[get_global_id(0)] = p;
}
