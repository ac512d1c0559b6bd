// Operations on 64-bit numbers. One on doubles takes two or four slots of a group: the last slot reads the low words of
// its operands and the others the high words. Even slots give the result's low word and odd ones its high word.
#include "compiler/r600/select/selection.hpp"

#include <algorithm>

namespace lanewise::r600::codegen {
namespace {

using enum AluOp;
using ir::Op;

struct Double {
    Operand low, high;
};

Double constant(double number) {
    const auto [low, high] = std::bit_cast<std::array<uint32_t, 2>>(number);
    return {Operand::constant(low), Operand::constant(high)};
}

Double negated(Double x) {
    x.high.negate = !x.high.negate;
    return x;
}

class DoubleSelector {
public:
    explicit DoubleSelector(Selection& s) : s_(s) {}

    // Returns the first cell of the result, which has `words` of them.
    Operand compute(AluOp op, std::vector<Double> sources, unsigned words = 2) {
        Node node{.op = op};
        for (size_t i = 0; i < sources.size(); ++i) {
            // Two such operands take all of a group's literals or constant ports.
            const Double source = placed(sources[i], i < 2, info(op).form == AluForm::op2);
            node.src.at(i) = source.high;
            node.low_words.at(i) = source.low;
        }
        const unsigned first = op == frexp_64 ? 1 : next_half();
        // An instruction with three sources cannot leave its channel unwritten.
        if (info(op).form == AluForm::op3) {
            node.dst = s_.function.make_tuple(channels);
            return s_.emit(node).dst.part(first);
        }
        node.dst = s_.function.make_tuple(first + words).part(first);
        node.dst.width = static_cast<uint8_t>(words);
        return s_.emit(node).dst;
    }

    Double operator()(AluOp op, std::vector<Double> sources) {
        const Operand pair = compute(op, std::move(sources));
        return {pair.part(0), pair.part(1)};
    }

    // There are no conversions between doubles and integers. But from 2^52 on, a double's low word counts in ones.
    Double from_integer(Operand word, bool is_signed) {
        const Operand biased = is_signed ? s_.compute(xor_int, {word, Operand::constant(0x8000'0000)}) : word;
        return (*this)(add_64, {{biased, constant(0x1p52).high}, constant(-0x1p52 - (is_signed ? 0x1p31 : 0))});
    }

    Operand to_unsigned(Double x) {
        const Double bounded = (*this)(min_64, {(*this)(max_64, {x, constant(0)}), constant(UINT32_MAX)});
        const Double whole = (*this)(add_64, {bounded, negated((*this)(fract_64, {bounded}))});
        return (*this)(add_64, {whole, constant(0x1p52)}).low;
    }

    Operand to_signed(Double x, Operand high_word) {
        x.high.negate = false;
        x.high.absolute = true;
        const Operand size = to_unsigned(x), sign = s_.compute(ashr_int, {high_word, Operand::constant(31)});
        const Operand bounded = s_.compute(min_uint, {size, s_.compute(sub_int, {Operand::constant(INT32_MAX), sign})});
        return s_.compute(sub_int, {s_.compute(xor_int, {bounded, sign}), sign});
    }

    // Gives the high word, which Cayman puts in slot y.
    Operand estimate(AluOp op, Double x) {
        const Operand high =
            s_.function.traits().has_trans_slot() ? s_.function.make_temp() : s_.function.make_tuple(2).part(1);
        return s_.alu(op, high, {x.high, x.low}).dst;
    }

    // Newton's steps make a NaN of a zero or an infinity, for which a product with the estimate is already right.
    Double fix_up(Double quotient, Double divisor, Double dividend, Operand sign) {
        const Double rough = (*this)(mul_64, {dividend, {Operand::constant(0), estimate(recip_64, divisor)}});
        const Operand is_nan = compute(setne_64, {quotient, quotient}, 1);
        const Operand high = s_.compute(bfi_int, {Operand::constant(0x7fff'ffff), quotient.high, sign});
        return {s_.compute(cnde_int, {is_nan, quotient.low, rough.low}),
                s_.compute(cnde_int, {is_nan, high, rough.high})};
    }

private:
    // Results go to xy and zw in turn, so that all four channels fill up alike.
    unsigned next_half() { return (s_.uses_upper_half = !s_.uses_upper_half) ? 2 : 0; }

    // A channel can be read three times in a group. So low words have to be in even channels, and high words in odd.
    Double placed(Double x, bool may_be_constant, bool takes_abs) {
        const bool is_one_uniform = x.low.kind == Operand::Kind::uniform && x.high.kind == Operand::Kind::uniform &&
                                    x.low.bank == x.high.bank && x.low.number / 2 == x.high.number / 2;
        std::optional<Operand> pair;
        for (unsigned parity = 0; Operand* word : {&x.low, &x.high}) {
            const backend::TempShape* shape = word->is_temp() ? &s_.function.temps[index(word->cell.temp)] : nullptr;
            const bool is_in_place =
                shape != nullptr ? shape->alignment == channels && shape->phase == 0 && word->cell.part % 2 == parity
                                 : may_be_constant && (word->is_constant() || is_one_uniform);
            if (!is_in_place || (word->absolute && !takes_abs)) {
                if (!pair) {
                    const unsigned first = next_half();
                    pair = s_.function.make_tuple(first + 2).part(first);
                }
                *word = s_.copy(pair->part(parity), *word).dst;
            }
            ++parity;
        }
        return x;
    }

    Selection& s_;
};

void select_sum(Selection& s, const ir::Instruction& each) {
    const AluOp op = each.op == Op::iadd64 ? add_int : sub_int;
    const auto word = [&](size_t i) { return s[each.operands[i]]; };
    const Operand carry = s.compute(op == add_int ? addc_uint : subb_uint, {word(0), word(2)});
    const Operand high = s.compute(op, {word(1), word(3)});
    s.alu(op, s.define(each.results[0]), {word(0), word(2)});
    s.alu(op, s.define(each.results[1]), {high, carry});
}

std::vector<Operand> select_double(Selection& s, const ir::Instruction& each) {
    DoubleSelector compute(s);
    const auto word = [&](size_t i) { return s[each.operands[i]]; };
    const auto x = [&](size_t i) { return Double{word(2 * i), s[s.float_operand(each.operands[2 * i + 1])]}; };
    const auto words = [](Double result) { return std::vector{result.low, result.high}; };
    const Operand zero = Operand::constant(0);
    switch (each.op) {
    case Op::dadd: return words(compute(add_64, {x(0), x(1)}));
    case Op::dmul: return words(compute(mul_64, {x(0), x(1)}));
    case Op::dfma: return words(compute(fma_64, {x(0), x(1), x(2)}));
    case Op::dmin: return words(compute(min_64, {x(0), x(1)}));
    case Op::dmax: return words(compute(max_64, {x(0), x(1)}));
    case Op::dldexp: return words(compute(ldexp_64, {x(0), {zero, word(2)}}));
    case Op::dfrexp: {
        const Operand exponent = compute.compute(frexp_64, {x(0)}, 3);
        return {exponent.part(1), exponent.part(2), exponent.part(0)};
    }
    case Op::drcp: return {compute.estimate(recip_64, x(0))};
    case Op::drsq: return {compute.estimate(recipsqrt_64, x(0))};
    case Op::dfixup:
        return words(compute.fix_up({word(0), word(1)}, x(1), x(2), s.compute(xor_int, {word(3), word(5)})));
    case Op::f2d: return words(compute(flt32_to_flt64, {{zero, s[s.float_operand(each.operands[0])]}}));
    case Op::i2d:
    case Op::u2d: return words(compute.from_integer(word(0), each.op == Op::i2d));
    case Op::d2f: return {compute.compute(flt64_to_flt32, {x(0)}, 1)};
    case Op::d2i: return {compute.to_signed(x(0), word(1))};
    case Op::d2u: return {compute.to_unsigned(x(0))};
    case Op::dlt: return {compute.compute(setgt_64, {x(1), x(0)}, 1)};
    case Op::dge: return {compute.compute(setge_64, {x(0), x(1)}, 1)};
    default: return {compute.compute(each.op == Op::deq ? sete_64 : setne_64, {x(0), x(1)}, 1)};
    }
}

}

void select_wide(Selection& s, const ir::Instruction& instruction) {
    if (instruction.op == Op::iadd64 || instruction.op == Op::isub64)
        return select_sum(s, instruction);
    for (size_t i = 0; const Operand word : select_double(s, instruction))
        s.bind(instruction.results[i++], word);
}

}
