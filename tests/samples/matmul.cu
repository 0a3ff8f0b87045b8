// A tiled matrix product, timed with events and launched through a macro.
#include <vector>

#include "check.h"

#define TILE 16
#define LAUNCH_TILED(kernel, n, ...) \
    kernel<<<dim3((n) / TILE, (n) / TILE), dim3(TILE, TILE)>>>(__VA_ARGS__)

__global__ void multiply(const float *a, const float *b, float *c, int n)
{
    __shared__ float tileA[TILE][TILE], tileB[TILE][TILE];
    int row = blockIdx.y * TILE + threadIdx.y;
    int col = blockIdx.x * TILE + threadIdx.x;
    float sum = 0;
    for (int base = 0; base < n; base += TILE) {
        tileA[threadIdx.y][threadIdx.x] = a[row * n + base + threadIdx.x];
        tileB[threadIdx.y][threadIdx.x] = b[(base + threadIdx.y) * n + col];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += tileA[threadIdx.y][k] * tileB[k][threadIdx.x];
        __syncthreads();
    }
    c[row * n + col] = sum;
}

int main()
{
    const int n = 192;
    const size_t bytes = n * n * sizeof(float);
    std::vector<float> a(n * n), b(n * n);
    for (int i = 0; i < n * n; i++) {
        a[i] = i % 13 - 6;
        b[i] = i % 11 - 4;
    }

    float *d_a, *d_b, *d_c, *c;
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));
    CHECK(cudaMallocHost(&c, bytes));
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));

    CHECK(cudaMemcpy(d_a, a.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, b.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaEventRecord(start, 0));
    LAUNCH_TILED(multiply, n, d_a, d_b, d_c, n);
    CHECK(cudaMemcpyAsync(c, d_c, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));

    float milliseconds = 0;
    CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    size_t mismatches = milliseconds <= 0;
    double trace = 0;
    for (int row = 0; row < n; row++) {
        trace += c[row * n + row];
        for (int col = 0; col < n; col++) {
            float expected = 0;
            for (int k = 0; k < n; k++)
                expected += a[row * n + k] * b[k * n + col];
            mismatches += c[row * n + col] != expected;
        }
    }
    printf("trace %.0f\n", trace);

    CHECK(cudaFreeHost(c));
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    return report(mismatches);
}
