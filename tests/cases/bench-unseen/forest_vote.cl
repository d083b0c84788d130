// The class of each sample by the majority vote of a random forest; a tie goes to the lowest class.
#define N_CLASSES 6

struct TreeNode {
    int feature;      // -1 in a leaf
    float threshold;
    int left;         // in a leaf, the class
    int right;
};

__kernel void forest_vote(__global const struct TreeNode* nodes, __global const int* roots, int n_trees,
                          __global const float* X, int n_features, __global int* labels) {
    int sample = get_global_id(0);
    __global const float* x = X + sample * n_features;
    int votes[N_CLASSES] = {0};

    for (int t = 0; t < n_trees; t++) {
        struct TreeNode node = nodes[roots[t]];
        while (node.feature >= 0) {
            node = nodes[x[node.feature] <= node.threshold ? node.left : node.right];
        }
        votes[node.left]++;
    }

    int best = 0;
    for (int c = 1; c < N_CLASSES; c++) {
        if (votes[c] > votes[best]) best = c;
    }
    labels[sample] = best;
}
