// The integer dot products of SPIR-V 1.6. They are summed in 64 bits if they saturate.
#include "compiler/frontend/instructions/componentwise.hpp"

namespace lanewise::compiler::spirv {
namespace {

// A scalar holds four bytes.
Numbers factors_of(Translation& t, Id operand, bool is_signed) {
    if (t.type_of(operand).kind == Field::Kind::vector)
        return numbers_of(t, operand, is_signed ? Reading::signed_integers : Reading::unsigned_integers);
    Numbers bytes;
    for (uint32_t bit = 0; bit < 32; bit += 8)
        bytes.emplace_back(
            t.build(is_signed ? Op::iextract : Op::uextract, t.scalar(operand), t.build.word(bit), t.build.word(8)));
    return bytes;
}

Number extended(Calculator b, Number x, bool is_signed) {
    return is_signed || x.is_wide() ? b.sign_extended(x) : Number(x.low, b.word(0));
}

// A signed sum has overflowed if its sign differs from those of both operands.
Number add_wide_saturating(Calculator b, Number x, Number y, bool is_signed) {
    const Number sum = b(Op::iadd, x, y);
    if (!is_signed)
        return b(Op::select, b(Op::ult, sum, x), b.pair(UINT64_MAX), sum);
    const Number differs_from_x = b(Op::ixor, sum.top(), x.top());
    const Number overflows = b(Op::ilt, b(Op::iand, differs_from_x, b(Op::ixor, sum.top(), y.top())), b.word(0));
    const Number limit = b(Op::ixor, b.pair(INT64_MAX), b(Op::ishr, x.top(), b.word(31)));
    return b(Op::select, overflows, limit, sum);
}

Number saturating_sum(Calculator b, Number x, Number y, uint32_t bits, bool is_signed) {
    if (bits == 64)
        return add_wide_saturating(b, x, y, is_signed);
    const uint64_t most = (uint64_t{1} << (is_signed ? bits - 1 : bits)) - 1;
    const Number sum = b(Op::iadd, extended(b, x, is_signed), extended(b, y, is_signed));
    return b(Op::imax, b(Op::imin, sum, b.pair(most)), b.pair(~most));
}

}

// The opcodes go signed, unsigned and mixed, and then the same with an accumulator.
bool translate_integer_dot(Translation& t, const Instruction& in) {
    if (in.op < spv::OpSDot || in.op > spv::OpSUDotAccSat)
        return false;
    const Calculator b = t.build;
    const uint32_t kind = (in.op - spv::OpSDot) % 3, bits = 8 * bytes_in(t.type(in.type).scalar);
    const bool is_signed = kind != 1;
    const Numbers left = factors_of(t, in[0], is_signed), right = factors_of(t, in[1], kind == 0);
    Number sum = b.word(0);
    for (size_t i = 0; i < left.size(); ++i) {
        const Number x = bits == 64 ? extended(b, left[i], is_signed) : left[i];
        sum = b(Op::iadd, sum, b(Op::imul, x, bits == 64 ? extended(b, right.at(i), kind == 0) : right.at(i)));
    }
    if (in.op >= spv::OpSDotAccSat)
        sum = saturating_sum(
            b, sum, numbers_of(t, in[2], is_signed ? Reading::signed_integers : Reading::unsigned_integers).at(0), bits,
            is_signed);
    define_numbers(t, in, {&sum, 1});
    return true;
}

}
