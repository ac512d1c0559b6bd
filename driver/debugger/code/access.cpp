#include "driver/debugger/code/access.hpp"

#include <bit>

namespace lanewise::debugger {
namespace {

LaneMask lanes_of(const Access& access, const WaveReader& wave) {
    if (!access.first.has_lanes())
        return all_lanes;
    const LaneMask exec = wave.exec();
    if (access.pick == Access::Pick::first_lane)
        return lane_bit(unsigned(std::countr_zero(exec)) % wave_size);
    if (access.pick == Access::Pick::lane)
        return access.selector ? lane_bit(wave.read(*access.selector, 0) % wave_size) : access.lanes;
    if (access.gate == Access::Gate::active)
        return exec;
    return exec & (access.gate == Access::Gate::predicate_set ? wave.predicate() : ~wave.predicate());
}

void split_by_index(Access access, const WaveReader& wave, std::vector<Access>& resolved) {
    const Place named = access.first;
    for (LaneMask rest = access.lanes; rest != 0; rest &= ~access.lanes) {
        const uint32_t index = wave.read(*access.selector, unsigned(std::countr_zero(rest)));
        access.first = named + uint64_t(int64_t{int32_t(index)} * access.stride);
        access.lanes = 0;
        for (unsigned lane = 0; lane < wave_size; ++lane)
            access.lanes |= wave.read(*access.selector, lane) == index ? rest & lane_bit(lane) : 0;
        resolved.push_back(access);
    }
}

}

uint64_t WaveReader::read_as(Place place, unsigned lane, ValueType type) const {
    const bool is_pair = type == ValueType::f64 || type == ValueType::mask;
    return read(place, lane) | (is_pair ? uint64_t{read(place + 1, lane)} << 32 : 0);
}

void resolve(std::span<const Access> accesses, const WaveReader& wave, std::vector<Access>& resolved) {
    resolved.clear();
    for (Access access : accesses) {
        access.lanes = lanes_of(access, wave);
        if (access.pick == Access::Pick::register_)
            split_by_index(access, wave, resolved);
        else
            resolved.push_back(access);
    }
}

}
