// The kernel indexes by x alone, so a block with a height has several threads update each cell.
__global__ void deposit(float* balances, int n) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < n) balances[at] += 1.f;
}

__global__ void depositByRow(float* balances) { balances[threadIdx.y * 16 + threadIdx.x] += 1.f; }

void credit(float* balances, int n, cudaStream_t stream) {
  deposit<<<(n + 15) / 16, dim3(16, 16), 0, stream>>>(balances, n); // expect: cuda-launch-dimensions none
}

void creditFixed(float* balances, int n, cudaStream_t stream) {
  deposit<<<(n + 255) / 256, dim3(256, 1, 1), 0, stream>>>(balances, n);
}

void creditTile(float* balances, cudaStream_t stream) {
  depositByRow<<<1, dim3(16, 16), 0, stream>>>(balances);
}
