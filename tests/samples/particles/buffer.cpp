#include <stdexcept>

#include "particles.h"

void require(cudaError_t status)
{
    if (status != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(status));
}

ParticleBuffer::ParticleBuffer(const std::vector<Particle> &particles) : count(particles.size())
{
    require(cudaMalloc(&d_particles, count * sizeof(Particle)));
    require(cudaMalloc(&d_bounces, sizeof(unsigned)));
    require(cudaMemcpy(d_particles, particles.data(), count * sizeof(Particle), cudaMemcpyHostToDevice));
}

ParticleBuffer::~ParticleBuffer()
{
    cudaFree(d_particles);
    cudaFree(d_bounces);
}

std::vector<Particle> ParticleBuffer::download() const
{
    std::vector<Particle> particles(count);
    require(cudaMemcpy(particles.data(), d_particles, count * sizeof(Particle), cudaMemcpyDeviceToHost));
    return particles;
}
