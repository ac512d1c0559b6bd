// Writes the allocated registers into the instructions, drops the copies that have nothing to move, and gives each
// instruction the shortest encoding that its registers allow.
#include "compiler/si/passes.hpp"
#include "isa/si/abi.hpp"

#include <algorithm>

namespace lanewise::si::codegen {
namespace {

using enum Opcode;

bool needs_long_form(const Instruction& each) {
    if (has_modifiers(each) || (!each.src[1].is_none() && !each.src[1].is_vgpr()))
        return true;
    return std::ranges::any_of(info(each).profile.operands, [&](const OperandSpec& operand) {
        return operand.accepts == Accepts::lane_mask && each[operand.slot] != vcc;
    });
}

void choose_encoding(Instruction& each) {
    if (each.opcode == v_mad_f32 && each.dst == each.src[2] && !needs_long_form(each)) {
        each.opcode = v_mac_f32;
        each.src[2] = {};
    }
    if (each.opcode == s_mov_b32 && each.src[0] == literal && int32_t(each.literal) == int16_t(each.literal))
        each = {.opcode = s_movk_i32, .dst = each.dst, .immediate = uint16_t(each.literal)};
    each.vop3 = info(each).has_two_forms() && needs_long_form(each);
}

class Assigner {
public:
    Assigner(const MachineFunction& function, const backend::Allocation& allocation)
        : function_(function), allocation_(allocation), reads_(count_reads(function)) {}

    Listing run() const {
        Listing listing{.header = header()};
        size_t entries = 0;
        for (const MachineBlock& block : function_.blocks)
            entries += 1 + block.instructions.size();
        listing.entries.reserve(entries);
        listing.label_names.reserve(function_.blocks.size());
        for (size_t step = 0; const MachineBlock& block : function_.blocks) {
            listing.entries.push_back({.label = Label(listing.label_names.size())});
            listing.label_names.push_back(block.name);
            for (const MachineInstruction& each : block.instructions)
                if (std::optional<Entry> entry = lower(each, step++))
                    listing.entries.push_back(std::move(*entry));
        }
        return listing;
    }

private:
    ProgramHeader header() const {
        const uint32_t loaded = function_.stage == Stage::vertex
                                    ? abi::instance_id + 1
                                    : abi::vgpr_of(PixelInput::ancillary, function_.pixel_inputs);
        const auto vgprs =
            int(std::max({allocation_.used[vector_file] + allocation_.used[whole_wave_file], loaded, 1U}));
        const auto sgprs = int(std::max(allocation_.used[scalar_file], abi::start_sgprs) + vcc_dwords);
        return {.vgprs = blocks_for(vgprs, vgpr_block) * vgpr_block,
                .sgprs = blocks_for(sgprs, sgpr_block) * sgpr_block,
                .scratch_bytes = function_.scratch_bytes};
    }

    Operand register_of(Ref ref) const {
        const unsigned file_start = ref.file == whole_wave_file ? allocation_.used[vector_file] : 0;
        const unsigned number = file_start + allocation_.bases[index(ref.temp)] + ref.first;
        return ref.is_vector() ? vgpr(number) : sgpr(number);
    }

    std::optional<DebugInfo::Place> place_of(Ref ref) const {
        using enum DebugInfo::Place::Kind;
        if (!ref.is_temp())
            return std::nullopt;
        return DebugInfo::Place{ref.is_vector() ? vector
                                : ref.size == 2 ? lane_mask
                                                : scalar,
                                register_of(ref).index()};
    }

    void assign(Instruction& instruction, Slot slot, Ref ref) const {
        instruction[slot] = ref.is_temp()       ? register_of(ref)
                            : ref.is_constant() ? inline_constant(ref.bits).value_or(literal)
                                                : ref.hardware;
        if (instruction[slot] == literal)
            instruction.literal = ref.bits;
    }

    DebugInfo::LiveRegisters live_before(size_t step) const {
        DebugInfo::LiveRegisters live;
        for (const backend::Cell cell : allocation_.live[step]) {
            const Ref ref = function_.whole(cell.temp).part(cell.part);
            (ref.is_vector() ? live.vectors : live.scalars).push_back(uint16_t(register_of(ref).index()));
        }
        return live;
    }

    std::optional<Entry> lower(const MachineInstruction& each, size_t step) const {
        if (each.pseudo == Pseudo::define || each.pseudo == Pseudo::keep)
            return std::nullopt;
        Entry entry{.instruction = each.base, .line = each.line, .remark = each.remark};
        for (const auto& [slot, ref] : each.operands)
            if (!each.assignment || slot != assignment_index)
                assign(entry.instruction, slot, ref);
        const Ref dst = each[Slot::dst];
        if ((entry.assignment = each.assignment)) {
            entry.assignment->value = place_of(dst).value();
            entry.assignment->index = place_of(each[assignment_index]);
        }
        if (each.pseudo == Pseudo::copy) {
            if (entry.instruction.dst == entry.instruction.src[0])
                return std::nullopt;
            entry.instruction.opcode = move_to(dst);
        }
        choose_encoding(entry.instruction);
        if (!allocation_.live.empty())
            entry.explanation = {.predication = each.predication, .live = live_before(step)};
        if (each.is_branch())
            entry.target = Label(each.target);
        if (const Ref reach = info(each.base).format == Format::mimg ? each[Slot::address] : each.array;
            reach.is_temp())
            entry.array = {register_of(reach), static_cast<uint8_t>(reach.size)};
        entry.result_read_once = dst.is_temp() && reads_[index(dst.temp)] == 1;
        return entry;
    }

    const MachineFunction& function_;
    const backend::Allocation& allocation_;
    const std::vector<uint32_t> reads_;
};

}

Listing assign_registers(const MachineFunction& function, const backend::Allocation& allocation) {
    return Assigner(function, allocation).run();
}

}
