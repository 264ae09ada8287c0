/* A double of the last error of libcudart_static.a, whose symbols are hidden as these are. */
static unsigned last_error;

/* Stands for a <<<>>> launch with too many threads. */
void refuse_cuda_launch(void);
__attribute__((visibility("hidden"))) unsigned cudaGetLastError(void);

void refuse_cuda_launch(void) {
    last_error = 9;
}

unsigned cudaGetLastError(void) {
    unsigned error = last_error;
    last_error = 0;
    return error;
}
