// What surrounds an instruction's arithmetic: copies into spare rows before it, and output modifiers after it.

#include "simulator/check/flows.hpp"
#include "simulator/check/probes.hpp"
#include "simulator/engine/ops.hpp"
#include "simulator/lanes/per_path.hpp"

#include <cfenv>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/engine/staging.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/engine/forwarding-inl.hpp"
#include "simulator/lanes/lane_loop-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {
namespace {

template <class From>
struct Staged {
    RowSlot to;
    From from;
    InputModifier modifier;
};

template <class From>
HWY_INLINE Handler stage(Context& /*context*/, const Op& op, Files files, const Row* /*forwarded*/, Row& modified) {
    const auto staged = op.as<Staged<From>>();
    const auto from = files[staged.from];
    for (unsigned lane = 0; lane < wave_size; ++lane)
        modified[lane] = staged.modifier(lane_of<uint32_t>(from, lane));
    copy_row(*files[staged.to], modified);
    return nullptr;
}

template <class From>
void emit_stage(Builder& builder, RowSlot to, From from, InputModifier modifier) {
    builder.emit(Forwarding::run<stage<From>, true>, Staged<From>{to, from, modifier});
    builder.hand_on(to);
}

HWY_FLATTEN void copy(Context& context, const Op* op, Files files) {
    const auto& operands = op->as<AluOperands>();
    write_row(*files[operands.dst], *files[operands.src[0]], files.pair(operands.lanes));
    [[clang::musttail]] return run_next(context, op, files);
}

HWY_FLATTEN void scale(Context& context, const Op* op, Files files) {
    {
        const auto& operands = op->as<AluOperands>();
        const Row& indices = *files[operands.src[0]];
        const uint32_t stride = files[operands.uniform];
        const uint32_t highest = files[operands.uniform + 1];
        Row offsets;
        for (unsigned lane = 0; lane < wave_size; ++lane)
            offsets[lane] = std::min(indices[lane], highest) * stride;
        copy_row(*files[operands.dst], offsets);
    }
    [[clang::musttail]] return run_next(context, op, files);
}

// The hardware ignores the multiplier in IEEE mode and while it keeps denormal results.
template <class T>
HWY_FLATTEN void modify(Context& context, const Op* op, Files files) {
    const auto& modifiers = op->as<OutputModifiers>();
    const arith::FloatMode mode = files.mode();
    if (modifiers.multiplier != 0 && !mode.ieee() && mode.flushes_outputs<T>()) {
        const T factor = std::array<T, 4>{1, 2, 4, 0.5}[modifiers.multiplier];
        const T zero = modifiers.clears_zero_sign ? T{0} : -T{0}; // adding -0.0 changes nothing
        change_lanes<T>(files[modifiers.dst], files.pair(modifiers.lanes),
                        [=](T x) HWY_ATTR { return arith::finish_result(mode, arith::flush(x) * factor) + zero; });
    }
    if (modifiers.clamps) {
        change_lanes<T>(files[modifiers.dst], files.pair(modifiers.lanes),
                        [=](T x) HWY_ATTR { return arith::saturate(x, mode.dx10_clamp()); });
    }
    [[clang::musttail]] return run_next(context, op, files);
}

}
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim {
namespace {

void copy_scalars(Context& /*context*/, const Op& op, Files files) {
    const auto& [to, from] = op.as<std::array<ScalarSlot, 2>>();
    files.set_pair(to, files.pair(from));
}

// A wave issues at best one instruction in four cycles. Counting only its own keeps the clock the same in every run.
void copy_clock(Context& context, const Op& op, Files files) {
    files.set_pair(op.as<ScalarSlot>(), 4 * context.step_of(op));
}

void copy_first_lane(Context& /*context*/, const Op& op, Files files) {
    const auto& operands = op.as<AluOperands>();
    files[operands.uniform] = (*files[operands.src[0]])[files.exec() == 0 ? 0 : first_lane(files.exec())];
}

template <class T>
void round_by_mode(Context& /*context*/, const Op& /*op*/, Files files) {
    std::fesetround(
        std::array{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}[size_t(files.mode().rounding<T>())]);
}

void round_to_nearest(Context& /*context*/, const Op& /*op*/, Files /*files*/) { std::fesetround(FE_TONEAREST); }

bool pairs_overlap(ScalarSlot a, ScalarSlot b) { return a < b + 2 && b < a + 2; }

void emit_forwarding(Builder& builder, const AluForms& forms, Handler handler, const AluOperands& operands) {
    static_assert(sizeof operands <= Op::forwarding_offset);
    builder.emit(handler, operands);
    for (size_t i = 0; forms.forwarding && i < operands.src.size(); ++i) {
        const ForwardingForms& twins = forms.forwarding();
        const ForwardingHandler twin = (handler == forms.with_rows ? twins.with_rows : twins.with_uniform)[i];
        if (twin && builder.can_forward(operands.src[i], operands.lanes))
            builder.take_result(twin);
    }
    const bool changes_lanes = forms.shape.writes_mask && pairs_overlap(operands.mask_out, operands.lanes);
    const bool is_of_use = forms.shape.result_dwords == 1 && !changes_lanes;
    builder.hand_on(is_of_use ? std::optional(operands.dst) : std::nullopt, operands.lanes);
}

}

// Each op is a function of its own, so the host's compiler cannot move arithmetic across the two changes.
void ops::compute(Builder& builder, const AluForms& forms, Handler handler, const AluOperands& operands) {
    AluShape shape = forms.shape;
    shape.uniform_operand = int8_t(handler == forms.with_rows ? -1 : forms.uniform_operand);
    flows::compute(builder, shape, operands);
    if (!builder.may_round || forms.rounded_as == RoundedAs::neither)
        return emit_forwarding(builder, forms, handler, operands);
    builder.emit(forms.rounded_as == RoundedAs::double_precision ? then_next<round_by_mode<double>>
                                                                 : then_next<round_by_mode<float>>);
    emit_forwarding(builder, forms, handler, operands);
    builder.emit(then_next<round_to_nearest>);
}

void ops::compute_exactly(Builder& builder, const AluForms& forms, const AluOperands& operands) {
    flows::compute(builder, forms.shape, operands);
    emit_forwarding(builder, forms, forms.with_rows, operands);
}

void ops::read_first_lane(Builder& builder, ScalarSlot to, RowSlot from) {
    flows::read_lane(builder, to, from, {});
    builder.emit(then_next<copy_first_lane>, AluOperands{.src = {from}, .uniform = to});
}

void ops::read_clock(Builder& builder, ScalarSlot to) {
    flows::define_scalars(builder, {to, 2});
    builder.emit(then_next<copy_clock>, to);
}

void ops::copy_row(Builder& builder, RowSlot to, RowSlot from, ScalarSlot lanes) {
    flows::copy(builder, to, from, lanes);
    builder.emit(LANEWISE_ON_PATH(builder.path, copy), AluOperands{to, {from}, lanes});
}

void ops::scale_index(Builder& builder, RowSlot to, RowSlot index, ScalarSlot scale) {
    flows::compute(builder, {.dwords = {1}, .result_dwords = 1}, {to, {index}});
    builder.emit(LANEWISE_ON_PATH(builder.path, scale), AluOperands{.dst = to, .src = {index}, .uniform = scale});
}

void ops::copy_pair(Builder& builder, ScalarSlot to, ScalarSlot from) {
    flows::compute_scalar(builder, {{to, 2}, {{{from, 2}}}, probe_of<arith::copy<uint64_t>>()});
    builder.emit(then_next<copy_scalars>, std::array{to, from});
}

void ops::stage_scalar(Builder& builder, RowSlot to, ScalarSlot from, InputModifier modifier) {
    flows::broadcast(builder, to, from);
    LANEWISE_ON_PATH(builder.path, emit_stage<ScalarSlot>)(builder, to, from, modifier);
}

void ops::stage_row(Builder& builder, RowSlot to, RowSlot from, InputModifier modifier) {
    flows::copy(builder, to, from);
    LANEWISE_ON_PATH(builder.path, emit_stage<RowSlot>)(builder, to, from, modifier);
}

RowSlot ops::constant_source(Builder& builder, uint32_t bits, RowSlot staging) {
    if (const std::optional<RowSlot> row = builder.constant_row(bits))
        return *row;
    stage_scalar(builder, staging, builder.constant(bits));
    return staging;
}

void ops::modify_output(Builder& builder, const OutputModifiers& modifiers) {
    if (modifiers.multiplier == 0 && !modifiers.clamps)
        return;
    builder.emit(modifiers.is_double ? LANEWISE_ON_PATH(builder.path, modify<double>)
                                     : LANEWISE_ON_PATH(builder.path, modify<float>),
                 modifiers);
}

}
#endif
