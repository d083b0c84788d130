// This kernel has a mistake. It should count the 512 even numbers.
// += is a read and then a write, and other work-items get in between.
// See Problems, then try atomic_inc(count).

__kernel void count_even(__global const int* numbers, __global int* count)
{
    if (numbers[get_global_id(0)] % 2 == 0)
        *count += 1;
}
