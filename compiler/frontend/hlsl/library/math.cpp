// The formulas are those of Microsoft's HLSL reference.
#include "compiler/frontend/hlsl/library/math.hpp"

#include <limits>

namespace lanewise::compiler::hlsl {
namespace {

GLSLstd450 select_function(ScalarType type, GLSLstd450 floating, GLSLstd450 signed_integer,
                           GLSLstd450 unsigned_integer) {
    return is_float(type) ? floating : is_signed_integer(type) ? signed_integer : unsigned_integer;
}

Scalars scale_vector(const Scalars& vector, Scalar factor) {
    Scalars result;
    for (const Scalar& component : vector)
        result.push_back(component * factor);
    return result;
}

Scalars subtract_vectors(const Scalars& x, const Scalars& y) {
    Scalars result;
    for (size_t i = 0; i < x.size(); ++i)
        result.push_back(x[i] - y[i]);
    return result;
}

// The first result of each component, followed by the second result of each.
Scalars map_to_pairs(const Scalars& operands, std::pair<Scalar, Scalar> (*function)(Scalar)) {
    Scalars firsts, seconds;
    for (const Scalar& operand : operands) {
        const auto [first, second] = function(operand);
        firsts.push_back(first);
        seconds.push_back(second);
    }
    firsts.insert(firsts.end(), seconds.begin(), seconds.end());
    return firsts;
}

// Laplace expansion along the first row.
Scalar expand_determinant(const Scalars& matrix, size_t size) {
    if (size == 1)
        return matrix[0];
    std::optional<Scalar> sum;
    for (size_t column = 0; column < size; ++column) {
        Scalars minor;
        for (size_t i = size; i < matrix.size(); ++i)
            if (i % size != column)
                minor.push_back(matrix[i]);
        const Scalar term = matrix[column] * expand_determinant(minor, size - 1);
        sum = !sum ? term : column % 2 == 0 ? *sum + term : *sum - term;
    }
    return sum.value();
}

// SPIR-V's bit instructions take 32 bits.
Scalar zero_extend_to_word(Scalar x) {
    return convert_scalar(bitcast(x, get_unsigned_type(x.type())), ScalarType::u32);
}

// The result is signed if `x` is.
Scalar to_bit_index(Scalar index, Scalar x) {
    return bitcast(index, is_signed_integer(x.type()) ? ScalarType::i32 : ScalarType::u32);
}

// Adding 32 as a bit keeps the -1 that means "not found".
Scalar find_bit(GLSLstd450 function, Scalar x, bool prefers_high_word) {
    if (bytes_in(x.type()) != 8)
        return compute(function, {zero_extend_to_word(x)});
    const auto [low, high] = split_words(x);
    const Scalar in_low = compute(function, {low}), in_high = compute(function, {high}) | low.make_constant(32);
    return prefers_high_word ? select(0 < high, in_high, in_low) : select(0 < low, in_low, in_high);
}

// Extended according to the type of `word`.
Scalar extract_byte(Scalar word, uint32_t index) { return word << (24 - 8 * index) >> 24; }

}

Scalar emit_abs(Scalar x) {
    return is_float(x.type())            ? compute(GLSLstd450FAbs, {x})
           : is_signed_integer(x.type()) ? compute(GLSLstd450SAbs, {x})
                                         : x;
}

Scalar emit_min(Scalar x, Scalar y) {
    return compute(select_function(x.type(), GLSLstd450NMin, GLSLstd450SMin, GLSLstd450UMin), {x, y});
}

Scalar emit_max(Scalar x, Scalar y) {
    return compute(select_function(x.type(), GLSLstd450NMax, GLSLstd450SMax, GLSLstd450UMax), {x, y});
}

Scalar emit_saturate(Scalar x) { return compute(GLSLstd450NClamp, {x, x.make_constant(0), x.make_constant(1)}); }

Scalar emit_sign(Scalar x) {
    const Scalar is_positive = convert_scalar(0 < x, ScalarType::i32);
    return is_positive - convert_scalar(x < 0, ScalarType::i32);
}

// Direct3D ignores the sign of a zero y.
Scalar emit_atan2(Scalar y, Scalar x) {
    const Scalar angle = compute(GLSLstd450Atan2, {emit_abs(y), x}), negated = -angle;
    return select(y < 0, negated, angle);
}

// GLSL leaves the result outside the domain undefined, and HLSL makes it NaN.
Scalar emit_inverse_trigonometric(GLSLstd450 function, Scalar x) {
    const Scalar is_in_domain = x.make_constant(1) >= emit_abs(x);
    return select(is_in_domain, compute(function, {x}), x.make_constant(std::numeric_limits<double>::quiet_NaN()));
}

Scalar emit_count_bits(Scalar x) {
    if (bytes_in(x.type()) != 8)
        return compute({spv::OpBitCount}, ScalarType::u32, {zero_extend_to_word(x)});
    const auto [low, high] = split_words(x);
    const Scalar low_count = emit_count_bits(low);
    return low_count + emit_count_bits(high);
}

// In a negative number it is the highest bit that is clear.
Scalar emit_first_bit_high(Scalar x) {
    if (is_signed_integer(x.type()))
        x = apply_operator("^", x, x >> (8 * bytes_in(x.type()) - 1));
    return to_bit_index(find_bit(GLSLstd450FindUMsb, x, true), x);
}

Scalar emit_first_bit_low(Scalar x) { return to_bit_index(find_bit(GLSLstd450FindILsb, x, false), x); }

Scalar emit_reverse_bits(Scalar x) {
    if (bytes_in(x.type()) == 8) {
        const auto [low, high] = split_words(x);
        const Scalar new_low = emit_reverse_bits(high);
        return join_words(new_low, emit_reverse_bits(low), x.type());
    }
    const Scalar reversed = compute({spv::OpBitReverse}, ScalarType::u32, {zero_extend_to_word(x)});
    return convert_scalar(bytes_in(x.type()) == 2 ? reversed >> 16 : reversed, x.type());
}

Scalar emit_reduction(std::string_view spelling, std::span<const Scalar> x) {
    Scalar result = x[0];
    for (const Scalar& component : x.subspan(1))
        result = apply_operator(spelling, result, component);
    return result;
}

Scalar emit_dot(std::span<const Scalar> x, std::span<const Scalar> y) {
    Scalar sum = x[0] * y[0];
    for (size_t i = 1; i < std::min(x.size(), y.size()); ++i)
        sum = sum + x[i] * y[i];
    return sum;
}

Scalar emit_length(std::span<const Scalar> x) {
    return x.size() == 1 ? emit_abs(x[0]) : compute(GLSLstd450Sqrt, {emit_dot(x, x)});
}

Scalars lower_color_to_bytes(const IntrinsicCall& call) {
    Scalars bytes;
    for (const size_t index : {2, 1, 0, 3})
        bytes.push_back(convert_scalar(call[0][index] * 255.001953, ScalarType::i32));
    return bytes;
}

Scalars lower_cross(const IntrinsicCall& call) {
    Scalars result;
    for (size_t i = 0; i < 3; ++i) {
        const Scalar positive = call[0][(i + 1) % 3] * call[1][(i + 2) % 3];
        result.push_back(positive - call[0][(i + 2) % 3] * call[1][(i + 1) % 3]);
    }
    return result;
}

Scalars lower_determinant(const IntrinsicCall& call) {
    const Type& type = call.arguments[0].type;
    if (type.is_vector() || type.rows != type.columns)
        fail(call.emitter.location(), "'determinant' takes a square matrix, not '{}'", to_string(type));
    return {expand_determinant(call[0], type.rows)};
}

Scalars lower_distance(const IntrinsicCall& call) { return {emit_length(subtract_vectors(call[0], call[1]))}; }

Scalars lower_faceforward(const IntrinsicCall& call) {
    const Scalar faces_forward = emit_dot(call[1], call[2]) < 0;
    Scalars result;
    for (const Scalar& component : call[0])
        result.push_back(select(faces_forward, component, -component));
    return result;
}

// Direct3D's compilers return the magnitude of the mantissa.
Scalars lower_frexp(const IntrinsicCall& call) {
    return map_to_pairs(call[0], [](Scalar x) {
        constexpr uint32_t mantissa_bits = 23, bits_of_one_half = 0x3f00'0000;
        const Scalar wide = convert_scalar(x, ScalarType::f32), bits = bitcast(wide, ScalarType::i32);
        const Scalar is_nonzero = convert_scalar(wide, ScalarType::boolean), zero = x.make_constant(0);
        const Scalar exponent = ((bits >> mantissa_bits) & 0xffU) + -126.0;
        const Scalar mantissa =
            bitcast((bits & ((1U << mantissa_bits) - 1)) | bits.make_constant(bits_of_one_half), ScalarType::f32);
        return std::pair{select(is_nonzero, convert_scalar(mantissa, x.type()), zero),
                         select(is_nonzero, convert_scalar(exponent, x.type()), zero)};
    });
}

Scalars lower_lit(const IntrinsicCall& call) {
    const Scalar n_dot_l = call[0][0], n_dot_h = call[1][0], zero = n_dot_l.make_constant(0),
                 one = n_dot_l.make_constant(1);
    const Scalar is_unlit = n_dot_l < 0, is_unreflected = n_dot_h < 0;
    const Scalar specular = compute(GLSLstd450Pow, {n_dot_h, call[2][0]});
    return {one, select(is_unlit, zero, n_dot_l), select(is_unlit || is_unreflected, zero, specular), one};
}

Scalars lower_modf(const IntrinsicCall& call) {
    return map_to_pairs(call[0], [](Scalar x) {
        const Scalar whole = compute(GLSLstd450Trunc, {x});
        return std::pair{x - whole, whole};
    });
}

// Result i compares the reference with the four source bytes from byte i on. A reference byte of 0 is masked out.
Scalars lower_msad4(const IntrinsicCall& call) {
    Scalars sums = call[2];
    for (uint32_t byte = 0; byte < 4; ++byte) {
        const Scalar reference = extract_byte(call[0][0], byte);
        for (uint32_t i = 0; i < 4; ++i) {
            const Scalar source = extract_byte(call[1][(i + byte) / 4], (i + byte) % 4);
            const Scalar distance = bitcast(emit_abs(bitcast(reference - source, ScalarType::i32)), ScalarType::u32);
            const Scalar sum = sums[i] + distance;
            sums[i] = select(0 < reference, sum, sums[i]);
        }
    }
    return sums;
}

// If the inner dimensions differ, the larger operand is truncated.
Scalars lower_mul(const IntrinsicCall& call) {
    const Type &left = call.arguments[0].type, &right = call.arguments[1].type;
    if (left.is_scalar() || right.is_scalar())
        return left.is_scalar() ? scale_vector(call[1], call[0][0]) : scale_vector(call[0], call[1][0]);
    const size_t column_count = right.is_matrix() ? right.columns : 1;
    Scalars product;
    for (size_t row = 0; row < left.rows; ++row) {
        for (size_t column = 0; column < column_count; ++column) {
            Scalars right_column;
            for (size_t i = column; i < call[1].size(); i += column_count)
                right_column.push_back(call[1][i]);
            product.push_back(emit_dot(std::span(call[0]).subspan(row * left.columns, left.columns), right_column));
        }
    }
    return product;
}

Scalars lower_normalize(const IntrinsicCall& call) {
    return scale_vector(call[0], compute(GLSLstd450InverseSqrt, {emit_dot(call[0], call[0])}));
}

Scalars lower_packed_dot(const IntrinsicCall& call, ScalarType type) {
    Scalars left, right;
    for (uint32_t byte = 0; byte < 4; ++byte) {
        left.push_back(extract_byte(bitcast(call[0][0], type), byte));
        right.push_back(extract_byte(bitcast(call[1][0], type), byte));
    }
    return {emit_dot(left, right) + call[2][0]};
}

Scalars lower_reflect(const IntrinsicCall& call) {
    return subtract_vectors(call[0], scale_vector(call[1], emit_dot(call[0], call[1]) * 2));
}

Scalars lower_refract(const IntrinsicCall& call) {
    const Scalar ratio = call[2][0], cosine = emit_dot(call[0], call[1]), one = ratio.make_constant(1);
    const Scalar sine_squared = one - cosine * cosine;
    const Scalar discriminant = one - ratio * ratio * sine_squared;
    const Scalar root = compute(GLSLstd450Sqrt, {discriminant});
    const Scalars along_normal = scale_vector(call[1], ratio * cosine + root);
    const Scalar is_reflected = discriminant < 0;
    Scalars result = subtract_vectors(scale_vector(call[0], ratio), along_normal);
    for (Scalar& component : result)
        component = select(is_reflected, ratio.make_constant(0), component);
    return result;
}

Scalars lower_sincos(const IntrinsicCall& call) {
    return map_to_pairs(call[0],
                        [](Scalar x) { return std::pair{compute(GLSLstd450Sin, {x}), compute(GLSLstd450Cos, {x})}; });
}

Scalars lower_split_double(const IntrinsicCall& call) { return map_to_pairs(call[0], split_words); }

Scalars lower_transpose(const IntrinsicCall& call) {
    const Type& type = call.arguments[0].type;
    if (type.is_vector())
        fail(call.emitter.location(), "'transpose' takes a matrix, not '{}'", to_string(type));
    Scalars result;
    for (size_t i = 0; i < call[0].size(); ++i)
        result.push_back(call[0][i % type.rows * type.columns + i / type.rows]);
    return result;
}

}
