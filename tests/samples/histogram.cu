// A histogram of bytes, with a lookup table in constant memory and the bins in a device symbol.
#include <vector>

#include "check.h"

#define BINS 16

__constant__ unsigned char c_binOf[256];
__device__ unsigned d_bins[BINS];

__global__ void histogram(const unsigned char *data, long n)
{
    __shared__ unsigned local[BINS];
    if (threadIdx.x < BINS)
        local[threadIdx.x] = 0;
    __syncthreads();

    int i = threadIdx.x + blockIdx.x * blockDim.x;
    int stride = blockDim.x * gridDim.x;
    while (i < n) {
        atomicAdd(&local[c_binOf[data[i]]], 1);
        i += stride;
    }
    __syncthreads();

    if (threadIdx.x < BINS)
        atomicAdd(&d_bins[threadIdx.x], local[threadIdx.x]);
}

int main()
{
    const long n = 1 << 22;
    unsigned char binOf[256];
    for (int value = 0; value < 256; value++)
        binOf[value] = value * value / 4096;

    std::vector<unsigned char> data(n);
    unsigned expected[BINS] = {0}, state = 1;
    for (long i = 0; i < n; i++) {
        state = state * 1664525u + 1013904223u;
        data[i] = state >> 24;
        expected[binOf[data[i]]]++;
    }

    unsigned char *d_data;
    void *d_binsAddress;
    CHECK(cudaMalloc(&d_data, n));
    CHECK(cudaGetSymbolAddress(&d_binsAddress, d_bins));
    CHECK(cudaMemcpy(d_data, data.data(), n, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyToSymbol(c_binOf, binOf, sizeof binOf));

    unsigned bins[BINS];
    for (int round = 0; round < 2; round++) {
        CHECK(cudaMemset(d_binsAddress, 0, sizeof bins));
        histogram<<<64, 128>>>(d_data, n);
    }
    CHECK(cudaMemcpyFromSymbol(bins, d_bins, sizeof bins));
    CHECK(cudaFree(d_data));

    size_t mismatches = 0;
    for (int bin = 0; bin < BINS; bin++) {
        printf("bin %2d: %u\n", bin, bins[bin]);
        mismatches += bins[bin] != expected[bin];
    }
    return report(mismatches);
}
