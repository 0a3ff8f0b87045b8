// Particles that bounce between two walls, in integer units.
#pragma once

#include <stddef.h>

#include <vector>

#include <cuda_runtime.h>

const int BOX = 10000;

struct Particle {
    int position, velocity;

    // Returns whether it hit a wall.
    __host__ __device__ bool move()
    {
        bool hits = position + velocity < 0 || position + velocity >= BOX;
        if (hits)
            velocity = -velocity;
        position += velocity;
        return hits;
    }
};

void require(cudaError_t status);

class ParticleBuffer {
public:
    explicit ParticleBuffer(const std::vector<Particle> &particles);
    ParticleBuffer(const ParticleBuffer &) = delete;
    ~ParticleBuffer();

    // Returns how many particles hit a wall.
    unsigned advance(int steps);
    std::vector<Particle> download() const;

private:
    void clearBounces() { require(cudaMemset(d_bounces, 0, sizeof(unsigned))); }

    size_t count;
    Particle *d_particles;
    unsigned *d_bounces;
};
