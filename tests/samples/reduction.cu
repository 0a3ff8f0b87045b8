// A two-pass tree reduction, as a template, with dynamic shared memory.
#include <vector>

#include "check.h"

template <class T>
__global__ void partialSums(const T *in, long long *out, size_t n)
{
    extern __shared__ long long partial[];
    long long sum = 0;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        sum += in[i];
    partial[threadIdx.x] = sum;
    __syncthreads();

    for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = partial[0];
}

template <class T>
long long reduce(const std::vector<T> &values)
{
    const int blocks = 120, threads = 256;
    const size_t shared = threads * sizeof(long long);
    T *d_values;
    long long *d_sums, total;
    CHECK(cudaMalloc(&d_values, values.size() * sizeof(T)));
    CHECK(cudaMalloc(&d_sums, (blocks + 1) * sizeof(long long)));
    CHECK(cudaMemcpy(d_values, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));

    partialSums<T><<<blocks, threads, shared>>>(d_values, d_sums, values.size());
    partialSums<<<1, threads, shared, 0>>>(d_sums, d_sums + blocks, blocks);

    CHECK(cudaMemcpy(&total, d_sums + blocks, sizeof total, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_values));
    CHECK(cudaFree(d_sums));
    return total;
}

template <class T>
bool sumIsWrong(size_t n)
{
    std::vector<T> values(n);
    long long expected = 0;
    for (size_t i = 0; i < n; i++)
        expected += values[i] = (T)(i % 201) - 80;
    const long long total = reduce(values);
    printf("sum of %zu values: %lld\n", n, total);
    return total != expected;
}

int main()
{
    size_t mismatches = sumIsWrong<int>(3000017);
    mismatches += sumIsWrong<short>(77);
    return report(mismatches);
}
