// Operations on 64-bit numbers. The IR keeps their words apart, and an instruction on doubles wants them in a pair of
// registers. They mostly are already, having been loaded or computed together.
#include "compiler/si/select/selection.hpp"

#include <algorithm>

namespace lanewise::si::codegen {
namespace {

using enum Opcode;
using ir::Op;

constexpr std::pair<Op, Opcode> wide_choices[] = {
    {Op::dadd, v_add_f64},    {Op::dmul, v_mul_f64},     {Op::dfma, v_fma_f64},          {Op::dmin, v_min_f64},
    {Op::dmax, v_max_f64},    {Op::dldexp, v_ldexp_f64}, {Op::drcp, v_rcp_f64},          {Op::drsq, v_rsq_f64},
    {Op::f2d, v_cvt_f64_f32}, {Op::i2d, v_cvt_f64_i32},  {Op::u2d, v_cvt_f64_u32},       {Op::d2f, v_cvt_f32_f64},
    {Op::d2i, v_cvt_i32_f64}, {Op::d2u, v_cvt_u32_f64},  {Op::deq, v_cmp_eq_f64},        {Op::dne, v_cmp_neq_f64},
    {Op::dlt, v_cmp_lt_f64},  {Op::dge, v_cmp_ge_f64},   {Op::dfrexp, v_frexp_mant_f64}, {Op::dfixup, v_div_fixup_f64},
};

// Legal sources for one instruction, which may read one SGPR or pair over the constant bus and, in VOP3, no literal.
class WideSources {
public:
    explicit WideSources(Selection& s) : s_(s) {}

    void add_word(Source word) {
        const bool is_inline = word.ref.is_constant() && !word.ref.is_literal();
        if (!is_inline && !word.ref.is_vector())
            word.ref = std::exchange(is_bus_taken_, true) ? s_.in_vgpr(word.ref) : s_.in_sgpr(word.ref);
        sources_.push_back(word);
    }

    void add_double(Ref low, Source high) {
        high.ref = pair_of(low, high.ref);
        sources_.push_back(high);
    }

    void emit(Opcode opcode, Ref dst) const { add_sources(s_.emit(opcode, {{Slot::dst, dst}}), sources_); }

private:
    Ref pair_of(Ref low, Ref high) {
        // An inline constant has the same code as a float and as a double.
        if (low.is_constant() && high.is_constant())
            if (const auto code = inline_constant(uint64_t{high.bits} << 32 | low.bits, Type::f64))
                return Ref::constant(static_cast<uint32_t>(constant_bits(*code, Type::b32)), 2);
        const bool is_scalar = !low.is_vector() && !high.is_vector() && !std::exchange(is_bus_taken_, true);
        if (low.is_temp() && high == low.part(1) && (is_scalar ? low.first % 2 == 0 : low.is_vector()))
            return low.part(0, 2);
        if (is_scalar && low.is_constant() && high.is_constant())
            return s_.constant_in_sgprs(uint64_t{high.bits} << 32 | low.bits, 2);
        const Ref pair = is_scalar ? s_.function.make_temp(scalar_file, 2) : s_.make_vgpr(2);
        s_.copy(pair.part(0), low);
        s_.copy(pair.part(1), high);
        return pair;
    }

    Selection& s_;
    Sources sources_;
    bool is_bus_taken_ = false;
};

void bind_pair(Selection& s, const ir::Instruction& each, Ref pair) {
    for (const unsigned word : {0, 1})
        s.bind(each.results[word], pair.part(word));
}

// An estimate is one word of a pair whose other word has been cleared, so it is a double as it stands.
Ref low_word(const Selection& s, ir::Value low, ir::Value high) {
    const bool is_estimate = s.match(high, Op::drcp) != nullptr || s.match(high, Op::drsq) != nullptr;
    if (!is_estimate || s[low] != Ref::constant(0))
        return s[low];
    Ref cleared = s[high];
    --cleared.first;
    return cleared;
}

void select_double(Selection& s, const ir::Instruction& each) {
    WideSources sources(s);
    const std::string_view letters = info(each.op).operands;
    for (size_t i = 0; i < letters.size(); i += letters[i] == 'd' ? 2 : 1) {
        if (letters[i] == 'd')
            sources.add_double(low_word(s, each.operands[i], each.operands[i + 1]),
                               float_source(s, each.operands[i + 1]));
        else
            sources.add_word(letters[i] == 'f' ? float_source(s, each.operands[i]) : Source{s[each.operands[i]]});
    }
    const Opcode opcode = std::ranges::find(wide_choices, each.op, &std::pair<Op, Opcode>::first)->second;
    if (info(each.op).results[0] != 'd')
        return sources.emit(opcode, s.define(each.result()));
    const Ref pair = s.make_vgpr(2);
    sources.emit(opcode, pair);
    if (each.results.size() == 1) {
        s.copy(pair.part(0), Ref::constant(0));
        return s.bind(each.result(), pair.part(1));
    }
    bind_pair(s, each, pair);
    if (each.op == Op::dfrexp)
        sources.emit(v_frexp_exp_i32_f64, s.define(each.results[2]));
}

// The carry goes from the low words to the high ones in SCC or VCC.
void select_sum(Selection& s, const ir::Instruction& each) {
    const bool adds = each.op == Op::iadd64;
    const auto word = [&](size_t i) { return s[each.operands[i]]; };
    const Ref low = s.define(each.results[0]), high = s.define(each.results[1]);
    if (!low.is_vector()) {
        s.scalar(adds ? s_add_u32 : s_sub_u32, low, word(0), word(2));
        s.scalar(adds ? s_addc_u32 : s_subb_u32, high, word(1), word(3));
        return;
    }
    // VCC takes the constant bus.
    const auto off_bus = [&](Ref ref) { return ref.is_constant() && !ref.is_literal() ? ref : s.in_vgpr(ref); };
    const Ref left = off_bus(word(1)), right = off_bus(word(3));
    emit_vector(s, adds ? v_add_i32 : v_sub_i32, adds ? v_add_i32 : v_subrev_i32, low, {{word(0)}, {word(2)}});
    const Ref carry = s.last_emitted()[Slot::carry];
    s.emit(adds ? v_addc_u32 : v_subb_u32, {{Slot::dst, high},
                                            {Slot::carry, s.function.make_fixed(vcc, 2)},
                                            {Slot::src0, left},
                                            {Slot::src1, right},
                                            {Slot::src2, carry}});
}

}

void select_wide(Selection& s, const ir::Instruction& instruction) {
    if (instruction.op == Op::iadd64 || instruction.op == Op::isub64)
        select_sum(s, instruction);
    else
        select_double(s, instruction);
}

}
