// A stable radix sort of each block of 256 key-value pairs in local memory, splitting on one bit at a time.
#define WG 256
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)

uint inclusive_sum(__local uint *tmp, uint v, uint lid) {
   tmp[lid] = v;
   SYNC();
   for (uint off = 1; off < WG; off *= 2) {
      uint add = lid >= off ? tmp[lid - off] : 0;
      SYNC();
      tmp[lid] += add;
      SYNC();
   }
   return tmp[lid];
}

__kernel void radix_blocks(__global const uint2 *pairs, __global uint2 *sorted, uint key_bits) {
   __local uint zeros[WG];
   __local uint2 moved[WG];
   uint lid = get_local_id(0);
   uint2 kv = pairs[get_global_id(0)];

   for (uint bit = 0; bit < key_bits; bit++) {
      bool is_zero = ((kv.x >> bit) & 1) == 0;
      uint upto = inclusive_sum(zeros, is_zero, lid);
      uint dest = is_zero ? upto - 1 : zeros[WG - 1] + lid - upto;
      moved[dest] = kv;
      SYNC();
      kv = moved[lid];
   }
   sorted[get_global_id(0)] = kv;
}
