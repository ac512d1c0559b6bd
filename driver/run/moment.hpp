#pragma once

#include "simulator/simulator.hpp"

// How the command line names a wave, as X,Y,Z:WAVE, and a point in its life, as [STEP/]X,Y,Z:WAVE:INSTRUCTIONS.
// In a draw, a v before X means the vertex shader.
namespace lanewise::driver {

struct MomentName {
    size_t step = 0; // counted from 0 here, and from 1 in the text
    Extent workgroup{};
    uint32_t wave = 0;
    uint64_t instructions = 0; // that the wave has executed
    bool is_vertex = false;
};

std::string format_moment(const MomentName& moment);

// An axis that is left out is 0. Both throw an InputError that names their option.
MomentName read_moment(std::string_view text);
sim::WaveLog::Choice read_wave_choice(std::string_view text);

}
