// The extended instruction sets, above all GLSL.std.450, which holds most of GLSL's built-in functions.
#include "compiler/frontend/instructions/componentwise.hpp"
#include "compiler/frontend/instructions/memory.hpp"
#include "compiler/frontend/math/elementary.hpp"
#include "compiler/frontend/math/linear_algebra.hpp"
#include "compiler/frontend/math/packing.hpp"

#include <spirv/unified1/AMD_shader_trinary_minmax.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <numbers>

namespace lanewise::compiler::spirv {
namespace {

Real sign(Real x) {
    const Real unless_negative = select(0 < x, x.constant(1), x);
    return select(x < 0, x.constant(-1), unless_negative);
}

// This form gives exactly x and y at the two ends.
Real mix(Real x, Real y, Real share) {
    const Real from_x = x * (1 - share);
    return from_x + y * share;
}

Real smooth_step(Real low, Real high, Real x) {
    const Real above = x - low;
    const Real part = clamp(above / (high - low), 0, 1);
    const Real square = part * part;
    return square * (3 - part * 2);
}

Number highest_bit(Calculator b, Number x) {
    const Number position = b(Op::isub, b.word(x.is_wide() ? 63 : 31), b(Op::leading_zeros, x));
    return b(Op::select, b(Op::ieq, x, b.word(0)), b.word(~0U), position);
}

Value saturate_to_word(Calculator b, Number x) {
    return x.is_wide() ? b(Op::imin, b(Op::imax, x, b.word(1U << 31)), b.word(INT32_MAX)).low : x.low;
}

// One component of a function that treats all alike.
std::optional<Number> scalar_function(Calculator b, GLSLstd450 function, const Numbers& operands) {
    const Reals x = as_reals(b.build, operands);
    const auto same = [&](Op op) { return b.compute(op, operands); };
    const auto between = [&](Op min, Op max) { return x[0].apply(max, x[1]).apply(min, x[2]); };
    switch (function) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return same(Op::fround_even);
    case GLSLstd450Trunc: return same(Op::ftrunc);
    case GLSLstd450Floor: return same(Op::ffloor);
    case GLSLstd450Ceil: return same(Op::fceil);
    case GLSLstd450Fract: return x[0] - floor(x[0]);
    case GLSLstd450FAbs: return same(Op::fabs);
    case GLSLstd450FSign: return sign(x[0]);
    case GLSLstd450FMin:
    case GLSLstd450NMin: return same(Op::fmin);
    case GLSLstd450FMax:
    case GLSLstd450NMax: return same(Op::fmax);
    case GLSLstd450FClamp:
    case GLSLstd450NClamp: return between(Op::fmin, Op::fmax);
    case GLSLstd450FMix: return mix(x[0], x[1], x[2]);
    case GLSLstd450Step: return select(x[1] < x[0], x[0].constant(0), x[0].constant(1));
    case GLSLstd450SmoothStep: return smooth_step(x[0], x[1], x[2]);
    case GLSLstd450Fma: return same(Op::ffma);
    case GLSLstd450Ldexp: return ldexp(x[0], saturate_to_word(b, operands[1]));

    case GLSLstd450Radians: return x[0] * static_cast<float>(std::numbers::pi / 180);
    case GLSLstd450Degrees: return x[0] * static_cast<float>(180 / std::numbers::pi);
    case GLSLstd450Sin: return sin(x[0]);
    case GLSLstd450Cos: return cos(x[0]);
    case GLSLstd450Tan: return tan(x[0]);
    case GLSLstd450Asin: return asin(x[0]);
    case GLSLstd450Acos: return acos(x[0]);
    case GLSLstd450Atan: return atan(x[0]);
    case GLSLstd450Atan2: return atan2(x[0], x[1]);
    case GLSLstd450Sinh: return sinh(x[0]);
    case GLSLstd450Cosh: return cosh(x[0]);
    case GLSLstd450Tanh: return tanh(x[0]);
    case GLSLstd450Asinh: return asinh(x[0]);
    case GLSLstd450Acosh: return acosh(x[0]);
    case GLSLstd450Atanh: return atanh(x[0]);
    case GLSLstd450Pow: return pow(x[0], x[1]);
    case GLSLstd450Exp: return exp(x[0]);
    case GLSLstd450Log: return log(x[0]);
    case GLSLstd450Exp2: return same(Op::fexp2);
    case GLSLstd450Log2: return same(Op::flog2);
    case GLSLstd450Sqrt: return same(Op::fsqrt);
    case GLSLstd450InverseSqrt: return same(Op::frsq);

    case GLSLstd450SAbs: return b(Op::imax, operands[0], b(Op::isub, b.word(0), operands[0]));
    case GLSLstd450SSign: return b(Op::imin, b(Op::imax, operands[0], b.word(~0U)), b.word(1));
    case GLSLstd450SMin: return same(Op::imin);
    case GLSLstd450SMax: return same(Op::imax);
    case GLSLstd450UMin: return same(Op::umin);
    case GLSLstd450UMax: return same(Op::umax);
    case GLSLstd450SClamp: return between(Op::imin, Op::imax);
    case GLSLstd450UClamp: return between(Op::umin, Op::umax);
    case GLSLstd450FindILsb: return same(Op::trailing_zeros);
    case GLSLstd450FindUMsb: return highest_bit(b, operands[0]);
    case GLSLstd450FindSMsb:
        return highest_bit(b, b(Op::ixor, operands[0], b(Op::ishr, operands[0].top(), b.word(31))));
    default: return std::nullopt;
    }
}

// A function of whole vectors or matrices.
std::optional<Reals> vector_function(Translation& t, GLSLstd450 function, std::span<const Id> operands) {
    const auto x = [&](size_t i) { return as_reals(t.build, numbers_of(t, operands[i])); };
    switch (function) {
    case GLSLstd450Length: return Reals{length(x(0))};
    case GLSLstd450Distance: return Reals{distance(x(0), x(1))};
    case GLSLstd450Cross: return cross(x(0), x(1));
    case GLSLstd450Normalize: return normalise(x(0));
    case GLSLstd450FaceForward: return face_forward(x(0), x(1), x(2));
    case GLSLstd450Reflect: return reflect(x(0), x(1));
    case GLSLstd450Refract: return refract(x(0), x(1), x(2)[0]);
    case GLSLstd450Determinant: return Reals{determinant(x(0))};
    case GLSLstd450MatrixInverse: return inverse(x(0));

    case GLSLstd450PackUnorm4x8:
    case GLSLstd450PackUnorm2x16: return pack(x(0), FieldFormat::unorm);
    case GLSLstd450PackSnorm4x8:
    case GLSLstd450PackSnorm2x16: return pack(x(0), FieldFormat::snorm);
    case GLSLstd450PackHalf2x16: return pack(x(0), FieldFormat::half);
    case GLSLstd450UnpackUnorm4x8: return unpack(x(0)[0], FieldFormat::unorm, 8);
    case GLSLstd450UnpackUnorm2x16: return unpack(x(0)[0], FieldFormat::unorm, 16);
    case GLSLstd450UnpackSnorm4x8: return unpack(x(0)[0], FieldFormat::snorm, 8);
    case GLSLstd450UnpackSnorm2x16: return unpack(x(0)[0], FieldFormat::snorm, 16);
    case GLSLstd450UnpackHalf2x16: return unpack(x(0)[0], FieldFormat::half, 16);
    default: return std::nullopt;
    }
}

// The fraction has the sign of x even when it is zero, and an infinity has none.
std::pair<Number, Number> modf(Real x) {
    const Real whole = trunc(x);
    const Real fraction = x - whole;
    return {copy_sign(select(equal(x, whole), x.constant(0), fraction), x), whole};
}

// Both halves of modf or frexp. The second goes through a pointer if there is one.
Numbers split(Translation& t, bool is_modf, std::span<const Id> operands) {
    Numbers both = componentwise_pairs(t, operands.first(1), [&](const Numbers& x) {
        return is_modf ? modf(Real(t.build, x[0])) : frexp(Real(t.build, x[0]));
    });
    if (operands.size() > 1) {
        const auto middle = both.begin() + std::ssize(both) / 2;
        const Pointer second = t.pointer(operands[1]);
        store(t, second, words_of(t, *second.type, {middle, both.end()}));
        both.erase(middle, both.end());
    }
    return both;
}

Reading extended_reading_of(GLSLstd450 function) {
    const bool is_signed = function == GLSLstd450SAbs || function == GLSLstd450SSign || function == GLSLstd450SMin ||
                           function == GLSLstd450SMax || function == GLSLstd450SClamp ||
                           function == GLSLstd450FindSMsb || function == GLSLstd450Ldexp;
    return is_signed ? Reading::signed_integers : Reading::unsigned_integers;
}

Numbers call(Translation& t, GLSLstd450 function, std::span<const Id> operands) {
    if (function == GLSLstd450Modf || function == GLSLstd450ModfStruct)
        return split(t, true, operands);
    if (function == GLSLstd450Frexp || function == GLSLstd450FrexpStruct)
        return split(t, false, operands);
    if (const auto reals = vector_function(t, function, operands))
        return {reals->begin(), reals->end()};
    return componentwise(t, operands, extended_reading_of(function), [&](const Numbers& x) {
        const auto value = scalar_function(t.build, function, x);
        if (!value)
            t.refuse("instruction {} of GLSL.std.450 is not supported", static_cast<unsigned>(function));
        return *value;
    });
}

// AMD's min3, max3 and mid3, each for floats, unsigned and signed integers, numbered from 1 in that order.
Number three_way(Calculator b, uint32_t function, const Numbers& x) {
    const Op min = std::array{Op::fmin, Op::umin, Op::imin}[(function - 1) % 3];
    const Op max = std::array{Op::fmax, Op::umax, Op::imax}[(function - 1) % 3];
    if (function < AMD_shader_trinary_minmaxFMid3AMD) {
        const Op op = function < AMD_shader_trinary_minmaxFMax3AMD ? min : max;
        return b(op, b(op, x[0], x[1]), x[2]);
    }
    const Number low = b(min, x[0], x[1]);
    return b(max, low, b(min, b(max, x[0], x[1]), x[2]));
}

}

bool translate_extended(Translation& t, const Instruction& in) {
    if (in.op != spv::OpExtInst)
        return false;
    const std::string& set = t.module.instruction_sets.at(in[0]);
    const std::span<const Id> operands = in.operands.subspan(2);
    if (set == "GLSL.std.450" && (in[1] == GLSLstd450PackDouble2x32 || in[1] == GLSLstd450UnpackDouble2x32))
        t.define(in, t.value(operands[0]));
    else if (set == "GLSL.std.450")
        define_numbers(t, in, call(t, static_cast<GLSLstd450>(in[1]), operands));
    else if (set == "SPV_AMD_shader_trinary_minmax")
        define_numbers(t, in,
                       componentwise(t, operands,
                                     in[1] % 3 == 0 ? Reading::signed_integers : Reading::unsigned_integers,
                                     [&](const Numbers& x) { return three_way(t.build, in[1], x); }));
    else
        t.refuse("the instruction set {} is not supported", set);
    return true;
}

}
