#pragma once

#include "driver/debugger/values.hpp"

// Which registers an instruction reads and writes, in which lanes, on either machine.
namespace lanewise::debugger {

// One wave's state, either as it runs or as a view has kept it.
class WaveReader {
public:
    virtual ~WaveReader() = default;

    virtual LaneMask exec() const = 0;
    virtual LaneMask predicate() const = 0;

    // 0 if there is no such register. A scalar is the same in every lane.
    virtual uint32_t read(Place place, unsigned lane) const = 0;

    uint64_t read_as(Place place, unsigned lane, ValueType type) const;
};

struct Access {
    // What the instruction chooses as it runs.
    enum class Pick : uint8_t {
        nothing,
        lane,       // by `selector`, or else the one in `lanes`
        first_lane, // the lowest active one
        register_,  // by adding `selector`, times `stride`, to the register that it names
    };
    enum class Gate : uint8_t { active, predicate_set, predicate_clear };

    Place first;
    uint8_t count = 1;
    bool writes = false;
    ValueType type = ValueType::bits;
    uint8_t part = 0; // of its instruction
    LaneMask lanes = all_lanes;
    Gate gate = Gate::active;
    Pick pick = Pick::nothing;
    std::optional<Place> selector;
    uint8_t stride = 1;

    bool covers(Place place) const { return place.kind == first.kind && place.number - first.number < count; }
};

// Gives each access the register and the lanes that it would have if it ran now. One that picks a register for each
// lane becomes one for each register that is picked.
void resolve(std::span<const Access> accesses, const WaveReader& wave, std::vector<Access>& resolved);

}
