// The scalar unit's arithmetic.

#include "simulator/check/flows.hpp"
#include "simulator/check/probes.hpp"
#include "simulator/lanes/signature.hpp"
#include "simulator/si/behaviours.hpp"

#include <algorithm>

namespace lanewise::sim::si {
namespace {

struct ScalarOperands {
    ScalarSlot dst;
    std::array<ScalarSlot, 3> src;
};

// Lane masks are written whole, but numbers of 64 bits in halves.
template <auto Function, class T>
T operand(Files files, ScalarSlot slot) {
    using namespace arith;
    if constexpr (is_one_of<Function, shift_left<uint64_t>, shift_right<uint64_t>, shift_right<int64_t>,
                            copy<uint64_t>> &&
                  sizeof(T) == 8)
        return T(files.halves(slot));
    return arith::from_bits<T>(read_unaligned<arith::Bits<T>>(&files[slot]));
}

template <auto Function, size_t... Index>
auto result_of(const ScalarOperands& operands, Files files, std::index_sequence<Index...>) {
    return Function(
        operand<Function, typename Signature<Function>::template Operand<Index>>(files, operands.src[Index])...);
}

// SCC gets the function's flag if it has one, and otherwise says whether the result is non-zero.
template <auto Function, bool WritesScc>
void compute(Context& /*context*/, const Op& op, Files files) {
    using Shape = Signature<Function>;
    const auto result =
        result_of<Function>(op.as<ScalarOperands>(), files, std::make_index_sequence<Shape::operand_count>{});
    if constexpr (Shape::gives_value)
        write_unaligned(&files[op.as<ScalarOperands>().dst], value_of(result));
    if constexpr (WritesScc)
        files[scc_slot] = flag_in(result);
}

template <auto Function>
void save_exec(Context& /*context*/, const Op& op, Files files) {
    const LaneMask before = files.exec();
    const LaneMask after = Function(files.pair(op.as<ScalarOperands>().src[0]), before);
    files.set_pair(op.as<ScalarOperands>().dst, before);
    files.set_pair(slots::exec, after);
    files[scc_slot] = after != 0;
}

// The flow has the operands' sizes, but not yet their places.
struct ScalarForm {
    Handler handler = nullptr;
    ScalarFlow flow;
};

template <auto Function, bool WritesScc>
inline constexpr ScalarFlow flow_of{.result = {0, result_dwords_of<Function>},
                                    .sources = {{{0, operand_dwords_of<Function, 0>(1)},
                                                 {0, operand_dwords_of<Function, 1>(1)},
                                                 {0, operand_dwords_of<Function, 2>(1)}}},
                                    .probe = moves_bits<Function> ? probe_of<Function>() : nullptr,
                                    .scc = WritesScc ? ScalarFlow::Scc::result_is_not_zero : ScalarFlow::Scc::kept};

template <Opcode Code, auto Function>
constexpr ScalarForm handler_for(FunctionTag<Function> /*meaning*/) {
    if constexpr (!is_scalar_alu(info(Code).format))
        return {};
    else if constexpr (info(Code).profile.writes.exec)
        return {then_next<save_exec<Function>>, flow_of<Function, true>};
    else
        return {then_next<compute<Function, info(Code).profile.writes.scc>>,
                flow_of<Function, info(Code).profile.writes.scc>};
}

template <Opcode>
constexpr ScalarForm handler_for(std::nullptr_t) {
    return {};
}

ScalarForm form_of(Opcode opcode) {
    switch (opcode) {
#define ARITH(...) FunctionTag<arith::__VA_ARGS__>()
#define DOES(behaviour) nullptr
#define OP(mnemonic, format, gfx6, profile, timing, flags, meaning, help)                                              \
    case Opcode::mnemonic: return handler_for<Opcode::mnemonic>(meaning);
#include "isa/si/table/compare.inc"
#include "isa/si/table/scalar.inc"
    default: return {};
    }
}

// The sources in the order that the table's functions take them.
FixedList<ScalarSlot, 3> sources_of(Emitter& emitter) {
    const Profile& profile = emitter.row().profile;
    const uint16_t immediate = emitter.instruction().immediate;
    FixedList<ScalarSlot, 3> sources;
    for (const Slot slot : {Slot::src0, Slot::src1}) {
        if (profile[slot])
            sources.push_back(emitter.scalar(slot));
    }
    if (profile.immediate != Immediate::none)
        sources.push_back(
            emitter.constant(profile.immediate == Immediate::signed_constant ? int16_t(immediate) : immediate));
    if (profile.tied)
        sources.push_back(emitter.scalar(Slot::dst));
    if (profile.reads.scc)
        sources.push_back(scc_slot);
    return sources;
}

}

void behaviours::scalar_arithmetic(Emitter& emitter) {
    ScalarOperands operands{emitter.scalar(emitter.instruction().dst)};
    std::ranges::copy(sources_of(emitter), operands.src.begin());
    auto [handler, flow] = form_of(emitter.instruction().opcode);
    flow.result.first = operands.dst;
    for (size_t i = 0; i < operands.src.size(); ++i)
        flow.sources[i].first = operands.src[i];
    if (emitter.row().profile.writes.exec) {
        flow.result.first = flow.sources[1].first = slots::exec;
        flows::compute_scalar(emitter, flow);
        flows::define_scalars(emitter, {operands.dst, 2});
    } else {
        flows::compute_scalar(emitter, flow);
    }
    emitter.emit(handler, operands);
}

}
