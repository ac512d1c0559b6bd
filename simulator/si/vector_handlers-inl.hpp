// Chooses which handlers to make for each of the table's vector ARITH rows.
#if defined(LANEWISE_VECTOR_HANDLERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEWISE_VECTOR_HANDLERS_INL
#undef LANEWISE_VECTOR_HANDLERS_INL
#else
#define LANEWISE_VECTOR_HANDLERS_INL
#endif

#include "simulator/engine/alu-inl.hpp"
#include "simulator/si/vector_handlers.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::si::HWY_NAMESPACE {

using namespace sim::HWY_NAMESPACE;

// Which of the function's operands gets a form that takes it as a scalar. Each form costs build time, so only the rows
// that code uses most have one.
template <auto Function>
constexpr int uniform_operand(const OpcodeInfo& row) {
    if (on_avx_path &&
        is_one_of<Function, arith::shift_halves_left, arith::shift_right<uint64_t>, arith::shift_right<int64_t>>)
        return 1;
    if (!on_avx_path || Signature<Function>::is_wide)
        return no_uniform;
    if (is_one_of<Function, arith::align_bit>)
        return 2;
    const bool is_common = (row.format == Format::vop2 || row.format == Format::vopc) ||
                           is_one_of<Function, arith::copy<uint32_t>, arith::mul_lo, arith::mad_f32, arith::fma_f32,
                                     arith::mad_u24, arith::mad_i24, arith::mul_hi_u32>;
    const bool is_rare = is_one_of<Function, arith::ldexp_f32, arith::pack_u8, arith::pack_snorm16, arith::pack_unorm16,
                                   arith::pack_f16_towards_zero, arith::pack_u16, arith::pack_i16, arith::mul_hi_i24,
                                   arith::mul_hi_u24, arith::mul_legacy, arith::mad_legacy, arith::in_class<float>,
                                   arith::count_ones_add, arith::count_below_low, arith::count_below_high>;
    return !is_common || is_rare ? no_uniform : row.has(Flag::reversed) ? 1 : 0;
}

template <Opcode Code, auto Function, bool WritesMask>
constexpr AluForms forms_for() {
    return forms_of<Function, uniform_operand<Function>(info(Code)), WritesMask>;
}

template <Opcode Code, auto Function>
constexpr VectorHandlers handlers_for(FunctionTag<Function> /*meaning*/) {
    if constexpr (!is_vector_alu(info(Code).format))
        return {};
    else if constexpr (std::same_as<typename Signature<Function>::Result, arith::Flagged<uint32_t>>)
        return {forms_for<Code, Function, true>(), forms_for<Code, Function, false>()};
    else
        return {forms_for<Code, Function, Signature<Function>::gives_flag>()};
}

template <Opcode>
constexpr VectorHandlers handlers_for(std::nullptr_t) {
    return {};
}

}
HWY_AFTER_NAMESPACE();

#endif
