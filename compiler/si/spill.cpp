// Moves temps out of registers: each is reloaded before every read and stored after every write. A VGPR goes to
// scratch memory. An SGPR goes to one lane of a VGPR, which v_writelane and v_readlane reach whatever EXEC says; so
// that VGPR is linear, and is kept for the whole program, where no other value's inactive lanes can be in it.
#include "compiler/backend/spill_slots.hpp"
#include "compiler/si/passes.hpp"

#include <algorithm>
#include <map>

namespace lanewise::si::codegen {
namespace {

using enum Opcode;

class Spiller {
public:
    Spiller(MachineFunction& function, std::span<const Temp> temps, const backend::Liveness& liveness)
        : function_(function) {
        std::vector<Temp> scalars, vectors;
        for (const Temp temp : temps)
            (function.whole(temp).is_vector() ? vectors : scalars).push_back(temp);
        const backend::SpillSlots lanes = assign_spill_slots(scalars, function.temps, liveness),
                                  scratch = assign_spill_slots(vectors, function.temps, liveness);
        homes_ = lanes.first_dword;
        for (const auto& [temp, dword] : scratch.first_dword)
            homes_[temp] = function.scratch_bytes + 4 * dword;
        function.scratch_bytes += 4 * scratch.dwords;
        while (lane_holders_.size() * wave_size < lanes.dwords) {
            lane_holders_.push_back(short_lived(vector_file, 1));
            function.temps.back().linear = true;
        }
    }

    void run() {
        for (size_t block = 1; block < function_.blocks.size(); ++block) {
            for (const Ref holder : block == 1 ? lane_holders_ : std::vector<Ref>())
                code_.push_back({.operands = {{Slot::dst, holder}}, .pseudo = Pseudo::define});
            for (MachineInstruction& each : function_.blocks[block].instructions)
                rewrite(each);
            function_.blocks[block].instructions = std::exchange(code_, {});
        }
    }

private:
    bool is_spilled(Ref ref) const { return ref.is_temp() && homes_.contains(ref.temp); }

    Ref short_lived(File file, unsigned size) {
        const Ref ref = function_.make_temp(file, size);
        function_.temps.back().spillable = false;
        return ref;
    }

    MachineInstruction move_vector(Ref in_register, uint32_t offset, bool reload) {
        Ref address;
        if (offset > largest_buffer_offset) {
            address = short_lived(vector_file, 1);
            code_.push_back({.operands = {{Slot::dst, address}, {Slot::src0, Ref::constant(std::exchange(offset, 0))}},
                             .pseudo = Pseudo::copy});
        }
        return scratch_access(function_, {reload ? Slot::dst : Slot::data, in_register}, address, offset);
    }

    MachineInstruction move_scalar(Ref in_register, uint32_t lane, bool reload) const {
        const Ref holder = lane_holders_[lane / wave_size];
        return {.base = {.opcode = reload ? v_readlane_b32 : v_writelane_b32},
                .operands = {{Slot::dst, reload ? in_register : holder},
                             {Slot::src0, reload ? holder : in_register},
                             {Slot::src1, Ref::constant(lane % wave_size)}}};
    }

    void move(Ref spilled, Ref stand_in, bool reload, SourceLine line) {
        for (unsigned i = 0; i < spilled.size; ++i) {
            const uint32_t home = homes_.at(spilled.temp), part = spilled.first + i;
            MachineInstruction transfer = spilled.is_vector() ? move_vector(stand_in.part(i), home + 4 * part, reload)
                                                              : move_scalar(stand_in.part(i), home + part, reload);
            transfer.line = line;
            transfer.remark = reload ? "reload" : "spill";
            code_.push_back(std::move(transfer));
        }
    }

    void rewrite(MachineInstruction& each) {
        if (each.pseudo == Pseudo::define && is_spilled(each[Slot::dst]))
            return;
        if (each.base.opcode == s_endpgm)
            for (const Ref holder : lane_holders_)
                code_.push_back({.operands = {{Slot::src0, holder}}, .pseudo = Pseudo::keep});

        // An SGPR that is read twice has to stay one SGPR, for the constant bus.
        std::vector<std::pair<Ref, Ref>> reloaded, to_store;
        for (auto& [slot, ref] : each.operands) {
            if (!is_spilled(ref))
                continue;
            const Ref spilled = ref;
            const auto known = std::ranges::find(reloaded, spilled, &std::pair<Ref, Ref>::first);
            ref = known != reloaded.end() ? known->second : short_lived(spilled.file, spilled.size);
            if (each.reads(slot) && known == reloaded.end()) {
                move(spilled, ref, true, each.line);
                reloaded.emplace_back(spilled, ref);
            }
            if (each.writes(slot))
                to_store.emplace_back(spilled, ref);
        }
        code_.push_back(each);
        for (const auto& [spilled, stand_in] : to_store)
            move(spilled, stand_in, false, each.line);
    }

    MachineFunction& function_;
    std::map<Temp, uint32_t> homes_; // a byte of scratch, or a lane counted through all the holders
    std::vector<Ref> lane_holders_;
    std::vector<MachineInstruction> code_;
};

}

void spill(MachineFunction& function, std::span<const Temp> temps, const backend::Liveness& liveness) {
    Spiller(function, temps, liveness).run();
}

}
