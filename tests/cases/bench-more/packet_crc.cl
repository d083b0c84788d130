// The CRC-32 of each packet in an array of fixed-size slots, from a byte table that each group builds in local memory.
uint absorb(local const uint *table, uint crc, uchar byte)
{
    return table[(crc ^ byte) & 0xff] ^ (crc >> 8);
}

kernel void packet_crc(global const uchar *slots, global const ushort *lengths, global uint *checksums, uint slot_bytes)
{
    local uint table[256];
    for (uint entry = get_local_id(0); entry < 256; entry += get_local_size(0)) {
        uint r = entry;
        for (int bit = 0; bit < 8; bit++) r = (r & 1) ? 0xedb88320u ^ (r >> 1) : r >> 1;
        table[entry] = r;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    size_t id = get_global_id(0);
    global const uchar *packet = slots + id * slot_bytes;
    uint length = lengths[id], crc = 0xffffffffu, at = 0;
    for (; at + 4 <= length; at += 4) {
        uchar4 b = *(global const uchar4 *)(packet + at);
        crc = absorb(table, crc, b.x);
        crc = absorb(table, crc, b.y);
        crc = absorb(table, crc, b.z);
        crc = absorb(table, crc, b.w);
    }
    for (; at < length; at++) crc = absorb(table, crc, packet[at]);
    checksums[id] = ~crc;
}
