// Error handling that the samples share.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include <cuda_runtime.h>

#define CHECK(call)                                                                    \
    do {                                                                               \
        cudaError_t status = (call);                                                   \
        if (status != cudaSuccess) {                                                   \
            fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(status));            \
            exit(EXIT_FAILURE);                                                        \
        }                                                                              \
    } while (0)

inline int report(size_t mismatches)
{
    printf("%zu mismatches\n", mismatches);
    return mismatches == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
