// Instantiates the handlers of isa/r600/table/alu.inc for each vector path.

#include "simulator/r600/handlers.hpp"

#include "simulator/lanes/per_path.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/r600/handlers.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/engine/alu-inl.hpp"

namespace lanewise::sim::r600::HWY_NAMESPACE {
namespace {

using namespace sim::HWY_NAMESPACE;
using namespace arith;
using lanewise::r600::AluOp;

// Which of the function's operands gets a form that takes it as a scalar. Each form costs build time, so only the
// functions that code uses most have one.
template <auto Function>
constexpr int uniform_operand() {
    using Shape = Signature<Function>;
    const bool compares = Shape::operand_count == 2 && (!Shape::gives_value || Shape::template involves<Picked>);
    const bool is_common = is_one_of<Function, add_f32, mul_f32, mad_f32, fma_f32, min_f32, max_f32, add<uint32_t>,
                                     sub<uint32_t>, min<int32_t>, max<int32_t>, min<uint32_t>, max<uint32_t>,
                                     bit_and<uint32_t>, bit_or<uint32_t>, bit_xor<uint32_t>, shift_left<uint32_t>,
                                     shift_right<uint32_t>, shift_right<int32_t>, mul_lo, mul_u24, mad_u24>;
    if (!on_avx_path || Shape::is_wide)
        return no_uniform;
    return compares || is_common                 ? 1
           : is_one_of<Function, copy<uint32_t>> ? 0
           : is_one_of<Function, align_bit>      ? 2
                                                 : no_uniform;
}

template <class Result, class... Operands>
constexpr AluHandlers with_widths(const AluForms& forms, Result (*)(Operands...)) {
    return {forms, {(sizeof(Operands) == 8)...}, sizeof(value_of(Result{})) == 8};
}

template <auto Function>
constexpr AluHandlers handlers_for =
    with_widths(sim::HWY_NAMESPACE::forms_of<Function, uniform_operand<Function>()>, Function);

AluHandlers handlers_of(AluOp op) {
    switch (op) {
#define ARITH(...) handlers_for<arith::__VA_ARGS__>
#define CHAINED ARITH
#define ANGLE ARITH
#define COUNTER ARITH
#define PREDICATE ARITH
#define KILL ARITH
#define PREDICATE_PUSH(compare) ARITH(push_counter<compare>)
#define SET_FLOAT(compare) ARITH(one_if<compare>)
#define SET_BITS(compare) ARITH(all_ones_if<compare>)
#define CHOOSE(compare) ARITH(choose_by<compare>)
#define DOES(...) AluHandlers()

#define LOAD DOES
#define SCALED DOES
#define STORE DOES
#define ATOMIC DOES
#define ALU(mnemonic, form, columns, signature, flags, meaning, help)                                                  \
    case AluOp::mnemonic: return meaning;
#include "isa/r600/table/alu.inc"
    }
    return {};
}

template <auto... Functions>
constexpr AluForms plain_handlers[] = {sim::HWY_NAMESPACE::forms_of<Functions, no_uniform, false>...};

const AluForms& helper_of(Helper helper) {
    return plain_handlers<arith::select<uint32_t>, sub_f32, pack_u8, flush_bits, frexp_exponent<double>, cube_t, cube_s,
                          cube_major_axis, cube_face, fit_address_register>[size_t(helper)];
}

}
}

#if HWY_ONCE
namespace lanewise::sim::r600 {

AluHandlers handlers_of(VectorPath path, lanewise::r600::AluOp op) { return LANEWISE_ON_PATH(path, handlers_of)(op); }
const AluForms& forms_of(VectorPath path, Helper helper) { return LANEWISE_ON_PATH(path, helper_of)(helper); }

}
#endif
