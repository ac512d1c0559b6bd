#include "compiler/frontend/translate/translation.hpp"

#include "compiler/frontend/limits.hpp"
#include "compiler/frontend/math/number.hpp"
#include "compiler/frontend/translate/operand_types.hpp"
#include "compiler/frontend/translate/variables.hpp"

#include <utility>

namespace lanewise::compiler::spirv {
namespace {

// Negation, abs, min, max and the like can return an operand's bits unchanged. A multiplication flushes them.
void flush_denormal_result(Translation& t, const Instruction& in) {
    if (in.op != spv::OpFNegate && in.op != spv::OpExtInst)
        return;
    const Type& type = t.type(in.type);
    if (type.kind == Field::Kind::structure || type.leaf().scalar != ScalarType::f32)
        return;
    Scalars components = t.value(in.result);
    for (Value& component : components)
        component = t.build(Op::fmul, component, t.build.real(1));
    t.define(in, std::move(components));
}

}

Translation::Translation(const Module& input, const FrontendOptions& chosen) : module(input), options(chosen) {}

const Translation::Definition& Translation::definition(Id id) const {
    const auto place = values_.find(id);
    if (place == values_.end())
        refuse("{}", is_pointer(id) ? "pointers as values are not supported"
                                    : "invalid SPIR-V: an operand is not a value that has been computed");
    require_value_type(*place->second.type);
    return place->second;
}

const Type& Translation::type(Id id) const {
    const auto place = types.find(id);
    if (place == types.end())
        refuse("glslang has made invalid SPIR-V of this line; try casting each argument to its parameter's type");
    return place->second;
}

const Type& Translation::type_of(Id value) const { return *definition(value).type; }

const Scalars& Translation::value(Id id) const { return definition(id).scalars; }

Value Translation::scalar(Id id) const { return value(id).at(0); }

uint32_t Translation::constant(Id id) const {
    const auto bits = shader.values.constant_bits(scalar(id));
    if (!bits)
        refuse("an operand that must be a constant is not one");
    if (type_of(id).is_wide() && shader.values.constant_bits(value(id)[1]) != 0)
        refuse("a 64-bit constant that is used as a size, index or scope must fit in 32 bits");
    return *bits;
}

Pointer Translation::pointer(Id id) {
    if (const auto place = pointers_.find(id); place != pointers_.end())
        return place->second;
    const auto global = global_variables.find(id);
    if (global == global_variables.end())
        refuse("pointers that do not come straight from a variable are not supported");
    return pointers_[id] = allocate_global(*this, *global->second);
}

void Translation::define(const Instruction& instruction, Scalars scalars) {
    const Type& declared = type(instruction.type);
    require_value_type(declared);
    if (scalars.size() != declared.scalars)
        refuse("invalid SPIR-V: the result of {} does not fit its type", spelling(instruction.op));
    spend(scalars.size());
    values_[instruction.result] = {&declared, std::move(scalars)};
}

bool Translation::define_if(const Instruction& instruction, std::optional<Scalars> scalars) {
    if (scalars)
        define(instruction, std::move(*scalars));
    return scalars.has_value();
}

void Translation::require_supported(const Type& type) const {
    if (!type.refusal.empty())
        refuse("{}", type.refusal);
}

void Translation::require_value_type(const Type& type) const {
    require_supported(type);
    if (type.has_open_array)
        refuse("a buffer cannot be copied or kept in a variable; pass it to a function instead");
    if (type.scalars > limits::variable_scalars)
        refuse("a variable or value has more scalars than the limit of {}", limits::variable_scalars);
}

void Translation::spend(size_t operations) {
    operations_ += operations;
    if (std::max(operations_, shader.values.size()) > limits::operations)
        refuse("with its calls inlined, the shader has more scalar operations than the limit of {}",
               limits::operations);
}

const Field& Translation::field_of(const Type& type, Packing packing) {
    const std::pair key(&type, packing);
    if (const auto place = fields_.find(key); place != fields_.end())
        return place->second;
    spend(type.parts);
    return fields_[key] = lay_out(*this, type, packing).field;
}

void Translation::build_in(ir::Block& block, const std::function<void()>& fill) {
    const ir::Builder outer = std::exchange(build, ir::Builder(shader, block));
    build.line = outer.line;
    fill();
    build = outer;
}

void Translation::build_if(Value condition, const std::function<void()>& fill) {
    ir::Instruction& choice = build.insert({.op = Op::if_, .operands = {condition}, .blocks = {{}, {}}});
    build_in(choice.blocks[0], fill);
    for (ir::Block& arm : choice.blocks)
        if (arm.instructions.empty() || !ir::has(ir::terminator(arm).op, ir::trait::ends_block))
            build_in(arm, [&] { build.insert({.op = Op::yield}); });
}

void Translation::build_loop(ir::Hint hint, const std::function<void()>& fill_trip) {
    build_in(build.insert({.op = Op::loop, .hint = hint, .blocks = {ir::Block()}}).blocks[0], [&] {
        fill_trip();
        build.insert({.op = Op::continue_});
    });
}

void translate_instruction(Translation& t, const Instruction& in) {
    if (in.type != 0) {
        const Type& result = t.type(in.type);
        if (result.pointee != nullptr)
            t.require_supported(*result.pointee);
        else
            t.require_value_type(result);
    }
    check_operand_types(t, in);
    t.build.precise = t.is_all_precise || t.module.has(in.result, spv::DecorationNoContraction);
    try {
        for (const auto family : {translate_image, translate_pixel, translate_memory, translate_composite,
                                  translate_conversion, translate_arithmetic, translate_extended, translate_matrix,
                                  translate_synchronisation, translate_subgroup, translate_integer_dot}) {
            if (!family(t, in))
                continue;
            if (t.must_flush_denormals)
                flush_denormal_result(t, in);
            return;
        }
    } catch (const NoWideForm&) {
        t.refuse("this {} is not supported on 64-bit numbers", spelling(in.op));
    }
    t.refuse("the instruction {} is not supported", spelling(in.op));
}

}
