#include "compiler/frontend/interface/blocks.hpp"

#include "compiler/frontend/instructions/pointers.hpp"
#include "compiler/frontend/limits.hpp"

#include <algorithm>
#include <charconv>

namespace lanewise::compiler::spirv {
namespace {

spv::StorageClass storage_of(const Instruction& variable) { return static_cast<spv::StorageClass>(variable[0]); }

const Type& contents_of(const Translation& t, const Instruction& variable) { return *t.type(variable.type).pointee; }

// An array of images or blocks that has no size ends with the last element that the job names.
const Type& sized_contents_of(Translation& t, const Instruction& variable) {
    constexpr uint32_t length_with_no_job = 8;
    const Type& type = contents_of(t, variable);
    if (type.kind != Field::Kind::array || type.count != 0)
        return type;
    uint32_t length = 0;
    for (const std::string_view name : t.options.resource_names) {
        const std::string_view stem = name.substr(0, name.find('['));
        uint32_t index = 0;
        std::from_chars(name.data() + std::min(stem.size() + 1, name.size()), name.data() + name.size(), index);
        if (stem == t.module.name(variable.result) || stem == t.module.name(type.child(0).id))
            length = std::max(length, std::min(index, limits::images) + 1);
    }
    return t.keep(array_type(type.child(0), length != 0 ? length : length_with_no_job));
}

bool was_given_binding(const Module& module, std::string_view name) {
    return !module.source.lists_bound || std::ranges::contains(module.source.bound, name);
}

bool has_push_constants(const Translation& t) {
    return std::ranges::contains(t.shader.interface.blocks, Block::Kind::push_constant, &Block::kind);
}

uint32_t next_slot(const Translation& t) { return static_cast<uint32_t>(t.shader.interface.blocks.size()); }

void add_block(Translation& t, Block block) {
    if (next_slot(t) == limits::blocks)
        t.refuse("the shader has more blocks than the limit of {}", limits::blocks);
    if (block.kind == Block::Kind::push_constant && has_push_constants(t))
        t.refuse("a shader may use only one block of push constants, or else loose uniforms");
    block.member_used.resize(block.layout.children.size());
    block.member_has_default.resize(block.layout.children.size());
    t.shader.interface.blocks.push_back(std::move(block));
}

// Each element of an array of blocks is a buffer of its own, so only the first goes by the array's binding.
void add_elements(Translation& t, const Type& type, const Block& block, const std::string& indices, bool is_first) {
    if (type.kind == Field::Kind::structure) {
        Block element = block;
        element.name += indices;
        element.instance += indices;
        element.has_binding &= is_first;
        return add_block(t, std::move(element));
    }
    if (type.count == 0)
        t.refuse("only the outermost size of an array of blocks may be left out");
    for (uint32_t i = 0; i < type.count; ++i)
        add_elements(t, type.child(0), block, std::format("{}[{}]", indices, i), is_first && i == 0);
}

Block describe_block(const Translation& t, const Instruction& variable, const Type& type) {
    const Module& module = t.module;
    Block block{.name = std::string(module.name(type.id)), .instance = std::string(module.name(variable.result))};
    if (storage_of(variable) == spv::StorageClassPushConstant)
        block.kind = Block::Kind::push_constant;
    else if (storage_of(variable) == spv::StorageClassUniform && !module.has(type.id, spv::DecorationBufferBlock))
        block.kind = Block::Kind::uniform;

    const auto binding = module.decoration(variable.result, spv::DecorationBinding);
    block.set = module.decoration(variable.result, spv::DecorationDescriptorSet).value_or(0);
    block.binding = binding.value_or(0);
    block.has_binding = binding && was_given_binding(module, block.name);

    // OpenGL's shared and packed layouts are the implementation's choice. Ours is Vulkan's default.
    const Packing packing = module.has({type.id, 0}, spv::DecorationOffset) ? Packing::declared
                            : block.kind == Block::Kind::uniform            ? Packing::std140
                                                                            : Packing::std430;
    block.layout = lay_out(t, type, packing).field;
    return block;
}

// Slang wraps a matrix or an array in a structure, in order to lay it out.
void unwrap(const Module& module, const Type& type, Field& field) {
    for (uint32_t i = 0; i < field.children.size(); ++i)
        unwrap(module, type.child(i), field.children[i]);
    const std::string_view name = module.name(type.id);
    if (type.count == 1 && (name.starts_with("_MatrixStorage_") || name.starts_with("_Array_"))) {
        Field inner = std::move(field.children[0]);
        inner.name = field.name;
        inner.offset += field.offset;
        field = std::move(inner);
    }
}

// An HLSL buffer has only its variable's name. Its type and member are the compiler's, and shared with other buffers.
void present_as_hlsl(const Module& module, const Type& type, Block& block) {
    unwrap(module, type, block.layout);
    if (block.kind != Block::Kind::storage || block.instance.empty() || block.layout.children.size() != 1)
        return;
    block.name = block.instance;
    block.layout.children[0].name = "data";
}

// HLSL's registers t0 and u0 both become binding 0, and are not two views of one buffer.
void unbind_clashes(std::vector<Block>& blocks) {
    const std::vector<Block> before = blocks;
    for (Block& block : blocks)
        block.has_binding &=
            std::ranges::count_if(before, [&](const Block& other) { return block.shares_buffer_with(other); }) <= 1;
}

void add_images(Translation& t, const Type& type, const std::string& name, ImageBinding& next) {
    if (type.image) {
        ImageBinding& image = t.shader.interface.images.emplace_back(*type.image);
        image.name = name;
        std::tie(image.set, image.binding, image.has_binding) = std::tie(next.set, next.binding, next.has_binding);
        // In Vulkan, all the elements of an array have one binding, which cannot tell them apart.
        next.has_binding &= t.module.source.api == Api::opengl;
        next.binding += next.has_binding ? 1 : 0;
    } else if (type.kind == Field::Kind::array && type.count == 0) {
        t.refuse("only the outermost size of an array of images may be left out");
    }
    for (uint32_t i = 0; i < type.count && type.images != 0; ++i)
        add_images(t, type.child(i), name + step_name(t.module, type, i), next);
}

ImageChoice declare_images(Translation& t, const Instruction& variable, const Type& type) {
    const auto first = static_cast<uint32_t>(t.shader.interface.images.size());
    if (type.images > limits::images - first)
        t.refuse("the shader has more images and samplers than the limit of {}", limits::images);
    const std::string name(t.module.name(variable.result));
    const auto binding = t.module.decoration(variable.result, spv::DecorationBinding);
    ImageBinding next{.set = t.module.decoration(variable.result, spv::DecorationDescriptorSet).value_or(0),
                      .binding = binding.value_or(0),
                      .has_binding = binding && was_given_binding(t.module, name)};
    // Only names tell an array's elements apart, so it needs one even if the module has been stripped.
    const bool needs_name = name.empty() && !type.image;
    if (type.images != 0)
        add_images(t, type, needs_name ? std::format("set{}_binding{}", next.set, next.binding) : name, next);
    return {first, first + type.images};
}

void set_defaults(const Translation& t, Block& block, const Pointer& uniform, const Scalars& values) {
    block.member_has_default[*uniform.member] = true;
    for_each_scalar(*uniform.type, *uniform.field, uniform.offset,
                    [&, next = values.begin()](const Type&, uint32_t offset) mutable {
                        block.defaults.resize(std::max<size_t>(block.defaults.size(), offset / 4 + 1));
                        block.defaults[offset / 4] |= t.shader.values.constant_bits(*next++).value_or(0)
                                                      << offset % 4 * 8;
                    });
}

// HLSL's uniforms with initializers. A member that has none is undefined in the block's.
void set_block_defaults(Translation& t, const Pointer& block, const Scalars& values) {
    for (uint32_t member = 0; member < block.type->count; ++member) {
        Pointer uniform = block;
        step_to_member(t, uniform, member);
        const auto first = values.begin() + block.type->scalars_before(member);
        if (uniform.type->scalars != 0 && t.shader.values.constant_bits(*first))
            set_defaults(t, t.shader.interface.blocks[block.slot], uniform, {first, first + uniform.type->scalars});
    }
}

bool holds_scalars(const Field& field) {
    return field.kind == Field::Kind::scalar || std::ranges::any_of(field.children, holds_scalars);
}

// OpenGL lets a structure hold samplers, which take no room in the block.
void drop_images(Field& field) {
    std::erase_if(field.children, [](const Field& child) { return !holds_scalars(child); });
    std::ranges::for_each(field.children, drop_images);
}

// Makes one block of variables that OpenGL declares outside any.
void gather(Translation& t, Block block, const std::vector<const Instruction*>& variables) {
    Layout layout{.field = {.kind = Field::Kind::structure}};
    for (const Instruction* variable : variables)
        add_member(layout, t.module.name(variable->result), lay_out(t, contents_of(t, *variable), Packing::std430),
                   t.module.decoration(variable->result, spv::DecorationOffset));
    if (layout.size > INT32_MAX)
        t.refuse("the loose uniforms are larger than the limit of 2 GiB");
    const Field& field = t.keep(block.layout = std::move(layout.field));
    drop_images(block.layout);
    const uint32_t slot = next_slot(t);
    add_block(t, std::move(block));
    for (uint32_t member = 0; member < variables.size(); ++member) {
        const Instruction& variable = *variables[member];
        const Field& place = field.children[member];
        Pointer pointer{
            Pointer::Space::buffer, slot, &contents_of(t, variable), &place, place.offset, {}, false, member};
        pointer.image = declare_images(t, variable, *pointer.type);
        t.define(variable.result, pointer);
        if (variable.operands.size() > 1)
            set_defaults(t, t.shader.interface.blocks[slot], pointer, t.value(variable[1]));
    }
}

// Variables of unsupported types are left out: they are refused if and where they are used.
std::vector<const Instruction*> variables_in(const Translation& t, std::initializer_list<spv::StorageClass> classes) {
    std::vector<const Instruction*> found;
    for (const Instruction& in : t.module.globals)
        if (in.op == spv::OpVariable && std::ranges::contains(classes, storage_of(in)) &&
            contents_of(t, in).refusal.empty() && !t.module.has(in.result, spv::DecorationBuiltIn))
            found.push_back(&in);
    return found;
}

void declare_atomic_counters(Translation& t) {
    std::map<uint32_t, std::vector<const Instruction*>> by_binding;
    for (const Instruction* counter : variables_in(t, {spv::StorageClassAtomicCounter}))
        by_binding[t.module.decoration(counter->result, spv::DecorationBinding).value_or(0)].push_back(counter);
    // Counters have bindings of their own, which say nothing about storage blocks with the same numbers.
    for (const auto& [binding, counters] : by_binding)
        gather(t, {.name = std::format("{}{}", atomic_counters_name, binding), .binding = binding}, counters);
}

}

Pointer declare_block(Translation& t, const Instruction& variable) {
    Pointer pointer{.space = Pointer::Space::buffer, .slot = next_slot(t), .type = &sized_contents_of(t, variable)};
    const Type* type = pointer.type;
    for (; type->kind == Field::Kind::array; type = &type->child(0))
        ++pointer.block_dimensions;
    if (type->kind != Field::Kind::structure)
        t.refuse("invalid SPIR-V: a buffer's type is not a structure");
    Block block = describe_block(t, variable, *type);
    pointer.field = &t.keep(block.layout);
    if (t.module.is_from_hlsl)
        present_as_hlsl(t.module, *type, block);
    add_elements(t, *pointer.type, block, "", true);
    pointer.coherent = is_coherent(t.module, variable.result);
    pointer.end_slot = next_slot(t);
    if (variable.operands.size() > 1 && block.kind == Block::Kind::uniform && pointer.block_dimensions == 0)
        set_block_defaults(t, pointer, t.value(variable[1]));
    return pointer;
}

void declare_blocks(Translation& t) {
    for (const Instruction* variable : variables_in(t, {spv::StorageClassUniform, spv::StorageClassStorageBuffer})) {
        t.build.line = variable->line;
        t.define(variable->result, declare_block(t, *variable));
    }
    if (t.module.is_from_hlsl)
        unbind_clashes(t.shader.interface.blocks);
    declare_atomic_counters(t);
    std::vector<const Instruction*> uniforms;
    for (const Instruction* variable : variables_in(t, {spv::StorageClassUniformConstant})) {
        const Type& type = sized_contents_of(t, *variable);
        if (type.scalars != 0)
            uniforms.push_back(variable);
        else
            t.define(variable->result, {.space = Pointer::Space::image,
                                        .type = &type,
                                        .field = &t.field_of(type, Packing::elements),
                                        .coherent = is_coherent(t.module, variable->result),
                                        .image = declare_images(t, *variable, type)});
    }
    if (!uniforms.empty())
        gather(t, {.kind = Block::Kind::push_constant, .name = "Uniforms"}, uniforms);
}

void note_access(Translation& t, const Pointer& pointer, Access access) {
    Block& block = t.shader.interface.blocks[pointer.slot];
    if (pointer.member)
        block.member_used[*pointer.member] = true;
    else
        block.member_used.assign(block.member_used.size(), true);
    if (access == Access::write && block.kind != Block::Kind::storage)
        t.refuse("invalid SPIR-V: it writes to the read-only block '{}'", block.name);
    block.written |= access == Access::write;
}

void finish_blocks(Translation& t) {
    if (const auto unused = variables_in(t, {spv::StorageClassPushConstant}); !unused.empty() && !has_push_constants(t))
        declare_block(t, *unused[0]);
    for (Block& block : t.shader.interface.blocks)
        for (const Block& other : t.shader.interface.blocks)
            block.written |= other.written && block.shares_buffer_with(other);
}

}
