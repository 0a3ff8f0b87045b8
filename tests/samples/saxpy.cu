// y = a * x + y, on values that floats hold exactly.
#include <vector>

#include "check.h"

__global__ void saxpy(size_t n, float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

int main()
{
    const size_t n = 1000003;
    const size_t bytes = n * sizeof(float);
    std::vector<float> x(n), y(n), result(n);
    for (size_t i = 0; i < n; i++) {
        x[i] = i % 1000;
        y[i] = i % 7;
    }

    float *d_x, *d_y;
    CHECK(cudaMalloc(&d_x, bytes));
    CHECK(cudaMalloc(&d_y, bytes));
    CHECK(cudaMemcpy(d_x, x.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_y, y.data(), bytes, cudaMemcpyHostToDevice));
    saxpy<<<(n + 255) / 256, 256>>>(n, 2.0f, d_x, d_y);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(result.data(), d_y, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_x));
    CHECK(cudaFree(d_y));

    size_t mismatches = 0;
    double sum = 0;
    for (size_t i = 0; i < n; i++) {
        mismatches += result[i] != 2.0f * x[i] + y[i];
        sum += result[i];
    }
    printf("sum %.0f\n", sum);
    return report(mismatches);
}
