#include "compiler/frontend/hlsl/semantic/resources.hpp"

#include "compiler/frontend/hlsl/emit/memory.hpp"
#include "compiler/frontend/hlsl/library/methods.hpp"
#include "compiler/frontend/hlsl/semantic/expressions.hpp"
#include "compiler/frontend/limits.hpp"

#include <ranges>

namespace lanewise::compiler::hlsl {
namespace {

constexpr std::string_view loose_block_name = "$Global";

// DXC's names, in the order of spv::ImageFormat from Rgba32f on.
constexpr std::string_view image_format_names =
    "rgba32f rgba16f r32f rgba8 rgba8snorm rg32f rg16f r11g11b10f r16f rgba16 rgb10a2 rg16 rg8 r16 r8 rgba16snorm "
    "rg16snorm rg8snorm r16snorm r8snorm rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i r8i rgba32ui rgba16ui "
    "rgba8ui r32ui rgb10a2ui rg32ui rg16ui rg8ui r16ui r8ui";

Layout choose_layout(const Context& context, spv::StorageClass storage_class, bool holds_constants) {
    if (context.uses_dx_layout)
        return holds_constants ? Layout::direct3d_constant : Layout::direct3d_storage;
    return storage_class == spv::StorageClassUniform ? Layout::vulkan_constant : Layout::vulkan_storage;
}

spv::StorageClass choose_storage_class(const Attributes& attributes, bool is_constant_buffer) {
    if (!is_constant_buffer)
        return spv::StorageClassStorageBuffer;
    return find_attribute(attributes, "vk::push_constant") != nullptr ? spv::StorageClassPushConstant
                                                                      : spv::StorageClassUniform;
}

// The number of a register is the binding, whatever its letter. Returns the descriptor set.
uint32_t decorate_binding(Context& context, Id variable, const Attributes& attributes, const Declarator& declarator) {
    std::optional<uint32_t> binding = declarator.register_index;
    uint32_t descriptor_set = declarator.register_space;
    if (const Attribute* attribute = find_attribute(attributes, "vk::binding")) {
        binding = evaluate_attribute(context, *attribute, 0);
        descriptor_set = attribute->arguments.size() > 1 ? evaluate_attribute(context, *attribute, 1) : 0;
    }
    context.builder.decorate(variable, spv::DecorationDescriptorSet, descriptor_set);
    if (binding)
        context.builder.decorate(variable, spv::DecorationBinding, binding);
    return descriptor_set;
}

uint32_t decorate_resource(Context& context, Id id, const Variable& variable) {
    if (variable.has(Modifier::coherent))
        context.builder.decorate(id, spv::DecorationCoherent);
    return decorate_binding(context, id, variable.declaration.attributes, variable.declarator);
}

// Each buffer gets a block type of its own, since a job also knows a block by the name of its type.
const StorageType& create_block_type(Context& context, std::string_view name, const Type& buffer,
                                     spv::StorageClass storage_class) {
    const bool holds_constants = buffer.is_object(ObjectInfo::Category::constant_buffer);
    const Type element = buffer.element ? *buffer.element : make_scalar_type(ScalarKind::u32);
    if (element.count_components() == 0)
        fail_unsupported(context.location(), "buffers of empty structures are not supported");
    std::vector<BlockMember> members;
    if (holds_constants)
        members = context.types.get_members(*element.structure);
    else
        members.emplace_back("data", make_array_type(element, 0), context.location());
    const StorageType& block =
        context.types.create_structure(name, members, choose_layout(context, storage_class, holds_constants));
    context.builder.decorate(block.id, spv::DecorationBlock);
    return block;
}

Value declare_buffer(Context& context, const Variable& variable, const Type& type) {
    const ObjectInfo& info = *type.get_innermost_element().object;
    const bool is_constant_buffer =
        info.category == ObjectInfo::Category::constant_buffer && !info.has(ObjectInfo::in_storage);
    BufferResource& buffer = create_buffer(context, variable.name().text, type,
                                           choose_storage_class(variable.declaration.attributes, is_constant_buffer));
    if (buffer.storage_class != spv::StorageClassPushConstant)
        buffer.descriptor_set = decorate_resource(context, buffer.variable, variable);
    if (const Attribute* attribute = variable.find_attribute("vk::counter_binding"))
        buffer.counter_binding = evaluate_attribute(context, *attribute, 0);
    if (info.has(ObjectInfo::appends) || info.has(ObjectInfo::consumes))
        declare_counter(context, buffer);
    return {type, {}, &buffer};
}

Type apply_image_format(const Type& type, const Attribute& attribute) {
    if (type.is_array())
        return make_array_type(apply_image_format(*type.element, attribute), type.length);
    Type result = type;
    const std::string_view name = get_attribute_string(attribute);
    for (uint32_t format = spv::ImageFormatRgba32f; const auto candidate : std::views::split(image_format_names, ' ')) {
        if (std::string_view(candidate) == name)
            result.format = spv::ImageFormat(format);
        ++format;
    }
    if (result.format == spv::ImageFormatUnknown && name != "unknown")
        fail(attribute.location, "unknown image format '{}'", name);
    return result;
}

// A texture or a sampler, or an array or a structure with some.
Reference declare_handles(Context& context, const Variable& variable) {
    const Attribute* format = variable.find_attribute("vk::image_format");
    const Type type = format != nullptr ? apply_image_format(variable.type, *format) : variable.type;
    if (type.count_components() > limits::images && !type.get_innermost_element().is_structure())
        fail_unsupported(variable.name().location, "an array has more textures or samplers than the limit of {}",
                         limits::images);
    const Reference reference = create_variable(context, type, spv::StorageClassUniformConstant, variable.name().text);
    decorate_resource(context, reference.variable, variable);
    if (const Attribute* attribute = variable.find_attribute("vk::input_attachment_index"))
        context.builder.decorate(reference.variable, spv::DecorationInputAttachmentIndex,
                                 evaluate_attribute(context, *attribute, 0));
    return reference;
}

Reference declare_uniform(Context& context, const Variable& variable) {
    UniformBlock& block = *context.block;
    const Name& name = variable.name();
    std::optional<Value> default_value;
    if (variable.declarator.initializer != nullptr)
        default_value = evaluate_initializer(context, *variable.declarator.initializer, variable.type);
    if (default_value && !default_value->is_constant())
        fail(name.location, "the default value of the uniform '{}' must be constant; a variable needs 'static'",
             name.text);
    const Type& type = default_value ? default_value->type : variable.type;
    if (type.count_leaves() == 0)
        fail(name.location, "the uniform '{}' needs a size", name.text);
    const StorageType& storage = context.types.get(type, block.layout);
    const Attribute* offset = variable.find_attribute("vk::offset");
    if (default_value)
        block.defaults.emplace(block.members.size(), *default_value);
    block.members.push_back({name.text, type, name.location,
                             offset != nullptr       ? evaluate_attribute(context, *offset, 0)
                             : is_loose_block(block) ? variable.declarator.register_offset
                                                     : variable.declarator.packed_offset});
    return {type,           false,
            block.variable, block.storage_class,
            &storage,       {context.builder.get_uint(uint32_t(block.members.size() - 1))}};
}

// Members without an offset go after all those that have one.
void place_remaining_members(Context& context, UniformBlock& block) {
    const auto get_footprint = [&](const BlockMember& member) {
        return context.types.get(member.type, block.layout).footprint;
    };
    uint64_t end = 0;
    for (const BlockMember& member : block.members) {
        if (!member.offset)
            continue;
        end = std::max(end, *member.offset + get_footprint(member).size);
        if (block.layout == Layout::direct3d_constant &&
            get_member_offset(block.layout, *member.offset, get_footprint(member)) != *member.offset)
            fail(member.location, "'{}' cannot start at offset {}, where it would cross a register", member.name,
                 *member.offset);
    }
    for (BlockMember& member : block.members) {
        if (member.offset || end > INT32_MAX)
            continue;
        member.offset = uint32_t(get_member_offset(block.layout, end, get_footprint(member)));
        end = *member.offset + get_footprint(member).size;
    }
}

// The members without a default value are undefined in the block's initializer.
Id compose_defaults(Context& context, const UniformBlock& block, const StorageType& storage) {
    Words members;
    for (uint32_t i = 0; i < storage.child_count; ++i)
        members.push_back(block.defaults.contains(i)
                              ? compose(context.builder, *storage.children[i], block.defaults.at(i).components)
                              : context.builder.declare(spv::OpUndef, storage.children[i]->id, {}));
    return context.builder.declare(spv::OpConstantComposite, storage.id, members);
}

bool has_packoffset(const Declaration& block) {
    return std::ranges::any_of(block.children, [](const Declaration* child) {
        return std::ranges::any_of(child->declarators,
                                   [](const Declarator& declarator) { return declarator.packed_offset.has_value(); });
    });
}

}

BufferResource& create_buffer(Context& context, std::string_view name, const Type& type,
                              spv::StorageClass storage_class) {
    if (type.is_array() && (type.element->is_array() || type.length > limits::blocks))
        fail_unsupported(context.location(), "an array of buffers must have one dimension, and at most {} elements",
                         limits::blocks);
    const StorageType& block = create_block_type(context, name, type.get_innermost_element(), storage_class);
    BufferResource& buffer =
        context.buffers.emplace_back(std::string(name), context.builder.allocate_id(), storage_class, &block);
    if (type.is_array())
        buffer.array_length = type.length;
    context.builder.define_variable(buffer.variable, storage_class,
                                    type.is_array() ? context.types.create_array(block, type.length, {}).id : block.id,
                                    name);
    return buffer;
}

Operand declare_resource(Context& context, const Variable& variable) {
    const Type& type = variable.type;
    if (type.contains_objects() && variable.declarator.initializer != nullptr)
        fail_unsupported(variable.name().location, "a resource with an initializer must be static");
    if (type.get_innermost_element().is_buffer())
        return declare_buffer(context, variable, type);
    if (type.contains_objects())
        return declare_handles(context, variable);
    if (const Attribute* attribute = variable.find_attribute("vk::push_constant")) {
        if (!type.is_structure())
            fail(attribute->location, "push constants must be a structure, not '{}'", to_string(type));
        Type buffer_type = find_builtin_type("ConstantBuffer").value();
        buffer_type.element = std::make_shared<Type>(type);
        return declare_buffer(context, variable, buffer_type);
    }
    return declare_uniform(context, variable);
}

UniformBlock create_loose_block(Context& context) {
    return {loose_block_name, context.builder.allocate_id(), spv::StorageClassUniform,
            choose_layout(context, spv::StorageClassUniform, true)};
}

bool is_loose_block(const UniformBlock& block) { return block.name == loose_block_name; }

void finish_block(Context& context, UniformBlock& block) {
    if (block.members.empty())
        return;
    // After a [[vk::offset]], the next member simply follows.
    if (block.layout == Layout::direct3d_constant || is_loose_block(block))
        place_remaining_members(context, block);
    const StorageType& storage = context.types.create_structure(block.name, block.members, block.layout);
    context.builder.decorate(storage.id, spv::DecorationBlock);
    context.builder.define_variable(block.variable, block.storage_class, storage.id, "",
                                    block.defaults.empty() ? 0 : compose_defaults(context, block, storage));
}

// packoffset counts Direct3D's registers, so a block that uses it has Direct3D's layout.
void declare_uniform_block(Context& context, const Declaration& declaration) {
    const spv::StorageClass storage_class =
        choose_storage_class(declaration.attributes, declaration.kind == Declaration::Kind::constant_buffer);
    UniformBlock block{declaration.name().text, context.builder.allocate_id(), storage_class,
                       has_packoffset(declaration) ? Layout::direct3d_constant
                                                   : choose_layout(context, storage_class, true)};
    UniformBlock* const outer = std::exchange(context.block, &block);
    for (const Declaration* child : declaration.children)
        declare(context, *child);
    context.block = outer;
    context.builder.location = declaration.name().location;
    if (!block.defaults.empty() && storage_class != spv::StorageClassUniform)
        fail_unsupported(context.location(), "default values are not supported in a tbuffer or in push constants");
    finish_block(context, block);
    if (!block.members.empty() && storage_class != spv::StorageClassPushConstant)
        decorate_binding(context, block.variable, declaration.attributes, declaration.declarators[0]);
}

}
