// Scales the rows of a matrix, in the style that casts wherever a size is needed.
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void scaleRows(float* cells, const float* gains, size_t rows, int width) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if ((size_t)row >= rows) return;
  float* first = cells + static_cast<size_t>(row) * width;
  for (int column = 0; column < width; ++column) first[column] *= gains[(size_t)row];
}

__global__ void addRanks(float* cells, size_t count, int limit) {
  const size_t step = (size_t)(gridDim.x * blockDim.x);
  for (int i = threadIdx.x + blockIdx.x * blockDim.x; (size_t)i < count; i += step)
    cells[static_cast<size_t>(i)] += min(i, limit);
}

int main() {
  const size_t rows = 3000;
  const int width = 17;
  std::vector<float> cells(rows * width, 1.f), gains(rows);
  for (size_t row = 0; row < rows; ++row) gains[row] = row % 7;

  float *deviceCells, *deviceGains;
  CHECK(cudaMalloc(&deviceCells, cells.size() * sizeof(float)));
  CHECK(cudaMalloc(&deviceGains, rows * sizeof(float)));
  CHECK(cudaMemcpy(deviceCells, cells.data(), cells.size() * sizeof(float), cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(deviceGains, gains.data(), rows * sizeof(float), cudaMemcpyHostToDevice));
  scaleRows<<<(rows + 127) / 128, 128>>>(deviceCells, deviceGains, rows, width);
  addRanks<<<8, 128>>>(deviceCells, cells.size(), (int)gains.size());
  CHECK(cudaMemcpy(cells.data(), deviceCells, cells.size() * sizeof(float), cudaMemcpyDeviceToHost));

  size_t wrong = 0;
  for (size_t i = 0; i < cells.size(); ++i) wrong += cells[i] != gains[i / width] + (i < rows ? i : rows);
  std::printf("%zu cells, %zu wrong\n", cells.size(), wrong);
  return wrong != 0;
}
