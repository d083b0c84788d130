// The Levenshtein distance from one query to every word of a dictionary.
#define MAX_LEN 32

int min3(int a, int b, int c)
{
    return min(a, min(b, c));
}

__kernel void edit_distance(__global const char *words, __global const uchar *lengths, __constant char *query,
                            int queryLength, __global int *distance, int count)
{
    int id = get_global_id(0);
    if (id >= count) return;

    __global const char *word = words + id * MAX_LEN;
    int length = lengths[id];
    int row[MAX_LEN + 1];
    for (int j = 0; j <= queryLength; j++) row[j] = j;

    for (int i = 1; i <= length; i++) {
        char letter = word[i - 1];
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= queryLength; j++) {
            int above = row[j];
            row[j] = min3(above + 1, row[j - 1] + 1, diagonal + (letter == query[j - 1] ? 0 : 1));
            diagonal = above;
        }
    }
    distance[id] = row[queryLength];
}
