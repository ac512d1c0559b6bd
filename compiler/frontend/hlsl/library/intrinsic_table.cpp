// Every intrinsic function: its signature, its lowering and its help. docs/hlsl.md lists them from here.
#include "compiler/frontend/hlsl/library/invocations.hpp"
#include "compiler/frontend/hlsl/library/math.hpp"

#include <numbers>

namespace lanewise::compiler::hlsl {
namespace {

using Args = std::span<const Scalar>;
using Call = const IntrinsicCall&;

template <GLSLstd450 function>
Scalar lower_extended(Args x) {
    return x.size() == 1   ? compute(function, {x[0]})
           : x.size() == 2 ? compute(function, {x[0], x[1]})
                           : compute(function, {x[0], x[1], x[2]});
}

template <ScalarType type>
Scalar lower_bitcast(Args x) {
    return bitcast(x[0], type);
}

template <spv::Op op>
Scalars lower_derivative_as(Call call) {
    return lower_derivative(call, op);
}

template <spv::Op signed_op, spv::Op unsigned_op = signed_op, spv::Op float_op = spv::OpNop>
Scalars lower_atomic_as(Call call) {
    return lower_atomic(call, {float_op, signed_op, unsigned_op});
}

template <uint32_t memory_semantics, bool synchronizes_group>
Scalars lower_barrier_as(Call call) {
    return lower_barrier(call, memory_semantics, synchronizes_group);
}

template <spv::GroupOperation operation, spv::Op float_op, spv::Op signed_op, spv::Op unsigned_op = signed_op>
Scalar lower_wave_reduction(Args x) {
    return emit_wave_reduction({float_op, signed_op, unsigned_op}, operation, x[0]);
}

template <spv::Op op>
Scalar lower_wave_vote(Args x) {
    return emit_wave_operation(x[0].builder(), op, ScalarType::boolean, {x[0].get_id()});
}

template <uint32_t direction>
Scalar lower_quad_swap(Args x) {
    return emit_lane_read(spv::OpGroupNonUniformQuadSwap, x[0], make_uint(x[0].builder(), direction));
}

Scalar lower_identity(Args x) { return x[0]; }

Scalar lower_is_finite(Args x) { return emit_abs(x[0]) < std::numeric_limits<double>::infinity(); }

Scalar lower_half_to_float(Args x) {
    return convert_scalar(bitcast(convert_scalar(x[0], ScalarType::u16), ScalarType::f16), ScalarType::f32);
}

Scalar lower_float_to_half(Args x) {
    return convert_scalar(bitcast(convert_scalar(x[0], ScalarType::f16), ScalarType::u16), ScalarType::u32);
}

Scalars lower_dot2add(Call call) {
    Scalars x, y;
    for (size_t i = 0; i < 2; ++i) {
        x.push_back(convert_scalar(call[0][i], ScalarType::f32));
        y.push_back(convert_scalar(call[1][i], ScalarType::f32));
    }
    return {emit_dot(x, y) + call[2][0]};
}

constexpr uint32_t group_memory = spv::MemorySemanticsWorkgroupMemoryMask;
constexpr uint32_t device_memory =
    uint32_t{spv::MemorySemanticsUniformMemoryMask} | spv::MemorySemanticsImageMemoryMask;
constexpr spv::GroupOperation reduce = spv::GroupOperationReduce, exclusive_scan = spv::GroupOperationExclusiveScan;

// clang-format off
constexpr Intrinsic intrinsic_table[] = {
    // Componentwise arithmetic.
    {"abs", "T(T)", Domain::numbers, [](Args x) { return emit_abs(x[0]); }, "The absolute value."},
    {"ceil", "T(T)", Domain::floats_doubles, lower_extended<GLSLstd450Ceil>, "Rounds up."},
    {"clamp", "T(T, T, T)", Domain::numbers, [](Args x) { return emit_min(emit_max(x[0], x[1]), x[2]); }, "min(max(x, low), high)."},
    {"floor", "T(T)", Domain::floats_doubles, lower_extended<GLSLstd450Floor>, "Rounds down."},
    {"fma", "T(T, T, T)", Domain::floats_doubles, lower_extended<GLSLstd450Fma>, "a * b + c, rounded once."},
    {"fmod", "T(T, T)", Domain::floats_doubles, [](Args x) { return x[0] % x[1]; }, "The remainder of x / y, with the sign of x."},
    {"frac", "T(T)", Domain::floats_doubles, lower_extended<GLSLstd450Fract>, "x - floor(x)."},
    {"frexp", "T(T, out T)", Domain::floats, lower_frexp, "The magnitude of the mantissa, from 0.5 to 1, and the exponent."},
    {"ldexp", "T(T, T)", Domain::floats, [](Args x) { return x[0] * compute(GLSLstd450Exp2, {x[1]}); }, "x * exp2(exponent)."},
    {"lerp", "T(T, T, T)", Domain::floats_doubles, [](Args x) { return x[0] + x[2] * (x[1] - x[0]); }, "x + s * (y - x)."},
    {"mad", "T(T, T, T)", Domain::numbers, [](Args x) { return x[0] * x[1] + x[2]; }, "a * b + c."},
    {"max", "T(T, T)", Domain::numbers, [](Args x) { return emit_max(x[0], x[1]); }, "The greater operand, ignoring a NaN."},
    {"min", "T(T, T)", Domain::numbers, [](Args x) { return emit_min(x[0], x[1]); }, "The lesser operand, ignoring a NaN."},
    {"modf", "T(T, out T)", Domain::floats_doubles, lower_modf, "The fractional and the integer part, both with the sign of x."},
    {"rcp", "T(T)", Domain::floats_doubles, [](Args x) { return x[0].make_constant(1) / x[0]; }, "1 / x."},
    {"round", "T(T)", Domain::floats_doubles, lower_extended<GLSLstd450RoundEven>, "Rounds to the nearest integer, and ties to even."},
    {"saturate", "T(T)", Domain::floats_doubles, [](Args x) { return emit_saturate(x[0]); }, "clamp(x, 0, 1). A NaN gives 0."},
    {"sign", "intT(T)", Domain::numbers, [](Args x) { return emit_sign(x[0]); }, "-1, 0 or 1."},
    {"smoothstep", "T(T, T, T)", Domain::floats_doubles, lower_extended<GLSLstd450SmoothStep>, "Hermite interpolation from 0 at low to 1 at high."},
    {"step", "T(T, T)", Domain::floats_doubles, [](Args x) { return convert_scalar(x[1] >= x[0], x[0].type()); }, "1 if x >= edge, and otherwise 0."},
    {"trunc", "T(T)", Domain::floats_doubles, lower_extended<GLSLstd450Trunc>, "Rounds towards zero."},

    // Elementary functions.
    {"acos", "T(T)", Domain::floats, [](Args x) { return emit_inverse_trigonometric(GLSLstd450Acos, x[0]); }, "The arc cosine; NaN outside -1 to 1."},
    {"asin", "T(T)", Domain::floats, [](Args x) { return emit_inverse_trigonometric(GLSLstd450Asin, x[0]); }, "The arc sine; NaN outside -1 to 1."},
    {"atan", "T(T)", Domain::floats, lower_extended<GLSLstd450Atan>, "The arc tangent."},
    {"atan2", "T(T, T)", Domain::floats, [](Args x) { return emit_atan2(x[0], x[1]); }, "The arc tangent of y / x, from -pi to pi."},
    {"cos", "T(T)", Domain::floats, lower_extended<GLSLstd450Cos>, "The cosine."},
    {"cosh", "T(T)", Domain::floats, lower_extended<GLSLstd450Cosh>, "The hyperbolic cosine."},
    {"degrees", "T(T)", Domain::floats, lower_extended<GLSLstd450Degrees>, "Converts radians to degrees."},
    {"exp", "T(T)", Domain::floats, lower_extended<GLSLstd450Exp>, "e to the power of x."},
    {"exp2", "T(T)", Domain::floats, lower_extended<GLSLstd450Exp2>, "2 to the power of x."},
    {"log", "T(T)", Domain::floats, lower_extended<GLSLstd450Log>, "The natural logarithm."},
    {"log10", "T(T)", Domain::floats, [](Args x) { return compute(GLSLstd450Log2, {x[0]}) * (std::numbers::ln2 / std::numbers::ln10); }, "The logarithm to base 10."},
    {"log2", "T(T)", Domain::floats, lower_extended<GLSLstd450Log2>, "The logarithm to base 2."},
    {"pow", "T(T, T)", Domain::floats, lower_extended<GLSLstd450Pow>, "exp2(log2(x) * y), so NaN for a negative x."},
    {"radians", "T(T)", Domain::floats, lower_extended<GLSLstd450Radians>, "Converts degrees to radians."},
    {"rsqrt", "T(T)", Domain::floats_doubles, lower_extended<GLSLstd450InverseSqrt>, "1 / sqrt(x)."},
    {"sin", "T(T)", Domain::floats, lower_extended<GLSLstd450Sin>, "The sine."},
    {"sincos", "void(T, out T, out T)", Domain::floats, lower_sincos, "The sine and the cosine."},
    {"sinh", "T(T)", Domain::floats, lower_extended<GLSLstd450Sinh>, "The hyperbolic sine."},
    {"sqrt", "T(T)", Domain::floats_doubles, lower_extended<GLSLstd450Sqrt>, "The square root."},
    {"tan", "T(T)", Domain::floats, lower_extended<GLSLstd450Tan>, "The tangent."},
    {"tanh", "T(T)", Domain::floats, lower_extended<GLSLstd450Tanh>, "The hyperbolic tangent."},

    // Tests and selection.
    {"all", "bool(boolT)", Domain::any, [](Call call) { return Scalars{emit_reduction("&&", call[0])}; }, "Whether no component is zero."},
    {"and", "boolT(boolT, boolT)", Domain::any, [](Args x) { return x[0] && x[1]; }, "Componentwise logical and."},
    {"any", "bool(boolT)", Domain::any, [](Call call) { return Scalars{emit_reduction("||", call[0])}; }, "Whether some component is not zero."},
    {"isfinite", "boolT(T)", Domain::floats_doubles, lower_is_finite, "Whether x is neither infinite nor NaN."},
    {"isinf", "boolT(T)", Domain::floats_doubles, [](Args x) { return compute({spv::OpIsInf}, ScalarType::boolean, {x[0]}); }, "Whether x is infinite."},
    {"isnan", "boolT(T)", Domain::floats_doubles, [](Args x) { return compute({spv::OpIsNan}, ScalarType::boolean, {x[0]}); }, "Whether x is NaN."},
    {"or", "boolT(boolT, boolT)", Domain::any, [](Args x) { return x[0] || x[1]; }, "Componentwise logical or."},
    {"select", "T(boolT, T, T)", Domain::any, [](Args x) { return select(x[0], x[1], x[2]); }, "Componentwise condition ? a : b."},

    // Vectors and matrices.
    {"cross", "S3(S3, S3)", Domain::floats_doubles, lower_cross, "The cross product."},
    {"D3DCOLORtoUBYTE4", "int4(float4)", Domain::any, lower_color_to_bytes, "x.zyxw * 255.001953, truncated."},
    {"determinant", "S(M)", Domain::floats_doubles, lower_determinant, "The determinant of a square matrix."},
    {"distance", "S(V, V)", Domain::floats_doubles, lower_distance, "length(x - y)."},
    {"dot", "S(V, V)", Domain::numbers, [](Call call) { return Scalars{emit_dot(call[0], call[1])}; }, "The dot product."},
    {"dot2add", "float(S2, S2, float)", Domain::floats, lower_dot2add, "dot(a, b) + c, in float."},
    {"dot4add_i8packed", "int(uint, uint, int)", Domain::any, [](Call call) { return lower_packed_dot(call, ScalarType::i32); }, "The dot product of four signed bytes, plus c."},
    {"dot4add_u8packed", "uint(uint, uint, uint)", Domain::any, [](Call call) { return lower_packed_dot(call, ScalarType::u32); }, "The dot product of four unsigned bytes, plus c."},
    {"dst", "S4(S4, S4)", Domain::numbers, [](Call call) { return Scalars{call[0][0].make_constant(1), call[0][1] * call[1][1], call[0][2], call[1][3]}; }, "(1, a.y * b.y, a.z, b.w)."},
    {"faceforward", "V(V, V, V)", Domain::floats_doubles, lower_faceforward, "n if dot(i, ng) < 0, and otherwise -n."},
    {"length", "S(V)", Domain::floats_doubles, [](Call call) { return Scalars{emit_length(call[0])}; }, "The Euclidean length."},
    {"lit", "S4(S, S, S)", Domain::floats, lower_lit, "Ambient, diffuse and specular lighting coefficients, and 1."},
    {"mul", "P(M, M)", Domain::numbers, lower_mul, "The matrix product. A vector is a row on the left and a column on the right."},
    {"normalize", "V(V)", Domain::floats_doubles, lower_normalize, "x / length(x)."},
    {"reflect", "V(V, V)", Domain::floats_doubles, lower_reflect, "i - 2 * n * dot(i, n)."},
    {"refract", "V(V, V, S)", Domain::floats_doubles, lower_refract, "The refracted direction, or zero on total reflection."},
    {"transpose", "M'(M)", Domain::any, lower_transpose, "Swaps rows and columns."},

    // Bits.
    {"asdouble", "doubleT(uintT, uintT)", Domain::any, [](Args x) { return join_words(x[0], x[1], ScalarType::f64); }, "The double with this low and high word."},
    {"asfloat", "floatT(T)", Domain::bits_32, lower_bitcast<ScalarType::f32>, "The same 32 bits as a float."},
    {"asfloat16", "float16_tT(T)", Domain::bits_16, lower_bitcast<ScalarType::f16>, "The same 16 bits as a float16_t."},
    {"asint", "intT(T)", Domain::bits_32, lower_bitcast<ScalarType::i32>, "The same 32 bits as an int."},
    {"asint16", "int16_tT(T)", Domain::bits_16, lower_bitcast<ScalarType::i16>, "The same 16 bits as an int16_t."},
    {"asuint", "uintT(T)", Domain::bits_32, lower_bitcast<ScalarType::u32>, "The same 32 bits as a uint."},
    {"asuint", "void(doubleT, out uintT, out uintT)", Domain::any, lower_split_double, "The low and the high word of a double."},
    {"asuint16", "uint16_tT(T)", Domain::bits_16, lower_bitcast<ScalarType::u16>, "The same 16 bits as a uint16_t."},
    {"countbits", "uintT(T)", Domain::integers, [](Args x) { return emit_count_bits(x[0]); }, "The number of set bits."},
    {"f16tof32", "floatT(uintT)", Domain::any, lower_half_to_float, "The value of the half in the low 16 bits."},
    {"f32tof16", "uintT(floatT)", Domain::any, lower_float_to_half, "The bits of the nearest half."},
    {"firstbithigh", "wordT(T)", Domain::integers, [](Args x) { return emit_first_bit_high(x[0]); }, "The index of the highest set bit, or in a negative number of the highest clear bit; -1 if there is none."},
    {"firstbitlow", "wordT(T)", Domain::integers, [](Args x) { return emit_first_bit_low(x[0]); }, "The index of the lowest set bit; -1 if there is none."},
    {"msad4", "uint4(uint, uint2, uint4)", Domain::any, lower_msad4, "Four masked sums of absolute byte differences, added to the accumulator."},
    {"reversebits", "T(T)", Domain::integers, [](Args x) { return emit_reverse_bits(x[0]); }, "Reverses the order of the bits."},

    // Resources, atomics and barriers.
    {"CheckAccessFullyMapped", "bool(bool)", Domain::any, lower_identity, "Whether an access with this status was resident, which all are."},
    {"NonUniformResourceIndex", "T(T)", Domain::any, lower_identity, "The index itself: any index may differ between lanes."},
    {"InterlockedAdd", "void(ref S, S)", Domain::any, lower_atomic_as<spv::OpAtomicIAdd>, "Atomic addition."},
    {"InterlockedAdd", "void(ref S, S, out S)", Domain::any, lower_atomic_as<spv::OpAtomicIAdd>, "The same, with the old value."},
    {"InterlockedAnd", "void(ref S, S)", Domain::any, lower_atomic_as<spv::OpAtomicAnd>, "Atomic bitwise and."},
    {"InterlockedAnd", "void(ref S, S, out S)", Domain::any, lower_atomic_as<spv::OpAtomicAnd>, "The same, with the old value."},
    {"InterlockedMax", "void(ref S, S)", Domain::any, lower_atomic_as<spv::OpAtomicSMax, spv::OpAtomicUMax>, "Atomic maximum."},
    {"InterlockedMax", "void(ref S, S, out S)", Domain::any, lower_atomic_as<spv::OpAtomicSMax, spv::OpAtomicUMax>, "The same, with the old value."},
    {"InterlockedMin", "void(ref S, S)", Domain::any, lower_atomic_as<spv::OpAtomicSMin, spv::OpAtomicUMin>, "Atomic minimum."},
    {"InterlockedMin", "void(ref S, S, out S)", Domain::any, lower_atomic_as<spv::OpAtomicSMin, spv::OpAtomicUMin>, "The same, with the old value."},
    {"InterlockedOr", "void(ref S, S)", Domain::any, lower_atomic_as<spv::OpAtomicOr>, "Atomic bitwise or."},
    {"InterlockedOr", "void(ref S, S, out S)", Domain::any, lower_atomic_as<spv::OpAtomicOr>, "The same, with the old value."},
    {"InterlockedXor", "void(ref S, S)", Domain::any, lower_atomic_as<spv::OpAtomicXor>, "Atomic bitwise exclusive or."},
    {"InterlockedXor", "void(ref S, S, out S)", Domain::any, lower_atomic_as<spv::OpAtomicXor>, "The same, with the old value."},
    {"InterlockedExchange", "void(ref S, S, out S)", Domain::any, lower_atomic_as<spv::OpAtomicExchange, spv::OpAtomicExchange, spv::OpAtomicExchange>, "Stores a value atomically, and gives the old one."},
    {"InterlockedCompareStore", "void(ref S, S, S)", Domain::any, lower_atomic_as<spv::OpAtomicCompareExchange>, "Stores the second value atomically if the destination equals the first."},
    {"InterlockedCompareExchange", "void(ref S, S, S, out S)", Domain::any, lower_atomic_as<spv::OpAtomicCompareExchange>, "InterlockedCompareStore, with the old value."},
    {"AllMemoryBarrier", "void()", Domain::any, lower_barrier_as<group_memory | device_memory, false>, "Waits for all memory accesses."},
    {"AllMemoryBarrierWithGroupSync", "void()", Domain::any, lower_barrier_as<group_memory | device_memory, true>, "Waits for all memory accesses, and for the group."},
    {"DeviceMemoryBarrier", "void()", Domain::any, lower_barrier_as<device_memory, false>, "Waits for buffer and texture accesses."},
    {"DeviceMemoryBarrierWithGroupSync", "void()", Domain::any, lower_barrier_as<device_memory, true>, "Waits for buffer and texture accesses, and for the group."},
    {"GroupMemoryBarrier", "void()", Domain::any, lower_barrier_as<group_memory, false>, "Waits for groupshared accesses."},
    {"GroupMemoryBarrierWithGroupSync", "void()", Domain::any, lower_barrier_as<group_memory, true>, "Waits for groupshared accesses, and for the group."},

    // Pixels. A pixel has one sample, at its center.
    {"clip", "void(T)", Domain::floats_doubles, lower_clip, "Discards the pixel if a component is negative."},
    {"ddx", "T(T)", Domain::floats, lower_derivative_as<spv::OpDPdx>, "The horizontal derivative."},
    {"ddx_coarse", "T(T)", Domain::floats, lower_derivative_as<spv::OpDPdxCoarse>, "The horizontal derivative, one for the quad."},
    {"ddx_fine", "T(T)", Domain::floats, lower_derivative_as<spv::OpDPdxFine>, "The horizontal derivative in the pixel's row."},
    {"ddy", "T(T)", Domain::floats, lower_derivative_as<spv::OpDPdy>, "The vertical derivative."},
    {"ddy_coarse", "T(T)", Domain::floats, lower_derivative_as<spv::OpDPdyCoarse>, "The vertical derivative, one for the quad."},
    {"ddy_fine", "T(T)", Domain::floats, lower_derivative_as<spv::OpDPdyFine>, "The vertical derivative in the pixel's column."},
    {"fwidth", "T(T)", Domain::floats, lower_derivative_as<spv::OpFwidth>, "abs(ddx(x)) + abs(ddy(x))."},
    {"EvaluateAttributeAtCentroid", "T(T)", Domain::numbers, lower_identity, "An input at the centroid, which is the center."},
    {"EvaluateAttributeCentroid", "T(T)", Domain::numbers, lower_identity, "Another name of EvaluateAttributeAtCentroid."},
    {"EvaluateAttributeAtSample", "T(T, uint)", Domain::numbers, lower_identity, "An input at a sample, which is at the center."},
    {"EvaluateAttributeSnapped", "T(T, int2)", Domain::floats, lower_evaluate_snapped, "An input at an offset from the center, in 16ths of a pixel, from its derivatives."},
    {"GetRenderTargetSampleCount", "uint()", Domain::any, [](Call call) { return Scalars{make_uint(call.emitter.builder, 1)}; }, "The number of samples, which is 1."},
    {"GetRenderTargetSamplePosition", "float2(int)", Domain::any, [](Call call) { return Scalars(2, Scalar::from_number(call.emitter.builder, ScalarType::f32, 0)); }, "A sample's offset from the center, which is 0."},
    {"IsHelperLane", "bool()", Domain::any, lower_is_helper_lane, "Whether the lane runs only for derivatives."},

    // Waves and quads.
    {"QuadAll", "bool(bool)", Domain::any, [](Call call) { return lower_quad_vote(call, "&&"); }, "Whether x is true in all lanes of the quad."},
    {"QuadAny", "bool(bool)", Domain::any, [](Call call) { return lower_quad_vote(call, "||"); }, "Whether x is true in some lane of the quad."},
    {"QuadReadAcrossDiagonal", "T(T)", Domain::any, lower_quad_swap<2>, "x in the diagonally opposite lane of the quad."},
    {"QuadReadAcrossX", "T(T)", Domain::any, lower_quad_swap<0>, "x in the other lane of the quad's row."},
    {"QuadReadAcrossY", "T(T)", Domain::any, lower_quad_swap<1>, "x in the other lane of the quad's column."},
    {"QuadReadLaneAt", "T(T, uint)", Domain::any, [](Args x) { return emit_lane_read(spv::OpGroupNonUniformQuadBroadcast, x[0], x[1]); }, "x in the given lane of the quad."},
    {"WaveActiveAllEqual", "boolT(T)", Domain::any, lower_wave_vote<spv::OpGroupNonUniformAllEqual>, "Whether x is the same in all active lanes."},
    {"WaveActiveAllTrue", "bool(bool)", Domain::any, lower_wave_vote<spv::OpGroupNonUniformAll>, "Whether x is true in all active lanes."},
    {"WaveActiveAnyTrue", "bool(bool)", Domain::any, lower_wave_vote<spv::OpGroupNonUniformAny>, "Whether x is true in some active lane."},
    {"WaveActiveBallot", "uint4(bool)", Domain::any, lower_ballot, "The mask of the active lanes where x is true."},
    {"WaveActiveBitAnd", "T(T)", Domain::integers, lower_wave_reduction<reduce, spv::OpNop, spv::OpGroupNonUniformBitwiseAnd>, "The bitwise and over the active lanes."},
    {"WaveActiveBitOr", "T(T)", Domain::integers, lower_wave_reduction<reduce, spv::OpNop, spv::OpGroupNonUniformBitwiseOr>, "The bitwise or over the active lanes."},
    {"WaveActiveBitXor", "T(T)", Domain::integers, lower_wave_reduction<reduce, spv::OpNop, spv::OpGroupNonUniformBitwiseXor>, "The bitwise exclusive or over the active lanes."},
    {"WaveActiveCountBits", "uint(bool)", Domain::any, [](Call call) { return lower_ballot_count(call, reduce); }, "The number of active lanes where x is true."},
    {"WaveActiveMax", "T(T)", Domain::numbers, lower_wave_reduction<reduce, spv::OpGroupNonUniformFMax, spv::OpGroupNonUniformSMax, spv::OpGroupNonUniformUMax>, "The maximum over the active lanes."},
    {"WaveActiveMin", "T(T)", Domain::numbers, lower_wave_reduction<reduce, spv::OpGroupNonUniformFMin, spv::OpGroupNonUniformSMin, spv::OpGroupNonUniformUMin>, "The minimum over the active lanes."},
    {"WaveActiveProduct", "T(T)", Domain::numbers, lower_wave_reduction<reduce, spv::OpGroupNonUniformFMul, spv::OpGroupNonUniformIMul>, "The product over the active lanes."},
    {"WaveActiveSum", "T(T)", Domain::numbers, lower_wave_reduction<reduce, spv::OpGroupNonUniformFAdd, spv::OpGroupNonUniformIAdd>, "The sum over the active lanes."},
    {"WaveGetLaneCount", "uint()", Domain::any, [](Call call) { return lower_wave_input(call, spv::BuiltInSubgroupSize); }, "The size of a wave, which is 64."},
    {"WaveGetLaneIndex", "uint()", Domain::any, [](Call call) { return lower_wave_input(call, spv::BuiltInSubgroupLocalInvocationId); }, "The index of the lane in its wave."},
    {"WaveIsFirstLane", "bool()", Domain::any, [](Call call) { return Scalars{emit_wave_operation(call.emitter.builder, spv::OpGroupNonUniformElect, ScalarType::boolean, {})}; }, "Whether this is the lowest active lane."},
    {"WavePrefixCountBits", "uint(bool)", Domain::any, [](Call call) { return lower_ballot_count(call, exclusive_scan); }, "The number of lower active lanes where x is true."},
    {"WavePrefixProduct", "T(T)", Domain::numbers, lower_wave_reduction<exclusive_scan, spv::OpGroupNonUniformFMul, spv::OpGroupNonUniformIMul>, "The product over the lower active lanes, without this one."},
    {"WavePrefixSum", "T(T)", Domain::numbers, lower_wave_reduction<exclusive_scan, spv::OpGroupNonUniformFAdd, spv::OpGroupNonUniformIAdd>, "The sum over the lower active lanes, without this one."},
    {"WaveReadLaneAt", "T(T, uint)", Domain::any, [](Args x) { return emit_lane_read(spv::OpGroupNonUniformShuffle, x[0], x[1]); }, "x in the given lane."},
    {"WaveReadLaneFirst", "T(T)", Domain::any, [](Args x) { return emit_wave_operation(x[0].builder(), spv::OpGroupNonUniformBroadcastFirst, x[0].type(), {x[0].get_id()}); }, "x in the lowest active lane."},
};
// clang-format on

}

std::span<const Intrinsic> get_intrinsics() { return intrinsic_table; }

}
