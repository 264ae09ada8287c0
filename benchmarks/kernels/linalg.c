/* Square matrices of order `n`, by rows. These are the plain algorithms, without tiling. */
#include "portable.h"

KERNEL3(matmul, left, right, product) {
    FOR_EACH_PAIR(i, j, n) {
        real sum = 0;
        for (count_t k = 0; k < n; k++)
            sum += left[i * n + k] * right[k * n + j];
        product[i * n + j] = sum;
    }
}

KERNEL2(gram, matrix, product) {
    FOR_EACH_HEAVY(pair, n * n) {
        count_t i = pair / n, j = pair - i * n;
        real sum = 0;
        for (count_t k = 0; k < n; k++)
            sum += matrix[i * n + k] * matrix[j * n + k];
        product[pair] = sum;
    }
}

KERNEL2(row_squares, matrix, sums) {
    FOR_EACH_HEAVY(i, n) {
        real sum = 0;
        for (count_t k = 0; k < n; k++)
            sum += matrix[i * n + k] * matrix[i * n + k];
        sums[i] = sum;
    }
}

KERNEL2(root_of_sum, sums, root) {
    FOR_EACH_HEAVY(only, 1) {
        real sum = 0;
        for (count_t i = 0; i < n; i++)
            sum += sums[i];
        root[only] = F(sqrt)(sum);
    }
}
