// Interpolation, discarding and exports, and the two modes that change which of a quad's lanes take part.

#include "simulator/graphics/stage_io.hpp"

#include "simulator/check/flows.hpp"
#include "simulator/r600/group.hpp"

namespace lanewise::sim::r600 {
namespace {

constexpr unsigned first_position = 60; // of an export's array base
constexpr unsigned depth_base = 61;

std::optional<uint8_t> export_target_of(unsigned type, unsigned base) {
    using namespace export_target;
    if (type == 0 && (base < max_colour_targets || base == depth_base))
        return base == depth_base ? unsigned{depth} : first_colour + base;
    if (type == 1 && base - first_position < 4)
        return position + base - first_position;
    if (type == 2 && base < max_parameters)
        return first_parameter + base;
    return std::nullopt;
}

// Nothing, after emitting a refusal, if the source is no parameter.
std::optional<RowSlot> parameter(GroupContext& group, Source source, unsigned channel, Parameters::Which which,
                                 RowSlot to) {
    const unsigned attribute = source.selector - sel::first_parameter;
    if (attribute >= max_parameters || source.relative) {
        ops::refuse(group.emitter, "interpolating anything but a fixed parameter");
        return std::nullopt;
    }
    ops::load_parameter(group.emitter, {to, slots::primitive_mask, uint8_t(attribute), uint8_t(channel), which});
    return to;
}

void drop_pixels(Context& /*context*/, const Op& /*op*/, Files files) {
    files.set_pair(slots::valid_pixels, files.pair(slots::valid_pixels) & ~files.pair(outcome_slot));
}

void choose_lanes(Context& /*context*/, const Op& op, Files files) {
    const LaneMask active = files.exec();
    files.set_pair(active_lanes_slot, active);
    files.set_pair(slots::exec, op.as<bool>() ? arith::whole_quads(active) : active & files.pair(slots::valid_pixels));
}

}

// A pair of slots works out two channels. The even one has read j, and the odd one i.
void behaviours::interpolate(GroupContext& group, Member& member) {
    Emitter& emitter = group.emitter;
    const auto slot = unsigned(member.slot);
    const Member *with_j = group.in_slot(slot & ~1U), *with_i = group.in_slot(slot | 1);
    if (!with_i || !with_j || with_i->alu->op != with_j->alu->op)
        return ops::refuse(emitter, "an interpolation that does not fill a pair of slots");
    const bool is_low = member.alu->op == AluOp::interp_xy || member.alu->op == AluOp::interp_x;
    if (is_low != (slot < 2)) // the other pair only lends its multipliers
        return ops::copy_row(emitter, *member.result, emitter.zeros(), member.result_lanes);
    const auto load = [&](Parameters::Which which, RowSlot to) {
        return parameter(group, member.alu->src[1], slot, which, to).value_or(to);
    };
    const AluForms multiply_add = handlers_of(emitter.path, AluOp::muladd_ieee);
    const RowSlot sum = load(Parameters::p0, emitter.staging + 2), slope = emitter.staging + 1;
    const RowSlot i = group.row_of(with_i->sources[0], 0);
    ops::compute_exactly(emitter, multiply_add,
                         AluOperands{sum, {load(Parameters::p10, slope), i, sum}, emitter.every_lane});
    const RowSlot j = group.row_of(with_j->sources[0], 0);
    ops::compute_exactly(emitter, multiply_add,
                         AluOperands{*member.result, {load(Parameters::p20, slope), j, sum}, member.result_lanes});
}

void behaviours::load_parameter(GroupContext& group, Member& member) {
    const AluOp op = member.alu->op;
    const Parameters::Which which = op == AluOp::interp_load_p0    ? Parameters::p0
                                    : op == AluOp::interp_load_p10 ? Parameters::p10
                                                                   : Parameters::p20;
    const Source source = member.alu->src[0];
    if (const auto row = parameter(group, source, source.channel, which, group.emitter.staging); row && member.result)
        ops::copy_row(group.emitter, *member.result, *row, member.result_lanes);
}

void behaviours::kill(GroupContext& group, Member& member) {
    Emitter& emitter = group.emitter;
    group.compute(member, emitter.staging, member.lanes,
                  {group.row_of(member.sources[0], 0), group.row_of(member.sources[1], 1)});
    flows::require_mask(emitter, Sink::discard, outcome_slot);
    emitter.emit(then_next<drop_pixels>);
    if (member.result)
        group.help(Helper::select, *member.result, member.result_lanes,
                   {emitter.zeros(), emitter.row_of_constant(arith::to_bits(1.0F))});
}

void emit_export(Emitter& emitter) {
    const CfInstruction& cf = emitter.cf();
    for (unsigned burst = 0; burst <= cf.burst_count; ++burst) {
        const std::optional<uint8_t> target = export_target_of(cf.type, cf.array_base + burst);
        if (!target)
            return ops::refuse(emitter, std::format("the export target {}", cf.array_base + burst));
        ExportOperands operands{*target};
        for (unsigned channel = 0; channel < channels; ++channel) {
            if (const uint8_t picked = cf.swizzle[channel]; picked < channels)
                operands.rows[channel] =
                    emitter.read_gpr(cf.gpr + burst, picked, emitter.loop_index_if(cf.gpr_relative));
            else if (picked <= pick::one)
                operands.rows[channel] = emitter.row_of_constant(picked == pick::one ? arith::to_bits(1.0F) : 0);
        }
        ops::export_rows(emitter, operands);
    }
}

void in_pixel_mode(Emitter& emitter, void (*emit)(Emitter&)) {
    const CfInstruction& cf = emitter.cf();
    if (emitter.stage != Stage::fragment ||
        (!cf.whole_quad_mode && !cf.valid_pixel_mode && cf.op != CfOp::alu_valid_pixel_mode))
        return emit(emitter);
    if (changes_exec(cf))
        return ops::refuse(emitter, "changing the active lanes in whole-quad mode");
    emitter.emit(then_next<choose_lanes>, cf.whole_quad_mode);
    flows::fence(emitter);
    emit(emitter);
    ops::copy_pair(emitter, slots::exec, active_lanes_slot);
}

}
