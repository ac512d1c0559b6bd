#include "isa/r600/limits.hpp"

#include <algorithm>

namespace lanewise::r600 {

FixedList<Issued, slot_count> assign_slots(const Group& group, Generation generation) {
    FixedList<Issued, slot_count> issued;
    for (const AluInstruction& instruction : group.instructions) {
        const Unit unit = info(instruction.op).on(generation).unit;
        const auto own = static_cast<Slot>(instruction.dst_channel);
        const bool is_taken = std::ranges::find(issued, own, &Issued::slot) != issued.end();
        const bool overflows = unit == Unit::any && is_taken && traits_of(generation).has_trans_slot();
        issued.push_back({&instruction, unit == Unit::trans || overflows ? Slot::t : own});
    }
    return issued;
}

bool ConstantPorts::book(Source source) {
    const Source read{source.selector, static_cast<uint8_t>(source.channel / traits_.port_channels), source.relative};
    if ((!source.is_kcache() && !source.is_file_constant()) || std::ranges::find(reads_, read) != reads_.end())
        return true;
    if (reads_.size() == traits_.constant_ports)
        return false;
    reads_.push_back(read);
    return true;
}

}
