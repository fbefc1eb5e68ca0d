/* The part of a program that is written in C. build.rs generates shaders.h. */
#include "shaders.h"

void spawn(shaders_step_Particle particles[SHADERS_STEP_PARTICLE_COUNT]) {
    for (uint32_t at = 0; at < SHADERS_STEP_PARTICLE_COUNT; at++) {
        particles[at] = (shaders_step_Particle){
            .position = {(float)at, 0, 0},
            .velocity = {0, 2, -4},
            .pinned = at % 4 == 0,
        };
    }
}

uint32_t particles_binding(void) { return SHADERS_STEP_PARTICLES_BINDING; }

const uint32_t *step_spirv(size_t *bytes) {
    *bytes = shaders_step_main_spirv_size;
    return shaders_step_main_spirv;
}
