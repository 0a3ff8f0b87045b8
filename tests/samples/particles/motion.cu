#include "particles.h"

__global__ void moveAll(Particle *particles, size_t count, unsigned *bounces)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count && particles[i].move())
        atomicAdd(bounces, 1);
}

unsigned ParticleBuffer::advance(int steps)
{
    clearBounces();
    for (int step = 0; step < steps; step++)
        moveAll<<<(count + 127) / 128, 128>>>(d_particles, count, d_bounces);

    unsigned bounces;
    require(cudaMemcpy(&bounces, d_bounces, sizeof bounces, cudaMemcpyDeviceToHost));
    return bounces;
}
