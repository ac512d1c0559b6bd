// A write through AR lands one group late, so the next group reads the old value of that GPR. Whether a direct read
// meets such a write depends on AR, so only a run can tell. isa/r600/clause_rules.cpp finds the relative reads.

#include "simulator/r600/emitter.hpp"

namespace lanewise::sim::r600 {
namespace {

struct StaleRead {
    RowSlot address_register;
    uint32_t written_base; // the GPR that AR is added to
    uint32_t read_gpr;
};

void report_stale_read(Context& context, const Op& op, Files files) {
    const auto& read = op.as<StaleRead>();
    LaneMask lanes = 0;
    for (const unsigned lane : EachLane{context.is_checking() ? files.exec() : 0})
        lanes |= read.written_base + (*files[read.address_register])[lane] == read.read_gpr ? lane_bit(lane) : 0;
    if (Finding* finding = lanes != 0 ? context.report(op, Rule::illegal_clause, lanes, Severity::warning) : nullptr) {
        finding->message = std::format("{} reads R{} in the group right after a relative write to it, where the "
                                       "hardware may still have the old value (the relative-write rule)",
                                       context.name(op), read.read_gpr);
        finding->fix = "put a group between them, if only a NOP";
    }
}

void check_reads_after(Emitter& emitter, const AluInstruction& writer, const Group& group) {
    for (const AluInstruction& reader : group.instructions) {
        for (const Source source : reader.sources()) {
            if (source.is_gpr() && !source.relative && source.channel == writer.dst_channel)
                emitter.emit(then_next<report_stale_read>, StaleRead{emitter.address_row(writer.address_channel_used()),
                                                                     writer.dst_gpr, source.selector});
        }
    }
}

}

void check_reads_after_relative_write(Emitter& emitter, const Group& group) {
    if (!emitter.checks || emitter.site().member == 0)
        return;
    for (const AluInstruction& writer : emitter.cf().groups[emitter.site().member - 1].instructions) {
        if (writer.write && writer.dst_relative && writer.index_mode < IndexMode::loop)
            check_reads_after(emitter, writer, group);
    }
}

}
