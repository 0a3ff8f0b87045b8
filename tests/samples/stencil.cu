// A five-point stencil on a pitched grid whose border stays fixed.
#include <algorithm>
#include <vector>

#include "check.h"

const int WIDTH = 301, HEIGHT = 203, STEPS = 40;

__host__ __device__ int relax(const int *cell, size_t pitch)
{
    return (*(cell - 1) + *(cell + 1) + *(cell - pitch) + *(cell + pitch)) / 4;
}

__global__ void step(const int *in, int *out, size_t pitch, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && x < width - 1 && y > 0 && y < height - 1)
        out[y * pitch + x] = relax(in + y * pitch + x, pitch);
}

static void solveOnDevice(std::vector<int> &grid)
{
    const size_t rowBytes = WIDTH * sizeof(int);
    int *d_in, *d_out;
    size_t pitch;
    CHECK(cudaMallocPitch(&d_in, &pitch, rowBytes, HEIGHT));
    CHECK(cudaMallocPitch(&d_out, &pitch, rowBytes, HEIGHT));
    CHECK(cudaMemcpy2D(d_in, pitch, grid.data(), rowBytes, rowBytes, HEIGHT, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy2D(d_out, pitch, d_in, pitch, rowBytes, HEIGHT, cudaMemcpyDeviceToDevice));

    dim3 block(16, 16), blocks((WIDTH + 15) / 16, (HEIGHT + 15) / 16);
    for (int i = 0; i < STEPS; i++) {
        step<<<blocks, block>>>(d_in, d_out, pitch / sizeof(int), WIDTH, HEIGHT);
        std::swap(d_in, d_out);
    }

    CHECK(cudaMemcpy2D(grid.data(), rowBytes, d_in, pitch, rowBytes, HEIGHT, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
}

static void solveOnHost(std::vector<int> &grid)
{
    std::vector<int> next = grid;
    for (int i = 0; i < STEPS; i++) {
        for (int y = 1; y < HEIGHT - 1; y++)
            for (int x = 1; x < WIDTH - 1; x++)
                next[y * WIDTH + x] = relax(&grid[y * WIDTH + x], WIDTH);
        grid.swap(next);
    }
}

int main()
{
    std::vector<int> grid(WIDTH * HEIGHT);
    for (size_t i = 0; i < grid.size(); i++)
        grid[i] = i * 7919 % 100000;
    std::vector<int> expected = grid;
    solveOnDevice(grid);
    solveOnHost(expected);

    size_t mismatches = 0;
    for (size_t i = 0; i < grid.size(); i++)
        mismatches += grid[i] != expected[i];
    printf("centre %d\n", grid[HEIGHT / 2 * WIDTH + WIDTH / 2]);
    return report(mismatches);
}
