// Drops the instructions whose results selection went on to read past. One walk backwards meets each read first.
#include "compiler/si/passes.hpp"

#include <algorithm>

namespace lanewise::si::codegen {
namespace {

bool has_effect(const MachineInstruction& each) {
    if (each.pseudo != Pseudo::none)
        return each.pseudo == Pseudo::keep;
    if (each.assignment)
        return true;
    const OpcodeInfo& row = info(each.base);
    return row.format == Format::sopp || row.format == Format::exp || row.has(Flag::stores) ||
           row.has(Flag::relative_destination) || each.base.glc || row.profile.writes.exec ||
           each[Slot::dst].kind == Ref::Kind::hardware;
}

}

void remove_unused(MachineFunction& function) {
    std::vector<uint32_t> reads = count_reads(function);
    for (auto block = function.blocks.rbegin(); block != function.blocks.rend(); ++block) {
        auto kept = block->instructions.rbegin();
        bool scc_wanted = false;
        for (auto each = block->instructions.rbegin(); each != block->instructions.rend(); ++each) {
            const Profile& profile = info(each->base).profile;
            bool wanted = has_effect(*each) || (profile.writes.scc && scc_wanted);
            for_each_write(*each, [&](Ref ref) { wanted |= reads[index(ref.temp)] != 0; });
            if (!wanted) {
                for_each_read(*each, [&](Ref ref) { --reads[index(ref.temp)]; });
                continue;
            }
            scc_wanted = profile.reads.scc || (scc_wanted && !profile.writes.scc);
            if (kept != each)
                *kept = std::move(*each);
            ++kept;
        }
        block->instructions.erase(block->instructions.begin(), kept.base());
    }
}

}
