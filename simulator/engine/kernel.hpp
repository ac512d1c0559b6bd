#pragma once

#include "simulator/engine/translation.hpp"

namespace lanewise::sim {

// A program made ready for one launch. Nothing changes it afterwards, so all threads share one.
class Kernel {
public:
    // The first three must outlive this.
    Kernel(const Program& given_program, const Launch& given_launch, const Options& given_options,
           Translation translated);

    const Program& program;
    const Launch& launch;
    const Options& options;
    const Translation translation;
    const uint32_t wave_scratch_bytes;

    // Makes `group` the workgroup `id` at its start. It is either new or an earlier workgroup of this kernel, whose
    // storage is used again. Whatever is undefined on the hardware is zero here, so that runs repeat.
    void start(Workgroup& group, const Extent& id) const;

    Registers registers_of(const Wave& wave) const;

    // For a register that is to be given a start value in `lanes`. Null if the code cannot reach it.
    Row* start_row_of(Wave& wave, uint32_t number, LaneMask lanes) const;

private:
    // A place that starts as one of the group id's three numbers.
    struct GroupIdPlace {
        uint32_t index;
        uint32_t axis;
    };

    void check_start_values() const;
    void find_group_id_places();
    Row start_row(uint32_t register_index, uint32_t wave_index) const;
    Wave first_state(uint32_t wave_index) const;
    void restart(Wave& wave, const Wave& first, const Extent& id) const;

    std::vector<Wave> first_waves_;
    std::vector<GroupIdPlace> group_id_scalars_;
    std::vector<GroupIdPlace> group_id_rows_;
    uint32_t preset_rows_ = 0; // the registers above start as zero
};

}
