// The library's mistakes do no harm here, since the default stream waits for a blocking one.
#include <vector>

#include "../check.h"
#include "peaks.h"

int main()
{
    const size_t n = 100000;
    std::vector<int> signal(n);
    for (size_t i = 0; i < n; i++)
        signal[i] = i * i % 1009;

    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    int *d_signal, *d_scratch, *d_peaks;
    CHECK(cudaMalloc(&d_signal, n * sizeof(int)));
    CHECK(cudaMalloc(&d_scratch, n * sizeof(int)));
    CHECK(cudaMalloc(&d_peaks, sizeof(int)));
    CHECK(cudaMemcpy(d_signal, signal.data(), n * sizeof(int), cudaMemcpyHostToDevice));

    size_t mismatches = 0;
    for (int threshold = 300; threshold <= 900; threshold += 300) {
        int peaks, expected = 0;
        CHECK(countPeaks(d_signal, d_scratch, n, threshold, d_peaks, stream));
        CHECK(cudaMemcpy(&peaks, d_peaks, sizeof peaks, cudaMemcpyDeviceToHost));
        for (size_t i = 0; i < n; i++)
            expected += smoothedAt(signal.data(), i, n) > threshold;
        printf("%d peaks above %d\n", peaks, threshold);
        mismatches += peaks != expected;
    }

    CHECK(cudaFree(d_signal));
    CHECK(cudaFree(d_scratch));
    CHECK(cudaFree(d_peaks));
    CHECK(cudaStreamDestroy(stream));
    return report(mismatches);
}
