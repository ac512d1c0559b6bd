#include "compiler/frontend/translate/variables.hpp"

#include "compiler/frontend/instructions/memory.hpp"
#include "compiler/frontend/interface/blocks.hpp"
#include "compiler/frontend/interface/built_ins.hpp"
#include "compiler/frontend/interface/varyings.hpp"
#include "compiler/frontend/limits.hpp"
#include "compiler/frontend/source/source_rewrites.hpp"
#include "compiler/frontend/translate/constants.hpp"
#include "compiler/frontend/translate/handles.hpp"

namespace lanewise::compiler::spirv {
namespace {

uint32_t source_variable(Translation& t, Id id, const Type& type, std::string function) {
    std::vector<DebugInfo::Variable>& all = t.shader.source_variables;
    const auto [known, is_new] = t.source_variables.try_emplace(id, static_cast<uint32_t>(all.size()));
    if (is_new) {
        all.push_back({t.field_of(type, Packing::tight), std::move(function)});
        all.back().type.name = t.module.name(id);
    }
    return known->second;
}

// The only initialiser that shared memory can have is zero. The invocations take its dwords in turn.
void clear_shared(Translation& t, uint32_t start, uint32_t end) {
    ir::Builder& b = t.build;
    const Extent& size = t.shader.group_size;
    const Temporary next(t.shader, ir::Type::word);
    next.store(b, b(Op::imul, read_built_in(t, spv::BuiltInLocalInvocationIndex, 0), b.word(4)));
    t.build_loop(ir::Hint::none, [&] {
        const Value address = next.load(b);
        t.build_if(b(Op::uge, address, b.word(end - start)), [&] { b.insert({.op = Op::break_}); });
        b.insert({.op = Op::store_shared, .operands = {address, b.word(0)}, .offset = start});
        next.store(b, b(Op::iadd, address, b.word(4 * size[0] * size[1] * size[2])));
    });
    b.insert({.op = Op::barrier});
}

Pointer allocate_shared(Translation& t, const Instruction& variable, const Type& type) {

    const uint32_t start = t.shader.shared_bytes;
    const uint64_t end = start + (lay_out(t, type, Packing::tight).size + 3) / 4 * 4;
    if (end > limits::shared_bytes)
        t.refuse("'{}' brings shared memory to {} bytes, over the limit of {}", t.module.name(variable.result), end,
                 limits::shared_bytes);
    t.shader.source_variables[source_variable(t, variable.result, type, "")].shared_offset = start;
    t.shader.shared_bytes = static_cast<uint32_t>(end);
    if (variable.operands.size() > 1)
        t.build_in(t.prologue, [&] { clear_shared(t, start, t.shader.shared_bytes); });
    return {.space = Pointer::Space::shared,
            .type = &type,
            .field = &t.field_of(type, Packing::tight),
            .offset = start,
            .coherent = is_coherent(t.module, variable.result)};
}

Pointer allocate_private(Translation& t, const Instruction& variable) {
    const Pointer pointer = new_variable(t, *t.type(variable.type).pointee);
    name_variable(t, pointer, variable.result,
                  variable[0] == spv::StorageClassFunction ? t.function_name(t.function) : "");
    if (variable.operands.size() > 1)
        store(t, pointer, t.value(variable[1]));
    else if (t.module.source.zeroes_variables)
        store(t, pointer, blank_value(t, *pointer.type, false));
    return pointer;
}

Pointer allocate_in_prologue(Translation& t, const Instruction& variable) {
    Pointer pointer;
    t.build_in(t.prologue, [&] { pointer = allocate_private(t, variable); });
    return pointer;
}

// glslang copies a constant array into a read-only variable for each place that indexes it at run time. A large one
// is worth filling just once. A small one is cheaper to fill again than to keep in registers throughout.
bool is_large_table(const Translation& t, const Instruction& variable) {
    constexpr size_t largest_refilled = 16;
    return variable.operands.size() > 1 && t.module.has(variable.result, spv::DecorationNonWritable) &&
           t.value(variable[1]).size() > largest_refilled;
}

}

Pointer new_variable(Translation& t, const Type& type) {
    t.require_value_type(type);
    t.spend(type.scalars);
    Pointer pointer{.slot = static_cast<uint32_t>(t.shader.variables.size()),
                    .type = &type,
                    .field = &t.field_of(type, Packing::elements)};
    t.shader.variables.push_back(
        {.type = type.is_boolean() ? ir::Type::boolean : ir::Type::word, .size = std::max(type.scalars, 1U)});
    pointer.image = add_holders(t, type.images);
    return pointer;
}

void name_variable(Translation& t, const Pointer& variable, Id id, std::string function) {
    ir::Variable& named = t.shader.variables[variable.slot];
    named.name = t.module.name(id);
    named.element_names = scalar_names(t.module, *variable.type, named.name);
    if (!named.name.empty() && named.name != argument_copy && named.name != indexed_copy &&
        !named.name.starts_with(zero_variable_prefix))
        named.source = source_variable(t, id, *variable.type, std::move(function));
}

Pointer allocate_local(Translation& t, const Instruction& variable) {
    if (!is_large_table(t, variable))
        return allocate_private(t, variable);
    const Id contents = variable[1];
    if (!t.tables.contains(contents))
        t.tables[contents] = allocate_in_prologue(t, variable);
    return t.tables[contents];
}

Pointer allocate_global(Translation& t, const Instruction& variable) {
    const Type& type = *t.type(variable.type).pointee;
    t.require_supported(type);
    if (const auto built_in = t.module.decoration(variable.result, spv::DecorationBuiltIn);
        built_in && !is_varying(t, variable)) {
        check_built_in_width(t, static_cast<spv::BuiltIn>(*built_in), type);
        return {Pointer::Space::built_in, *built_in, &type, &t.field_of(type, Packing::elements)};
    }
    switch (const auto storage = static_cast<spv::StorageClass>(variable[0])) {
    case spv::StorageClassPrivate: return allocate_in_prologue(t, variable);
    case spv::StorageClassInput:
    case spv::StorageClassOutput: return declare_varying(t, variable, allocate_in_prologue(t, variable));
    case spv::StorageClassWorkgroup: return allocate_shared(t, variable, type);
    case spv::StorageClassPushConstant: return declare_block(t, variable);
    default:
        t.refuse("'{}' has the storage class {}, which is not supported", t.module.name(variable.result),
                 spelling(storage));
    }
}

}
