#pragma once

#include "simulator/timing/model.hpp"

namespace lanewise::sim::timing {

// All that one program did, over however many launches.
struct Shader {
    struct Instruction {
        uint32_t address = 0;
        uint32_t next = 0; // the position that follows
        bool uses_lanes = false;
        uint64_t active_lanes = 0; // this and the text are only there if the timer is asked for details
        std::string text;
        InstructionCounters counters;
    };

    const Program* program = nullptr;
    uint32_t group_waves = 0;
    uint64_t launches = 0;
    Statistics statistics;
    Occupancy occupancy;
    Counters counters;
    std::vector<Instruction> instructions; // by position
};

struct Wanted {
    bool details = false;
    bool spans = false;
    Trace* trace = nullptr; // to fill
};

// Put one in Options::timer to have runs timed. They follow one another on one chip, whose L2 stays warm.
class Timer {
public:
    explicit Timer(Chip given_chip, Wanted wanted = {});

    const Chip chip;
    Recorder recorder;

    // What has finished so far. The programs must still exist.
    const std::vector<Shader>& shaders() const { return shaders_; }
    Surroundings& around() { return around_; }

    // For the dispatcher. advance() stands in for Runner::advance, and drain() returns true once the chip is idle.
    // Each does a few milliseconds of work at most.
    void begin(const Kernel& kernel);
    GroupStatus advance(Runner& runner, uint64_t budget);
    bool drain(const Statistics& statistics);

    // For the pixel stage, before it dispatches. A draw of another size starts a new picture.
    void set_picture(uint32_t width, uint32_t height, bool is_bottom_up);

private:
    void run_model();

    const Wanted wanted_;
    Surroundings around_; // the model has it during a dispatch
    const Kernel* kernel_ = nullptr;
    std::unique_ptr<Model> model_;
    std::vector<Shader> shaders_;
};

}
