#include "peaks.h"

static __global__ void smoothKernel(const int *signal, int *smoothed, size_t n)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        smoothed[i] = smoothedAt(signal, i, n);
}

static __global__ void markKernel(int *values, size_t n, int threshold)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] = values[i] > threshold;
}

static __global__ void countKernel(const int *marks, size_t n, int *total)
{
    for (size_t i = threadIdx.x; i < n; i += blockDim.x)
        if (marks[i])
            atomicAdd(total, 1);
}

static void addMarks(const int *marks, size_t n, int *total)
{
    countKernel<<<1, 512>>>(marks, n, total);
}

void smooth(const int *signal, int *smoothed, size_t n, cudaStream_t stream)
{
    smoothKernel<<<(n + 255) / 256, 256, 0, stream>>>(signal, smoothed, n);
}

cudaError_t countPeaks(const int *signal, int *scratch, size_t n, int threshold, int *peaks,
                       cudaStream_t stream)
{
    cudaError_t status = cudaMemset(peaks, 0, sizeof(int));
    if (status != cudaSuccess)
        return status;
    smooth(signal, scratch, n);
    markKernel<<<(n + 255) / 256, 256, 0, stream>>>(scratch, n, threshold);
    addMarks(scratch, n, peaks);
    return cudaGetLastError();
}
