// Matches a call's arguments with an intrinsic's signature.
#include "compiler/frontend/hlsl/emit/conversions.hpp"
#include "compiler/frontend/hlsl/emit/memory.hpp"
#include "compiler/frontend/hlsl/library/intrinsics.hpp"
#include "support/text.hpp"

#include <ranges>

namespace lanewise::compiler::hlsl {
namespace {

struct Signature {
    struct Parameter {
        std::string_view type;
        bool is_output = false;
        bool is_reference = false;
    };

    std::string_view result;
    std::vector<Parameter> parameters;
};

// The text is such as "T(T, out T)".
Signature parse_signature(std::string_view text) {
    const size_t open = text.find('(');
    Signature signature{text.substr(0, open)};
    for (const auto part : std::views::split(text.substr(open + 1, text.size() - open - 2), ',')) {
        const std::string_view parameter = trim(std::string_view(part));
        signature.parameters.push_back(
            {parameter.substr(parameter.find(' ') + 1), parameter.starts_with("out "), parameter.starts_with("ref ")});
    }
    return signature;
}

const Intrinsic* find_intrinsic(std::string_view name, size_t argument_count) {
    for (const Intrinsic& intrinsic : get_intrinsics())
        if (intrinsic.name == name && parse_signature(intrinsic.signature).parameters.size() == argument_count)
            return &intrinsic;
    return nullptr;
}

[[noreturn]] void fail_mismatch(Emitter& emitter, std::string_view name, const Operands& arguments) {
    std::vector<std::string> types, candidates;
    for (const Operand& argument : arguments)
        types.push_back(to_string(argument.type()));
    for (const Intrinsic& intrinsic : get_intrinsics()) {
        const size_t open = intrinsic.signature.find('(');
        if (intrinsic.name == name)
            candidates.push_back(std::format("{} {}{}: {}", intrinsic.signature.substr(0, open), name,
                                             intrinsic.signature.substr(open), intrinsic.help));
    }
    fail(emitter.location(), "'{}' does not take ({}); it is {}", name, join(types, ", "), join(candidates, " Or "));
}

std::optional<ScalarKind> restrict_to_domain(ScalarKind kind, Domain domain) {
    kind = get_concrete_kind(kind);
    const bool is_boolean = kind == ScalarKind::boolean;
    switch (domain) {
    case Domain::any: return kind;
    case Domain::numbers: return is_boolean ? ScalarKind::i32 : kind;
    case Domain::floats: return is_floating(kind) && kind != ScalarKind::f64 ? kind : ScalarKind::f32;
    case Domain::floats_doubles: return is_floating(kind) ? kind : ScalarKind::f32;
    case Domain::integers: return is_floating(kind) || is_boolean ? ScalarKind::u32 : kind;
    case Domain::bits_16:
    case Domain::bits_32: break;
    }
    const bool has_width = bytes_in(get_representation(kind)) == (domain == Domain::bits_16 ? 2 : 4);
    return has_width ? std::optional(is_boolean ? ScalarKind::u32 : kind) : std::nullopt;
}

// mul() takes a vector as a row on the left and as a column on the right.
Type get_product_type(const Type& left, const Type& right) {
    if (left.is_scalar() || right.is_scalar())
        return left.is_scalar() ? right : left;
    if (left.is_matrix() && right.is_matrix())
        return make_matrix_type(left.scalar, left.rows, right.columns);
    if (left.is_vector() && right.is_vector())
        return make_scalar_type(left.scalar);
    return make_vector_type(left.scalar, left.is_vector() ? right.columns : left.rows);
}

// Unlike an operator, an intrinsic truncates both of a 2x3 and a 3x2 matrix.
std::optional<Type> get_common_shape(const Type& a, const Type& b) {
    const std::optional<Type> common = get_common_type(a, b);
    if (!common && a.is_matrix() && b.is_matrix())
        return make_matrix_type(a.scalar, std::min(a.rows, b.rows), std::min(a.columns, b.columns));
    return common;
}

// The common scalar type and shape of a call's generic arguments.
std::optional<Type> deduce_generic_type(const Signature& signature, Domain domain, const Operands& arguments) {
    std::optional<Type> shape = make_scalar_type(ScalarKind::boolean);
    std::optional<ScalarKind> kind;
    for (size_t i = 0; i < arguments.size() && shape; ++i) {
        const auto& [parameter, is_output, is_reference] = signature.parameters[i];
        const Type& type = arguments[i].type();
        if (!type.is_numeric() || (parameter == "V" && type.rows > 1 && type.columns > 1))
            return std::nullopt;
        if (is_output)
            continue;
        if (parameter.ends_with('T') || parameter == "V")
            shape = get_common_shape(*shape, type);
        // The variable that an atomic updates decides the type alone.
        if (std::isupper(parameter[0]) != 0 && (i == 0 || !signature.parameters[0].is_reference))
            kind = get_common_kind(kind.value_or(type.scalar), type.scalar);
    }
    kind = restrict_to_domain(kind.value_or(ScalarKind::f32), domain);
    return shape && kind ? std::optional(shape->with_scalar(*kind)) : std::nullopt;
}

Type resolve_signature_type(std::string_view name, const Type& generic, const Operands& arguments, size_t index) {
    if (name == "T" || name == "V")
        return generic;
    if (name[0] == 'S')
        return make_scalar_or_vector_type(generic.scalar, name == "S" ? 1 : name[1] - '0');
    if (name == "P")
        return get_product_type(arguments[0].type(), arguments[1].type()).with_scalar(generic.scalar);
    if (name[0] == 'M') {
        Type type = arguments[index].type().with_scalar(generic.scalar);
        if (name == "M'" && type.is_matrix())
            std::swap(type.rows, type.columns);
        return type;
    }
    if (name == "wordT")
        return generic.with_scalar(is_signed_integer(get_representation(generic.scalar)) ? ScalarKind::i32
                                                                                         : ScalarKind::u32);
    if (name.ends_with('T'))
        return generic.with_scalar(find_builtin_type(name.substr(0, name.size() - 1)).value().scalar);
    return find_builtin_type(name).value();
}

// Whatever the sign of its destination, an atomic converts a real operand to int for a minimum or a maximum, and
// otherwise to uint.
Value convert_argument(std::string_view name, const IntrinsicCall& call, const Operand& argument, const Type& type) {
    if (call.reference == nullptr || !is_floating(argument.type().scalar) || is_floating(type.scalar))
        return load_as(call.emitter, argument, type);
    const ScalarKind kind = name == "InterlockedMin" || name == "InterlockedMax" ? ScalarKind::i32 : ScalarKind::u32;
    return convert_implicitly(call.emitter, load_as(call.emitter, argument, type.with_scalar(kind)), type);
}

Scalars apply_lowering(const Intrinsic& intrinsic, const IntrinsicCall& call) {
    if (const auto* lower_call = std::get_if<CallLowering>(&intrinsic.lowering))
        return (*lower_call)(call);
    Scalars results;
    for (size_t i = 0; i < call[0].size(); ++i) {
        Scalars operands;
        for (const Value& argument : call.arguments)
            operands.push_back(argument.components[argument.components.size() == 1 ? 0 : i]);
        results.push_back(std::get<ComponentLowering>(intrinsic.lowering)(operands));
    }
    return results;
}

}

bool is_intrinsic(std::string_view name) { return std::ranges::contains(get_intrinsics(), name, &Intrinsic::name); }

bool is_pure_intrinsic(std::string_view name) {
    const auto intrinsic = std::ranges::find(get_intrinsics(), name, &Intrinsic::name);
    const bool reads_other_lanes = name.starts_with("Wave") || name.starts_with("Quad") || name.starts_with("dd") ||
                                   name == "fwidth" || name.starts_with("Evaluate");
    return intrinsic != get_intrinsics().end() && !reads_other_lanes && !intrinsic->signature.starts_with("void") &&
           !intrinsic->signature.contains("out ");
}

bool accepts_arguments(std::string_view name, const Operands& arguments) {
    return find_intrinsic(name, arguments.size()) != nullptr &&
           std::ranges::all_of(arguments, [](const Operand& argument) { return argument.type().is_numeric(); });
}

Value call_intrinsic(Emitter& emitter, std::string_view name, const Operands& arguments) {
    const Intrinsic* intrinsic = find_intrinsic(name, arguments.size());
    if (intrinsic == nullptr)
        fail_mismatch(emitter, name, arguments);
    const Signature signature = parse_signature(intrinsic->signature);
    const std::optional<Type> generic = deduce_generic_type(signature, intrinsic->domain, arguments);
    if (!generic)
        fail_mismatch(emitter, name, arguments);

    IntrinsicCall call{emitter, {}, nullptr};
    std::vector<std::pair<Type, const Operand*>> outputs;
    for (size_t i = 0; i < arguments.size(); ++i) {
        const Signature::Parameter& parameter = signature.parameters[i];
        const Type type = resolve_signature_type(parameter.type, *generic, arguments, i);
        if (parameter.is_output)
            outputs.emplace_back(type, &arguments[i]);
        else if (parameter.is_reference ? arguments[i].get_reference() == nullptr
                                        : !get_conversion_cost(arguments[i].type(), type))
            fail_mismatch(emitter, name, arguments);
        else if (parameter.is_reference)
            call.reference = arguments[i].get_reference();
        else
            call.arguments.push_back(convert_argument(name, call, arguments[i], type));
    }

    const Scalars results = apply_lowering(*intrinsic, call);
    auto next = results.begin();
    const auto take_result = [&](const Type& type) {
        const auto first = std::exchange(next, next + type.count_components());
        return Value{type, {first, next}};
    };
    Value result = take_result(resolve_signature_type(signature.result, *generic, arguments, 0));
    for (const auto& [type, destination] : outputs)
        store(emitter, *destination, take_result(type));
    return result;
}

}
