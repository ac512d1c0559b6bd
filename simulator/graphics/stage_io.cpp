#include "simulator/graphics/stage_io.hpp"

#include "isa/arithmetic/convert.hpp"
#include "simulator/check/flows.hpp"
#include "simulator/engine/kernel.hpp"
#include "simulator/lanes/per_path.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/graphics/stage_io.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/graphics/slices-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {
namespace {

[[gnu::cold]] HWY_NOINLINE void report_no_parameter(Context& context, const Op& op, LaneMask lanes) {
    if (Finding* finding = lanes != 0 ? context.report(op, Rule::out_of_range, lanes) : nullptr) {
        finding->message =
            std::format("{} reads an attribute that the rasteriser has not put in LDS", context.name(op));
        finding->fix = "give the draw that attribute; on Southern Islands, also copy the primitive mask to M0 first";
    }
}

HWY_FLATTEN void copy_parameter(Context& context, const Op* op, Files files) {
    const auto& operands = op->as<ParameterOperands>();
    const auto mask = std::bit_cast<PrimitiveMask>(files[operands.primitives] & 0x7fffffff);
    const size_t bytes = (std::popcount(mask.new_primitives) + 1) * sizeof(Parameters);
    const size_t start = mask.lds_offset + operands.attribute * bytes;
    Row& to = *files[operands.to];
    if (start + bytes + Region::slack > context.group->lds.size()) [[unlikely]] {
        fill_row(to, 0);
        report_no_parameter(context, *op, files.exec());
        [[clang::musttail]] return run_next(context, op, files);
    }
    const char* from = context.lds + start + sizeof(uint32_t) * Parameters::place_of(operands.which, operands.channel);
    if (mask.new_primitives == 0) {
        fill_row(to, read_unaligned<uint32_t>(from));
        [[clang::musttail]] return run_next(context, op, files);
    }
    for (unsigned first = 0; first < wave_size; first += slice_lanes) {
        Words values{};
        for (unsigned quad = 0; quad < slice_quads; ++quad) {
            const uint32_t value =
                read_unaligned<uint32_t>(from + sizeof(Parameters) * mask.primitive_of(first / 4 + quad));
            values = lane_numbers() >= int(4 * quad) ? splat(value) : values;
        }
        set_slice(to, first, values);
    }
    [[clang::musttail]] return run_next(context, op, files);
}

bool can_export(Stage stage, uint8_t target) {
    return stage == Stage::fragment ? target <= export_target::nothing
                                    : stage == Stage::vertex && target >= export_target::position;
}

[[gnu::cold]] HWY_NOINLINE void stop_at_export(Context& context, const Op& op, Stage stage) {
    context.stop(op, Rule::illegal_instruction,
                 std::format("{} has nowhere to go in a {} shader", context.name(op), name_of(stage)),
                 "say which `stage` the shader is, and export only to that stage's targets");
}

HWY_INLINE void record(Export& to, size_t channel, const Row& values, LaneMask lanes) {
    write_row(to.values[channel], values, to.lanes[channel] == 0 ? all_lanes : lanes);
    to.lanes[channel] |= lanes;
}

HWY_NOINLINE HWY_FLATTEN void record_halves(Export& to, size_t channel, const Row& pairs, LaneMask lanes) {
    Row floats;
    for (unsigned lane = 0; lane < wave_size; ++lane)
        floats[lane] = arith::to_bits(arith::f16_to_f32(pairs[lane] >> 16 * (channel % 2) & 0xffff));
    record(to, channel, floats, lanes);
}

HWY_NOINLINE void record_export(std::vector<Export>& exports, const ExportOperands& operands, Files files) {
    auto to = exports.begin();
    while (to != exports.end() && to->target != operands.target)
        ++to;
    const bool is_new = to == exports.end();
    Export& kept = is_new ? exports.emplace_back(operands.target) : *to;
    for (size_t channel = 0; channel < operands.rows.size(); ++channel) {
        if (const auto row = operands.rows[channel]; row && operands.is_compressed)
            record_halves(kept, channel, *files[*row], files.exec());
        else if (row)
            record(kept, channel, *files[*row], files.exec());
        else if (is_new)
            fill_row(kept.values[channel], 0);
    }
}

void hand_over(Context& context, const Op* op, Files files) {
    const auto& operands = op->as<ExportOperands>();
    if (const Stage stage = context.kernel.program.header.stage; !can_export(stage, operands.target))
        return stop_at_export(context, *op, stage);
    record_export(context.wave->exports, operands, files);
    if (operands.tells_survivors)
        files.set_pair(slots::valid_pixels, files.exec());
    [[clang::musttail]] return run_next(context, op, files);
}

}
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim {

void ops::load_parameter(Builder& builder, const ParameterOperands& operands) {
    flows::require_scalars(builder, Sink::limit, {operands.primitives, 1}, slots::exec, slots::primitive_mask);
    flows::define(builder, operands.to);
    builder.emit(LANEWISE_ON_PATH(builder.path, copy_parameter), operands);
}

void ops::export_rows(Builder& builder, const ExportOperands& operands) {
    for (const std::optional<RowSlot> row : operands.rows) {
        if (row)
            flows::require(builder, Sink::export_, *row);
    }
    builder.emit(LANEWISE_ON_PATH(builder.path, hand_over), operands);
}

}
#endif
