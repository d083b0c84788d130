// Where each body is at a given time, from its orbital elements, solving Kepler's equation by Newton's method in double.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef struct {
  double axis, eccentricity, inclination, node, periapsis, anomaly;
} Orbit;

double2 turn(double2 p, double angle) {
  double c = cos(angle), s = sin(angle);
  return (double2)(c * p.x - s * p.y, s * p.x + c * p.y);
}

__kernel void kepler_orbits(__global const Orbit* orbits, __global double* places, double mu, double time) {
  size_t id = get_global_id(0);
  Orbit o = orbits[id];
  double e = o.eccentricity;
  double mean = o.anomaly + time * sqrt(mu / (o.axis * o.axis * o.axis));

  double E = mean + e * sin(mean);
  for (int k = 0; k < 5; k++) E -= (E - e * sin(E) - mean) / (1.0 - e * cos(E));

  double2 plane = turn(o.axis * (double2)(cos(E) - e, sqrt(1.0 - e * e) * sin(E)), o.periapsis);
  double2 tilted = turn((double2)(plane.y, 0.0), o.inclination);
  double2 ground = turn((double2)(plane.x, tilted.x), o.node);
  places[3 * id] = ground.x;
  places[3 * id + 1] = ground.y;
  places[3 * id + 2] = tilted.y;
}
