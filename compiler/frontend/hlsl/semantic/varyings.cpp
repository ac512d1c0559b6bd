#include "compiler/frontend/hlsl/semantic/varyings.hpp"

#include "compiler/frontend/hlsl/emit/conversions.hpp"
#include "compiler/frontend/hlsl/emit/memory.hpp"
#include "compiler/frontend/hlsl/semantic/expressions.hpp"
#include "compiler/frontend/limits.hpp"
#include "support/text.hpp"

#include <charconv>

namespace lanewise::compiler::hlsl {
namespace {

enum class Port : uint8_t { compute_input, vertex_input, vertex_output, pixel_input, pixel_output };

struct SystemValue {
    std::string_view name; // a semantic in upper case, or the argument of [[vk::builtin]]
    Port port;
    spv::BuiltIn builtin;
    std::string_view type;
    std::optional<spv::ExecutionMode> mode;
};

constexpr SystemValue system_values[] = {
    {"SV_DISPATCHTHREADID", Port::compute_input, spv::BuiltInGlobalInvocationId, "uint3"},
    {"SV_GROUPID", Port::compute_input, spv::BuiltInWorkgroupId, "uint3"},
    {"SV_GROUPTHREADID", Port::compute_input, spv::BuiltInLocalInvocationId, "uint3"},
    {"SV_GROUPINDEX", Port::compute_input, spv::BuiltInLocalInvocationIndex, "uint"},
    {"SV_VERTEXID", Port::vertex_input, spv::BuiltInVertexIndex, "int"},
    {"SV_INSTANCEID", Port::vertex_input, spv::BuiltInInstanceIndex, "int"},
    {"SV_VIEWID", Port::vertex_input, spv::BuiltInViewIndex, "int"},
    {"SV_POSITION", Port::vertex_output, spv::BuiltInPosition, "float4"},
    {"SV_CLIPDISTANCE", Port::vertex_output, spv::BuiltInClipDistance, "float"},
    {"SV_CULLDISTANCE", Port::vertex_output, spv::BuiltInCullDistance, "float"},
    {"PSIZE", Port::vertex_output, spv::BuiltInPointSize, "float"},
    {"SV_POSITION", Port::pixel_input, spv::BuiltInFragCoord, "float4"},
    {"SV_CLIPDISTANCE", Port::pixel_input, spv::BuiltInClipDistance, "float"},
    {"SV_ISFRONTFACE", Port::pixel_input, spv::BuiltInFrontFacing, "bool"},
    {"SV_PRIMITIVEID", Port::pixel_input, spv::BuiltInPrimitiveId, "int"},
    {"SV_SAMPLEINDEX", Port::pixel_input, spv::BuiltInSampleId, "int"},
    {"SV_COVERAGE", Port::pixel_input, spv::BuiltInSampleMask, "int"},
    {"SV_RENDERTARGETARRAYINDEX", Port::pixel_input, spv::BuiltInLayer, "int"},
    {"SV_VIEWPORTARRAYINDEX", Port::pixel_input, spv::BuiltInViewportIndex, "int"},
    {"SV_VIEWID", Port::pixel_input, spv::BuiltInViewIndex, "int"},
    {"SV_DEPTH", Port::pixel_output, spv::BuiltInFragDepth, "float"},
    {"DEPTH", Port::pixel_output, spv::BuiltInFragDepth, "float"},
    {"SV_DEPTHGREATEREQUAL", Port::pixel_output, spv::BuiltInFragDepth, "float", spv::ExecutionModeDepthGreater},
    {"SV_DEPTHLESSEQUAL", Port::pixel_output, spv::BuiltInFragDepth, "float", spv::ExecutionModeDepthLess},
    {"PointSize", Port::vertex_output, spv::BuiltInPointSize, "float"},
    {"BaseVertex", Port::vertex_input, spv::BuiltInBaseVertex, "int"},
    {"BaseInstance", Port::vertex_input, spv::BuiltInBaseInstance, "int"},
    {"DrawIndex", Port::vertex_input, spv::BuiltInDrawIndex, "int"},
    {"HelperInvocation", Port::pixel_input, spv::BuiltInHelperInvocation, "bool"},
};

struct Semantic {
    std::string name; // in upper case, without the index
    uint32_t index = 0;
};

Semantic parse_semantic(std::string_view text) {
    const size_t length = text.find_last_not_of("0123456789") + 1;
    Semantic semantic{std::string(text.substr(0, length))};
    std::ranges::transform(semantic.name, semantic.name.begin(),
                           [](char letter) { return char(std::toupper(letter)); });
    std::from_chars(text.data() + length, text.data() + text.size(), semantic.index);
    return semantic;
}

// One scalar or vector of the interface, or a matrix that is a vertex input.
struct InterfaceSlot {
    std::string name;
    Type type;
    SourceLocation source_location;
    Modifiers modifiers;
    Semantic semantic;
    const Attribute* builtin_attribute = nullptr;
    uint32_t location = 0;
    std::vector<uint32_t> components; // its indices among the components of all the variables
    const SystemValue* system_value = nullptr;

    bool is_distance() const { return semantic.name == "SV_CLIPDISTANCE" || semantic.name == "SV_CULLDISTANCE"; }
};

class InterfaceFlattener {
public:
    InterfaceFlattener(Context& context, Port port) : context_(context), port_(port) {}

    std::vector<InterfaceSlot> run(const std::vector<Variable>& variables) {
        for (const Variable& variable : variables) {
            require_value_type(variable.type, variable.name().location);
            const bool is_result = variable.declaration.kind == Declaration::Kind::function;
            const std::string_view name = !is_result                     ? variable.name().text
                                          : variable.type.is_structure() ? ""
                                                                         : "entryPointOutput";
            add_variable(variable, {.name = std::string(name)}, nullptr);
        }
        return std::move(slots_);
    }

private:
    // The semantic of a structure overrides those of its members. It counts up through them, as through an array.
    void add_variable(const Variable& variable, InterfaceSlot slot, Semantic* outer_semantic) {
        slot.source_location = variable.name().location;
        slot.modifiers.add(variable.declaration.type->modifiers);
        slot.builtin_attribute = variable.find_attribute("vk::builtin");
        if (const Attribute* location = variable.find_attribute("vk::location"))
            next_location_ = evaluate_attribute(context_, *location, 0);
        Semantic semantic = parse_semantic(variable.declarator.semantic);
        add_type(variable.type, slot,
                 outer_semantic != nullptr && !outer_semantic->name.empty() ? *outer_semantic : semantic);
    }

    void add_type(const Type& type, const InterfaceSlot& slot, Semantic& semantic) {
        const auto append_to_name = [&](const std::string& suffix) {
            InterfaceSlot part = slot;
            part.name += suffix;
            return part;
        };
        if (type.is_structure()) {
            for (const Member& member : type.structure->members)
                add_variable({member.type, *member.declaration, *member.declarator},
                             append_to_name((slot.name.empty() ? "" : ".") + std::string(member.name())), &semantic);
        } else if (type.is_array()) {
            for (uint32_t i = 0; i < type.length; ++i)
                add_type(*type.element, append_to_name(std::format("[{}]", i)), semantic);
        } else if (type.is_numeric()) {
            add_numeric(type, slot, semantic);
        } else {
            fail_unsupported(slot.source_location, "the input or output '{}' cannot be a '{}'", slot.name,
                             to_string(type));
        }
    }

    // A matrix takes one semantic for each column, or for each row if it is row_major. Locations go by rows.
    void add_numeric(const Type& type, const InterfaceSlot& whole, Semantic& semantic) {
        const bool is_split = type.is_matrix() && port_ != Port::vertex_input;
        const bool by_columns = is_split && !type.is_row_major && context_.links_by_semantic;
        const uint32_t slot_count = !is_split ? 1 : by_columns ? type.columns : type.rows;
        const uint32_t size = type.count_components() / slot_count;
        for (uint32_t i = 0; i < slot_count; ++i) {
            InterfaceSlot slot = whole;
            slot.name += is_split ? std::format("[{}]", i) : "";
            slot.type = is_split ? make_vector_type(type.scalar, size) : type;
            for (uint32_t j = 0; j < size; ++j)
                slot.components.push_back(component_count_ + (by_columns ? j * type.columns + i : i * size + j));
            slot.semantic = {semantic.name, semantic.index++};
            add_slot(std::move(slot));
        }
        component_count_ += type.count_components();
    }

    void add_slot(InterfaceSlot slot) {
        constexpr size_t max_slots = 256;
        if (slots_.size() == max_slots)
            fail(slot.source_location, "'{}' brings the shader's inputs or outputs over the limit of {} locations",
                 slot.name, max_parameters);
        slot.system_value = find_system_value(slot);
        if (slot.system_value == nullptr) {
            const bool is_target =
                port_ == Port::pixel_output && !slot.semantic.name.empty() && context_.links_by_semantic;
            slot.location = is_target || slot.semantic.name == "SV_TARGET" ? slot.semantic.index : next_location_;
            const bool takes_two = bytes_in(get_representation(slot.type.scalar)) == 8 && slot.type.columns > 2;
            next_location_ = slot.location + slot.type.rows * (takes_two ? 2 : 1);
        }
        slots_.push_back(std::move(slot));
    }

    const SystemValue* find_system_value(const InterfaceSlot& slot) const {
        const std::string_view name =
            slot.builtin_attribute != nullptr ? get_attribute_string(*slot.builtin_attribute) : slot.semantic.name;
        for (const SystemValue& value : system_values)
            if (value.name == name && value.port == port_)
                return &value;
        if (slot.builtin_attribute != nullptr || !is_user_semantic(name))
            fail_unsupported(slot.source_location, "the semantic '{}' of '{}' is not supported as {} of a {} shader",
                             name, slot.name,
                             port_ == Port::vertex_output || port_ == Port::pixel_output ? "an output" : "an input",
                             name_of(context_.stage.value()));
        return nullptr;
    }

    bool is_user_semantic(std::string_view name) const {
        switch (port_) {
        case Port::compute_input: return false;
        case Port::vertex_input: return true;
        case Port::pixel_output: return name == "SV_TARGET" || !name.starts_with("SV_");
        default: return !name.starts_with("SV_") || name == "SV_VERTEXID" || name == "SV_INSTANCEID";
        }
    }

    Context& context_;
    Port port_;
    std::vector<InterfaceSlot> slots_;
    uint32_t component_count_ = 0;
    uint32_t next_location_ = 0;
};

// SPIR-V has no booleans between stages.
Reference create_user_variable(Context& context, const InterfaceSlot& slot, spv::StorageClass storage_class) {
    Builder& builder = context.builder;
    const Type type = slot.type.scalar == ScalarKind::boolean ? slot.type.with_scalar(ScalarKind::u32) : slot.type;
    const Reference variable = create_variable(context, type, storage_class, slot.name);
    builder.decorate(variable.variable, spv::DecorationLocation, slot.location);
    if (!slot.semantic.name.empty())
        builder.set_semantic(variable.variable, std::format("{}{}", slot.semantic.name, slot.semantic.index));
    const bool is_between_stages = (context.stage == Stage::vertex) == (storage_class == spv::StorageClassOutput);
    if (is_between_stages && slot.modifiers.has(Modifier::nointerpolation))
        builder.decorate(variable.variable, spv::DecorationFlat);
    else if (is_between_stages && slot.modifiers.has(Modifier::noperspective))
        builder.decorate(variable.variable, spv::DecorationNoPerspective);
    return variable;
}

// All the slots with one distance semantic make one array, in the order of their indices.
std::vector<const InterfaceSlot*> get_distance_slots(const std::vector<InterfaceSlot>& slots,
                                                     const SystemValue* system_value) {
    std::vector<const InterfaceSlot*> matches;
    for (const InterfaceSlot& slot : slots)
        if (slot.system_value == system_value)
            matches.push_back(&slot);
    std::ranges::stable_sort(matches, {}, [](const InterfaceSlot* slot) { return slot->semantic.index; });
    return matches;
}

// The type of the built-in variable, and where the components of `slot` start in it.
std::pair<Type, uint32_t> locate_system_value(const std::vector<InterfaceSlot>& slots, const InterfaceSlot& slot) {
    const Type type = find_builtin_type(slot.system_value->type).value();
    if (!slot.is_distance() && slot.components.size() > type.count_components())
        fail(slot.source_location, "'{}' is a '{}', but its semantic has the type '{}'", slot.name,
             to_string(slot.type), to_string(type));
    if (!slot.is_distance())
        return {slot.system_value->builtin == spv::BuiltInSampleMask ? make_array_type(type, 1) : type, 0};
    uint32_t length = 0, first = 0;
    for (const InterfaceSlot* other : get_distance_slots(slots, slot.system_value)) {
        first = other == &slot ? length : first;
        length += uint32_t(other->components.size());
    }
    return {make_array_type(type, length), first};
}

Value read_slot(Context& context, const std::vector<InterfaceSlot>& slots, const InterfaceSlot& slot) {
    context.builder.location = slot.source_location;
    if (slot.system_value == nullptr)
        return load_as(context, create_user_variable(context, slot, spv::StorageClassInput), slot.type);
    const auto [type, first] = locate_system_value(slots, slot);
    const Scalars all = load(context, get_builtin_input(context, slot.system_value->builtin, type)).components;
    const Value value{slot.type.with_scalar(type.get_innermost_element().scalar),
                      {all.begin() + first, all.begin() + first + std::ssize(slot.components)}};
    return convert_implicitly(context, value, slot.type);
}

void check_unique_output(const std::vector<InterfaceSlot>& slots, const InterfaceSlot& slot) {
    for (const InterfaceSlot& other : std::span(slots.data(), &slot))
        if (!slot.semantic.name.empty() && other.semantic.name == slot.semantic.name &&
            other.semantic.index == slot.semantic.index)
            fail(slot.source_location, "'{}' and '{}' have the same semantic, {}{}", other.name, slot.name,
                 slot.semantic.name, slot.semantic.index);
}

class OutputWriter {
public:
    OutputWriter(Context& context, const std::vector<InterfaceSlot>& slots, std::vector<ExecutionMode>& modes)
        : context_(context), slots_(slots), modes_(modes) {}

    void write(const InterfaceSlot& slot, const Value& value) {
        check_unique_output(slots_, slot);
        if (slot.system_value == nullptr) {
            store(context_, create_user_variable(context_, slot, spv::StorageClassOutput), value);
            return;
        }
        const auto [type, first] = locate_system_value(slots_, slot);
        const Reference& variable = get_variable(*slot.system_value, type);
        if (!type.is_array())
            store(context_, variable, value);
        for (uint32_t i = 0; type.is_array() && i < value.components.size(); ++i)
            store(context_, select_element(context_, variable, make_uint(context_.builder, first + i)),
                  make_value(value.type.scalar, value.components[i]));
    }

private:
    const Reference& get_variable(const SystemValue& system_value, const Type& type) {
        const auto [entry, is_new] = variables_.try_emplace(system_value.builtin);
        if (!is_new)
            return entry->second;
        entry->second = create_variable(context_, type, spv::StorageClassOutput, "");
        context_.builder.decorate(entry->second.variable, spv::DecorationBuiltIn, system_value.builtin);
        if (system_value.builtin == spv::BuiltInFragDepth)
            modes_.push_back({spv::ExecutionModeDepthReplacing});
        if (system_value.mode)
            modes_.push_back({*system_value.mode});
        return entry->second;
    }

    Context& context_;
    const std::vector<InterfaceSlot>& slots_;
    std::vector<ExecutionMode>& modes_;
    std::map<spv::BuiltIn, Reference> variables_;
};

}

std::vector<Value> read_inputs(Context& context, const std::vector<Variable>& variables) {
    const Port port = context.stage == Stage::compute  ? Port::compute_input
                      : context.stage == Stage::vertex ? Port::vertex_input
                                                       : Port::pixel_input;
    const std::vector<InterfaceSlot> slots = InterfaceFlattener(context, port).run(variables);
    std::map<uint32_t, Scalar> components;
    for (const InterfaceSlot& slot : slots)
        for (size_t i = 0; const Scalar& component : read_slot(context, slots, slot).components)
            components.emplace(slot.components[i++], component);
    std::vector<Value> values;
    for (uint32_t next = 0; const Variable& variable : variables) {
        Value& value = values.emplace_back(variable.type);
        while (value.components.size() < variable.type.count_components())
            value.components.push_back(components.at(next++));
    }
    return values;
}

void write_outputs(Context& context, const std::vector<Variable>& variables, const std::vector<Value>& values,
                   std::vector<ExecutionMode>& modes) {
    if (context.stage == Stage::compute && !variables.empty())
        fail(variables[0].name().location, "a compute shader cannot have a result or output parameters");
    const Port port = context.stage == Stage::vertex ? Port::vertex_output : Port::pixel_output;
    const std::vector<InterfaceSlot> slots = InterfaceFlattener(context, port).run(variables);
    Scalars components;
    for (const Value& value : values)
        components.insert(components.end(), value.components.begin(), value.components.end());
    OutputWriter writer(context, slots, modes);
    for (const InterfaceSlot& slot : slots) {
        Value value{slot.type};
        for (const uint32_t index : slot.components)
            value.components.push_back(components[index]);
        writer.write(slot, value);
    }
}

bool has_semantic(const Variable& variable, std::string_view prefix) {
    const Type& type = variable.type.get_innermost_element();
    if (!variable.declarator.semantic.empty() || !type.is_structure() || type.count_leaves() > limits::variable_scalars)
        return lower_case(variable.declarator.semantic).starts_with(prefix);
    return std::ranges::any_of(type.structure->members, [&](const Member& member) {
        return has_semantic({member.type, *member.declaration, *member.declarator}, prefix);
    });
}

}
