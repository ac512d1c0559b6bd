#include "compiler/frontend/hlsl/emit/scalar.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::compiler::hlsl {
namespace {

struct OperatorInfo {
    std::string_view spelling;
    TypedOpcodes opcodes;
    bool is_comparison = false;
};

// As in C, a remainder has the sign of the dividend, and != is the only comparison that is true of a NaN.
constexpr OperatorInfo operator_infos[] = {
    {"+", {spv::OpFAdd, spv::OpIAdd, spv::OpIAdd}},
    {"*", {spv::OpFMul, spv::OpIMul, spv::OpIMul}},
    {"-", {spv::OpFSub, spv::OpISub, spv::OpISub}},
    {"/", {spv::OpFDiv, spv::OpSDiv, spv::OpUDiv}},
    {"%", {spv::OpFRem, spv::OpSRem, spv::OpUMod}},
    {"&", {spv::OpNop, spv::OpBitwiseAnd, spv::OpBitwiseAnd}},
    {"|", {spv::OpNop, spv::OpBitwiseOr, spv::OpBitwiseOr}},
    {"^", {spv::OpNop, spv::OpBitwiseXor, spv::OpBitwiseXor}},
    {"<<", {spv::OpNop, spv::OpShiftLeftLogical, spv::OpShiftLeftLogical}},
    {">>", {spv::OpNop, spv::OpShiftRightArithmetic, spv::OpShiftRightLogical}},
    {"&&", {spv::OpNop, spv::OpNop, spv::OpNop, spv::OpLogicalAnd}},
    {"||", {spv::OpNop, spv::OpNop, spv::OpNop, spv::OpLogicalOr}},
    {"==", {spv::OpFOrdEqual, spv::OpIEqual, spv::OpIEqual, spv::OpLogicalEqual}, true},
    {"!=", {spv::OpFUnordNotEqual, spv::OpINotEqual, spv::OpINotEqual, spv::OpLogicalNotEqual}, true},
    {"<", {spv::OpFOrdLessThan, spv::OpSLessThan, spv::OpULessThan}, true},
    {">", {spv::OpFOrdGreaterThan, spv::OpSGreaterThan, spv::OpUGreaterThan}, true},
    {"<=", {spv::OpFOrdLessThanEqual, spv::OpSLessThanEqual, spv::OpULessThanEqual}, true},
    {">=", {spv::OpFOrdGreaterThanEqual, spv::OpSGreaterThanEqual, spv::OpUGreaterThanEqual}, true},
};

bool is_integer_division(spv::Op op) {
    return op == spv::OpSDiv || op == spv::OpUDiv || op == spv::OpSRem || op == spv::OpUMod;
}

// The source's signedness decides how an integer is extended.
Scalar convert_integer(Scalar x, ScalarType type) {
    if (x.is_constant())
        return Scalar::from_bits(x.builder(), type, x.get_integer());
    if (bytes_in(x.type()) == bytes_in(type))
        return bitcast(x, type);
    if (is_signed_integer(x.type()))
        return compute({spv::OpSConvert}, type, {x});
    return bitcast(compute({spv::OpUConvert}, get_unsigned_type(type), {x}), type);
}

}

Scalar Scalar::from_bits(Builder& builder, ScalarType type, uint64_t bits) {
    return {builder, type, 0, bits & ~uint64_t{0} >> (64 - 8 * bytes_in(type))};
}

Scalar Scalar::from_number(Builder& builder, ScalarType type, double number) {
    if (type == ScalarType::f64)
        return from_bits(builder, type, std::bit_cast<uint64_t>(number));
    if (is_float(type))
        return convert_scalar(from_bits(builder, ScalarType::f32, std::bit_cast<uint32_t>(float(number))), type);
    return from_bits(builder, type, static_cast<int64_t>(number));
}

int64_t Scalar::get_integer() const {
    const unsigned unused_bits = 64 - 8 * bytes_in(type_);
    return is_signed_integer(type_) ? int64_t(bits_ << unused_bits) >> unused_bits : int64_t(bits_);
}

spv::Op TypedOpcodes::select_for(ScalarType type) const {
    return type == ScalarType::boolean ? boolean
           : is_float(type)            ? floating
           : is_signed_integer(type)   ? signed_integer
                                       : unsigned_integer;
}

Scalar compute(Operation operation, ScalarType result_type, std::initializer_list<Scalar> operands) {
    Builder& builder = operands.begin()->builder();
    // What a division by zero gives depends on the chip.
    const bool divides_by_zero = is_integer_division(operation.op) && std::rbegin(operands)->get_bits() == 0;
    if (std::ranges::all_of(operands, &Scalar::is_constant) && !divides_by_zero) {
        std::vector<Constant> constants;
        for (const Scalar& operand : operands)
            constants.push_back({operand.type(), operand.get_bits()});
        builder.count_operations(1);
        return Scalar::from_bits(builder, result_type, builder.folder.fold(operation, result_type, constants));
    }
    Words words;
    if (operation.op == spv::OpExtInst)
        words = {builder.get_extended_set(), operation.extended_instruction};
    for (const Scalar& operand : operands)
        words.push_back(operand.get_id());
    return Scalar::from_id(builder, result_type,
                           builder.emit(operation.op, builder.get_scalar_type(result_type), words));
}

Scalar compute(GLSLstd450 function, std::initializer_list<Scalar> operands) {
    return compute({spv::OpExtInst, function}, operands.begin()->type(), operands);
}

Scalar apply_operator(std::string_view spelling, Scalar x, Scalar y) {
    const OperatorInfo& info = *std::ranges::find(operator_infos, spelling, &OperatorInfo::spelling);
    return compute({info.opcodes.select_for(x.type())}, info.is_comparison ? ScalarType::boolean : x.type(), {x, y});
}

Scalar operator-(Scalar x) {
    if (x.is_constant() && is_float(x.type()))
        return Scalar::from_bits(x.builder(), x.type(), x.get_bits() ^ uint64_t{1} << (8 * bytes_in(x.type()) - 1));
    return compute({is_float(x.type()) ? spv::OpFNegate : spv::OpSNegate}, x.type(), {x});
}

Scalar operator~(Scalar x) { return compute({spv::OpNot}, x.type(), {x}); }

Scalar operator!(Scalar x) { return compute({spv::OpLogicalNot}, x.type(), {x}); }

Scalar select(Scalar condition, Scalar if_true, Scalar if_false) {
    if (condition.is_constant())
        return condition.get_bits() != 0 ? if_true : if_false;
    return compute({spv::OpSelect}, if_true.type(), {condition, if_true, if_false});
}

Scalar convert_scalar(Scalar x, ScalarType type) {
    const ScalarType source = x.type();
    if (source == type)
        return x;
    if (type == ScalarType::boolean)
        return apply_operator("!=", x, x.make_constant(0));
    if (source == ScalarType::boolean)
        return select(x, Scalar::from_number(x.builder(), type, 1), Scalar::from_number(x.builder(), type, 0));
    if (is_float(source))
        return compute({TypedOpcodes{spv::OpFConvert, spv::OpConvertFToS, spv::OpConvertFToU}.select_for(type)}, type,
                       {x});
    if (is_float(type))
        return compute({is_signed_integer(source) ? spv::OpConvertSToF : spv::OpConvertUToF}, type, {x});
    return convert_integer(x, type);
}

Scalar bitcast(Scalar x, ScalarType type) {
    if (x.is_constant())
        return Scalar::from_bits(x.builder(), type, x.get_bits());
    return x.type() == type ? x : compute({spv::OpBitcast}, type, {x});
}

ScalarType get_unsigned_type(ScalarType type) {
    return bytes_in(type) == 8 ? ScalarType::u64 : bytes_in(type) == 4 ? ScalarType::u32 : ScalarType::u16;
}

Scalar join_words(Scalar low, Scalar high, ScalarType type) {
    Builder& builder = low.builder();
    if (low.is_constant() && high.is_constant())
        return Scalar::from_bits(builder, type, high.get_bits() << 32 | low.get_bits());
    const Id pair = construct_vector(std::array{low, high});
    return Scalar::from_id(builder, type, builder.emit(spv::OpBitcast, builder.get_scalar_type(type), {pair}));
}

std::pair<Scalar, Scalar> split_words(Scalar x) {
    Builder& builder = x.builder();
    if (x.is_constant())
        return {make_uint(builder, uint32_t(x.get_bits())), make_uint(builder, uint32_t(x.get_bits() >> 32))};
    const Id pair = builder.emit(spv::OpBitcast, builder.get_vector_type(ScalarType::u32, 2), {x.get_id()});
    const Scalars words = extract_components(builder, pair, ScalarType::u32, 2);
    return {words[0], words[1]};
}

Id construct_vector(std::span<const Scalar> components) {
    Words ids;
    for (const Scalar& component : components)
        ids.push_back(component.get_id());
    if (ids.size() == 1)
        return ids[0];
    Builder& builder = components[0].builder();
    const Id type = builder.get_vector_type(components[0].type(), ids.size());
    return std::ranges::all_of(components, &Scalar::is_constant) ? builder.declare(spv::OpConstantComposite, type, ids)
                                                                 : builder.emit(spv::OpCompositeConstruct, type, ids);
}

Scalars extract_components(Builder& builder, Id vector, ScalarType type, size_t count) {
    Scalars components;
    for (uint32_t i = 0; i < count; ++i) {
        const Id id =
            count == 1 ? vector : builder.emit(spv::OpCompositeExtract, builder.get_scalar_type(type), {vector, i});
        components.push_back(Scalar::from_id(builder, type, id));
    }
    return components;
}

}
