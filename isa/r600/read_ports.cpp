#include "isa/r600/read_ports.hpp"

#include <algorithm>

namespace lanewise::r600 {
namespace {

using Cycles = std::array<uint8_t, 3>;

constexpr std::array<Cycles, 6> vector_cycles{{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
constexpr std::array<Cycles, 4> trans_cycles{{{2, 1, 0}, {1, 2, 2}, {2, 1, 2}, {2, 2, 1}}};

// Modifiers are applied after the read.
Source register_of(Source source) { return {source.selector, source.channel, source.relative}; }

bool search(std::span<const Issued> group, size_t next, const ReadPorts& booked, Swizzles& chosen) {
    if (next == group.size())
        return true;
    // Mesa leaves an LDS operation's swizzle at 0. With no GPR to read, a vector slot's makes no difference.
    const Issued issued = group[next];
    const bool is_fixed =
        info(issued.instruction->op).form == AluForm::lds ||
        (issued.slot != Slot::t && std::ranges::none_of(issued.instruction->sources(),
                                                        [](Source each) { return each.is_gpr() || each.is_queue(); }));
    // It gives interpolation VEC_210, the last.
    const bool interpolates = issued.instruction->op >= AluOp::interp_xy && issued.instruction->op <= AluOp::interp_z;
    const unsigned end = is_fixed && !interpolates ? 1 : swizzle_count(issued.slot);
    for (unsigned swizzle = interpolates ? end - 1 : 0; swizzle < end; ++swizzle) {
        ReadPorts ports = booked;
        chosen[next] = static_cast<uint8_t>(swizzle);
        if (!ports.book(issued, swizzle) && search(group, next + 1, ports, chosen))
            return true;
    }
    return false;
}

}

Cycles read_cycles_of(Slot slot, unsigned swizzle) {
    return slot == Slot::t ? trans_cycles.at(swizzle) : vector_cycles.at(swizzle);
}

std::string swizzle_name(Slot slot, unsigned swizzle) {
    const Cycles cycles = read_cycles_of(slot, swizzle);
    return std::format("{}_{}{}{}", slot == Slot::t ? "SCL" : "VEC", cycles[0], cycles[1], cycles[2]);
}

std::optional<PortConflict> ReadPorts::book(Issued issued, unsigned swizzle) {
    using enum PortConflict::Kind;
    const std::span<const Source> sources = issued.instruction->sources();
    const Cycles cycles = read_cycles_of(issued.slot, swizzle);
    const bool is_trans = issued.slot == Slot::t;
    const auto constants = static_cast<unsigned>(is_trans ? std::ranges::count_if(sources, &Source::is_constant) : 0);
    for (unsigned i = 0; i < sources.size(); ++i) {
        const Source source = register_of(sources[i]);
        const unsigned cycle = cycles[i];
        if (source.is_queue() && cycle != 0 && !is_trans)
            return PortConflict{late_queue, i, cycle};
        if ((source.is_gpr() || source.is_forwarded()) && cycle < constants)
            return PortConflict{too_early, i, cycle};
        // A vector slot's second source shares the first one's read.
        if (!source.is_gpr() || (i == 1 && !is_trans && source == register_of(sources[0])))
            continue;
        std::optional<Source>& read = reads_[cycle][source.channel];
        if (read && *read != source)
            return PortConflict{port_taken, i, cycle};
        read = source;
    }
    return std::nullopt;
}

std::optional<Swizzles> find_bank_swizzles(std::span<const Issued> group) {
    Swizzles chosen{};
    return search(group, 0, {}, chosen) ? std::optional(chosen) : std::nullopt;
}

}
