// Specialisation constants get their values here, before any code is made, so the rest of the compiler sees only
// ordinary constants.
#include "compiler/frontend/translate/constants.hpp"

#include "compiler/ir/evaluate.hpp"
#include "isa/arithmetic/evaluate.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <charconv>

namespace lanewise::compiler::spirv {
namespace {

template <class T, class... Base>
std::optional<uint64_t> parse_number(std::string_view text, Base... base) {
    T number{};
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
    if (failure != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return arith::to_bits(number);
}

uint64_t all_ones(ScalarType type) { return ~uint64_t{0} >> (64 - 8 * bytes_in(type)); }

std::optional<uint64_t> parse_integer(std::string_view text, ScalarType type) {
    const bool is_hex = text.starts_with("0x"), is_signed = is_signed_integer(type) && !is_hex;
    const auto bits = is_hex      ? parse_number<uint64_t>(text.substr(2), 16)
                      : is_signed ? parse_number<int64_t>(text)
                                  : parse_number<uint64_t>(text);
    const bool fits = bits && *bits + (is_signed ? all_ones(type) / 2 + 1 : 0) <= all_ones(type);
    return fits ? std::optional(*bits & all_ones(type)) : std::nullopt;
}

std::optional<uint64_t> parse_value(std::string_view text, ScalarType type) {
    if (text.starts_with('+'))
        text.remove_prefix(1);
    if (type == ScalarType::f16) {
        return parse_number<double>(text).transform([](uint64_t bits) -> uint64_t {
            return std::bit_cast<uint16_t>(static_cast<_Float16>(std::bit_cast<double>(bits)));
        });
    }
    if (is_float(type))
        return type == ScalarType::f32 ? parse_number<float>(text) : parse_number<double>(text);
    if (type == ScalarType::boolean) {
        const bool is_true = text == "true" || text == "1";
        return is_true || text == "false" || text == "0" ? std::optional<uint64_t>(is_true) : std::nullopt;
    }
    return parse_integer(text, type);
}

std::string describe(ScalarType type) {
    if (type == ScalarType::boolean)
        return "true or false";
    const bool is_unsigned = !is_float(type) && !is_signed_integer(type);
    return std::format("{} {}-bit {}",
                       is_unsigned              ? "an unsigned"
                       : type == ScalarType::i8 ? "an"
                                                : "a",
                       8 * bytes_in(type), is_float(type) ? "floating-point number" : "integer");
}

bool refers_to(const FrontendOptions::Constant& given, const SpecialisationConstant& constant) {
    return (!constant.name.empty() && given.name_or_id == constant.name) ||
           given.name_or_id == std::to_string(constant.id);
}

std::string label(const SpecialisationConstant& constant) {
    return constant.name.empty() ? std::to_string(constant.id) : constant.name;
}

uint64_t specialised_bits(const Translation& t, const SpecialisationConstant& constant) {
    uint64_t bits = constant.bits;
    for (const FrontendOptions::Constant& given : t.options.constants) {
        if (!refers_to(given, constant))
            continue;
        const auto parsed = parse_value(lower_case(trim(given.value)), constant.type);
        if (!parsed)
            t.refuse("the specialisation constant {} takes {}, not '{}'", label(constant), describe(constant.type),
                     given.value);
        bits = *parsed;
    }
    return bits;
}

// Several constants may share an id, as a named one and a workgroup size do, and a value for one is for all.
std::string name_of_spec_id(const Module& module, uint32_t spec_id) {
    for (const Instruction& each : module.globals)
        if (module.decoration(each.result, spv::DecorationSpecId) == spec_id && !module.name(each.result).empty())
            return std::string(module.name(each.result));
    return {};
}

Scalars scalar_constant(Translation& t, const Instruction& in, uint64_t bits) {
    const Type& type = t.type(in.type);
    bits &= all_ones(type.scalar);
    if (const auto id = t.module.decoration(in.result, spv::DecorationSpecId)) {
        SpecialisationConstant constant{std::string(t.module.name(in.result)), *id, type.scalar, bits};
        if (constant.name.empty())
            constant.name = name_of_spec_id(t.module, *id);
        bits = constant.bits = specialised_bits(t, constant);
        std::vector<SpecialisationConstant>& known = t.shader.interface.constants;
        if (!std::ranges::contains(known, constant.id, &SpecialisationConstant::id))
            known.push_back(constant);
    }
    if (type.is_wide())
        return {t.build.word(uint32_t(bits)), t.build.word(uint32_t(bits >> 32))};
    return {type.is_boolean() ? t.build.boolean(bits != 0) : t.build.word(uint32_t(bits))};
}

// Translates the operation as if it were code, and runs that code at once.
Scalars evaluate_operation(Translation& t, const Instruction& in) {
    Instruction operation = in;
    operation.op = static_cast<spv::Op>(in[0]);
    operation.operands = in.operands.subspan(1);
    ir::Block code;
    t.build_in(code, [&] { translate_instruction(t, operation); });

    std::unordered_map<Value, Value> known;
    const auto resolve = [&](Value value) { return known.contains(value) ? known[value] : value; };
    for (const ir::Instruction& step : code.instructions) {
        ir::OperandBits operands{};
        for (size_t i = 0; const Value operand : step.operands)
            operands.at(i++) = t.shader.values.constant_bits(resolve(operand)).value_or(0);
        if (has(step.op, ir::trait::wide)) {
            const ir::ResultBits words = ir::evaluate_wide(step.op, operands);
            for (size_t i = 0; const Value result : step.results)
                known[result] = t.shader.values.constant(words.at(i++), t.shader.values.type(result));
            continue;
        }
        // Only a division by zero has no value. Any will do, and it is often in code that the same constant switches
        // off.
        const uint32_t bits = ir::evaluate(step.op, operands).value_or(0);
        known[step.result()] = t.shader.values.constant(bits, t.shader.values.type(step.result()));
    }
    Scalars result = t.value(in.result);
    std::ranges::transform(result, result.begin(), resolve);
    if (!t.module.has(in.result, spv::DecorationSpecId))
        return result;
    // In GLSL, the default of a specialization constant may be computed from other ones.
    const auto get_word = [&](Value word) { return uint64_t{t.shader.values.constant_bits(word).value_or(0)}; };
    return scalar_constant(t, in, get_word(result.front()) | get_word(result.back()) << 32);
}

}

Scalars blank_value(Translation& t, const Type& type, bool undefined) {
    Scalars scalars;
    for_each_scalar(type, t.field_of(type, Packing::elements), 0, [&](const Type& scalar, uint32_t) {
        const ir::Type kind = scalar.is_boolean() ? ir::Type::boolean : ir::Type::word;
        scalars.push_back(undefined ? t.shader.values.undefined(kind) : t.shader.values.constant(0, kind));
    });
    return scalars;
}

void define_constant(Translation& t, const Instruction& in) {
    if (in.type == 0)
        t.refuse("the instruction {} is not supported", spelling(in.op));
    const Type& type = t.type(in.type);
    if (!type.refusal.empty())
        return t.define_unusable(in);
    t.require_value_type(type);

    switch (in.op) {
    case spv::OpConstantTrue:
    case spv::OpSpecConstantTrue: return t.define(in, scalar_constant(t, in, 1));
    case spv::OpConstantFalse:
    case spv::OpSpecConstantFalse: return t.define(in, scalar_constant(t, in, 0));
    case spv::OpConstant:
    case spv::OpSpecConstant: return t.define(in, scalar_constant(t, in, in.literal(0, type.scalars)));
    case spv::OpConstantNull: return t.define(in, blank_value(t, type, false));
    case spv::OpSpecConstantOp: return t.define(in, evaluate_operation(t, in));
    default: return translate_instruction(t, in);
    }
}

void check_constant_names(const Translation& t) {
    const std::vector<SpecialisationConstant>& constants = t.shader.interface.constants;
    for (const FrontendOptions::Constant& given : t.options.constants) {
        if (std::ranges::any_of(constants, [&](const auto& constant) { return refers_to(given, constant); }))
            continue;
        std::string known;
        for (const SpecialisationConstant& constant : constants)
            known += (known.empty() ? "" : ", ") + label(constant);
        throw InputError({t.module.source.path}, "the shader has no specialisation constant '{}'; it has {}",
                         given.name_or_id, known.empty() ? "none" : known);
    }
}

}
