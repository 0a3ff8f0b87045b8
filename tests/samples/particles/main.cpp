#include <stdio.h>

#include "particles.h"

int main()
{
    const int steps = 50;
    std::vector<Particle> expected(20000);
    for (size_t i = 0; i < expected.size(); i++)
        expected[i] = {int(i * 37 % BOX), int(i % 401) - 200};

    ParticleBuffer buffer(expected);
    size_t mismatches = 0;
    for (int frame = 0; frame < 3; frame++) {
        unsigned expectedBounces = 0;
        for (Particle &particle : expected)
            for (int step = 0; step < steps; step++)
                expectedBounces += particle.move();
        unsigned bounces = buffer.advance(steps);
        printf("frame %d: %u bounces\n", frame, bounces);
        mismatches += bounces != expectedBounces;
    }

    std::vector<Particle> particles = buffer.download();
    for (size_t i = 0; i < particles.size(); i++)
        mismatches += particles[i].position != expected[i].position;
    printf("%zu mismatches\n", mismatches);
    return mismatches != 0;
}
