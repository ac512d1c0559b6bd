#include "compiler/frontend/hlsl/emit/storage_types.hpp"

#include <algorithm>
#include <numeric>

namespace lanewise::compiler::hlsl {
namespace {

ScalarType get_float_type(ScalarType type) {
    return bytes_in(type) == 8 ? ScalarType::f64 : bytes_in(type) == 4 ? ScalarType::f32 : ScalarType::f16;
}

ScalarType get_stored_type(ScalarType type, Layout layout) {
    return type == ScalarType::boolean && layout != Layout::none ? ScalarType::u32 : type;
}

// SPIR-V's matrices have at least two rows and two columns, and hold floats. Only they can be transposed in memory, so
// in a buffer they hold the bits of other types too. Other matrices are arrays of rows, as are those whose last row
// Direct3D lets another member share.
bool is_spirv_matrix(const Type& type, Layout layout) {
    return type.is_matrix() && type.rows > 1 && type.columns > 1 &&
           (layout == Layout::none ? is_floating(type.scalar)
                                   : layout != Layout::direct3d_constant || !type.is_row_major);
}

Footprint compute_matrix_footprint(const Type& type, Layout layout) {
    const uint32_t component_size = bytes_in(get_representation(type.scalar));
    const Footprint vector = get_vector_footprint(layout, component_size, type.is_row_major ? type.columns : type.rows);
    return get_matrix_footprint(layout, vector, type.is_row_major ? type.rows : type.columns);
}

uint32_t count_texel_words(const Type& texel) {
    uint32_t count = 0;
    for (const Type& component : get_component_types(texel, {}))
        count += bytes_in(get_representation(component.scalar)) == 8 ? 2 : 1;
    return count;
}

// Atomics need an integer image to declare a format. A job gives that of a float image.
spv::ImageFormat get_image_format(const Type& texture, ScalarType texel_type) {
    if (texture.format != spv::ImageFormatUnknown || !texture.object->has(ObjectInfo::writable) || is_float(texel_type))
        return texture.format;
    const size_t index = std::min(count_texel_words(*texture.element), 3U) - 1;
    return texel_type == ScalarType::i32
               ? std::array{spv::ImageFormatR32i, spv::ImageFormatRg32i, spv::ImageFormatRgba32i}[index]
               : std::array{spv::ImageFormatR32ui, spv::ImageFormatRg32ui, spv::ImageFormatRgba32ui}[index];
}

void check_size(uint64_t size, const SourceLocation& location) {
    if (size > INT32_MAX)
        fail(location, "a block or variable is larger than the limit of 2 GiB");
}

void check_overlaps(const StorageType& structure, std::span<const BlockMember> members) {
    std::vector<size_t> order(members.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t index) { return structure.offsets[index]; });
    for (size_t i = 1; i < order.size(); ++i) {
        const size_t first = order[i - 1], second = order[i];
        if (structure.offsets[first] + structure.children[first]->footprint.size > structure.offsets[second])
            fail(members[second].location, "'{}' at offset {} overlaps '{}'", members[second].name,
                 structure.offsets[second], members[first].name);
    }
}

}

ScalarType get_texel_type(const Type& texture, const SourceLocation& location) {
    const ScalarType type = get_representation(get_component_types(*texture.element, location).at(0).scalar);
    if (count_texel_words(*texture.element) > 4)
        fail(location, "a texel of '{}' has more than 16 bytes", to_string(texture));
    if (bytes_in(type) == 8)
        return ScalarType::u32;
    return is_float(type) ? ScalarType::f32 : is_signed_integer(type) ? ScalarType::i32 : ScalarType::u32;
}

const StorageType& StorageTypes::get(const Type& type, Layout layout) {
    const uint32_t shape = uint32_t(type.kind) | uint32_t(get_representation(type.scalar)) << 4 | type.rows << 8 |
                           type.columns << 12 | uint32_t(layout) << 16 | type.is_row_major << 20 | type.format << 24;
    const void* identity = type.is_structure() ? static_cast<const void*>(type.structure) : type.object;
    const bool depends_on_element = type.is_array() || type.is_object(ObjectInfo::Category::texture);
    const StorageType* element = depends_on_element ? &get(*type.element, layout) : nullptr;
    const StorageType*& storage = cache_[{shape, type.length, uintptr_t(identity), uintptr_t(element)}];
    if (storage == nullptr)
        storage = &create(type, layout);
    return *storage;
}

const StorageType& StorageTypes::create(const Type& type, Layout layout) {
    if (type.is_void())
        return keep({builder_.get_void_type()});
    if (type.is_matrix())
        return keep(make_matrix(type, layout));
    if (type.is_numeric()) {
        const ScalarType scalar = get_representation(type.scalar);
        return create_vector(get_scalar(scalar, get_stored_type(scalar, layout)), type.columns, layout);
    }
    if (type.is_array()) {
        const StorageType& element = get(*type.element, layout);
        const Footprint footprint = get_array_footprint(layout, element.footprint, type.length);
        check_size(footprint.size, builder_.location);
        if (type.element->count_components() == 0)
            fail_unsupported(builder_.location, "arrays of empty structures are not supported");
        StorageType array =
            create_array(element, type.length, layout == Layout::none ? std::nullopt : std::optional(footprint.stride));
        array.footprint = footprint;
        return keep(std::move(array));
    }
    if (!type.is_structure())
        return keep(make_object(type, layout));
    return create_structure(type.structure->name, get_members(*type.structure), layout);
}

std::vector<BlockMember> StorageTypes::get_members(const Structure& structure) const {
    std::vector<BlockMember> members;
    for (const Member& member : structure.members) {
        members.push_back({member.name(), member.type, member.declarator->name.location});
        if (explicit_offsets.contains(member.declaration))
            members.back().offset = explicit_offsets.at(member.declaration);
    }
    return members;
}

const StorageType& StorageTypes::get_scalar(ScalarType value_type, ScalarType stored_type) {
    return keep({.id = builder_.get_scalar_type(stored_type),
                 .is_leaf = true,
                 .footprint = get_vector_footprint(Layout::none, bytes_in(stored_type), 1),
                 .value_type = value_type,
                 .stored_type = stored_type});
}

const StorageType& StorageTypes::create_vector(const StorageType& component, uint32_t size, Layout layout) {
    if (size == 1)
        return component;
    return keep({.id = builder_.get_vector_type(component.stored_type, size),
                 .children = {&component},
                 .child_count = size,
                 .footprint = get_vector_footprint(layout, bytes_in(component.stored_type), size)});
}

const StorageType& StorageTypes::create_array(const StorageType& element, uint32_t length,
                                              std::optional<uint64_t> stride) {
    const spv::Op op = length == 0 ? spv::OpTypeRuntimeArray : spv::OpTypeArray;
    const Words operands = length == 0 ? Words{element.id} : Words{element.id, builder_.get_uint(length)};
    const Id id = stride ? builder_.declare_distinct(op, 0, operands) : builder_.declare(op, 0, operands);
    if (stride)
        builder_.decorate(id, spv::DecorationArrayStride, uint32_t(*stride));
    return keep({id, {&element}, length});
}

StorageType StorageTypes::make_matrix(const Type& type, Layout layout) {
    const ScalarType scalar = get_representation(type.scalar);
    const Footprint footprint = compute_matrix_footprint(type, layout);
    if (is_spirv_matrix(type, layout)) {
        const StorageType& row = create_vector(get_scalar(scalar, get_float_type(scalar)), type.columns, layout);
        return {builder_.declare(spv::OpTypeMatrix, 0, {row.id, type.rows}), {&row}, type.rows, false, footprint};
    }
    const StorageType& component = get_scalar(scalar, get_stored_type(scalar, layout));
    const bool is_transposed = layout != Layout::none && !type.is_row_major;
    const bool has_strided_row = is_transposed && type.columns > 1;
    const StorageType& row = has_strided_row ? create_array(component, type.columns, footprint.stride)
                                             : create_vector(component, type.columns, layout);
    const uint64_t row_stride = !is_transposed    ? footprint.stride
                                : has_strided_row ? footprint.stride * type.columns
                                                  : bytes_in(scalar);
    StorageType matrix =
        create_array(row, type.rows, layout == Layout::none ? std::nullopt : std::optional(row_stride));
    matrix.footprint = footprint;
    return matrix;
}

StorageType StorageTypes::make_object(const Type& type, Layout layout) {
    const ObjectInfo& info = *type.object;
    if (info.category == ObjectInfo::Category::unsupported)
        fail_unsupported(builder_.location, "the type '{}' is not supported", info.name);
    if (type.is_buffer())
        fail_unsupported(builder_.location,
                         "a buffer cannot be copied into a variable or a structure, or returned; pass the '{}' to a "
                         "function instead",
                         to_string(type));
    if (layout != Layout::none)
        fail_unsupported(builder_.location, "a buffer cannot hold a '{}'", to_string(type));
    if (info.category == ObjectInfo::Category::sampler)
        return {.id = builder_.declare(spv::OpTypeSampler, 0, {}), .is_leaf = true};
    const ScalarType texel_type = get_texel_type(type, builder_.location);
    const bool is_sampled = !info.has(ObjectInfo::writable) && info.dimension != spv::DimSubpassData;
    const Words operands{builder_.get_scalar_type(texel_type),
                         info.dimension,
                         0,
                         info.has(ObjectInfo::arrayed),
                         info.has(ObjectInfo::multisampled),
                         is_sampled ? 1U : 2U,
                         get_image_format(type, texel_type)};
    return {.id = builder_.declare(spv::OpTypeImage, 0, operands), .is_leaf = true};
}

void StorageTypes::decorate_member(Id structure, uint32_t index, const Type& type, Layout layout) {
    const Type& innermost = type.get_innermost_element();
    const bool is_matrix = is_spirv_matrix(innermost, layout);
    if (is_matrix) {
        builder_.decorate_member(structure, index,
                                 innermost.is_row_major ? spv::DecorationColMajor : spv::DecorationRowMajor);
        builder_.decorate_member(structure, index, spv::DecorationMatrixStride,
                                 uint32_t(compute_matrix_footprint(innermost, layout).stride));
    }
    if (innermost.scalar == ScalarKind::boolean || (is_matrix && !is_floating(innermost.scalar)))
        member_types[{structure, index}] = get_representation(innermost.scalar);
}

const StorageType& StorageTypes::create_structure(std::string_view name, std::span<const BlockMember> members,
                                                  Layout layout) {
    StorageType structure{.child_count = uint32_t(members.size())};
    Words member_ids;
    uint64_t end = 0;
    uint32_t alignment = 1;
    for (const BlockMember& member : members) {
        const StorageType& child = get(member.type, layout);
        const uint64_t offset = member.offset ? *member.offset : get_member_offset(layout, end, child.footprint);
        const uint32_t component_size = child.footprint.component_size;
        if (member.offset &&
            offset % (component_size != 0 ? component_size : std::min(child.footprint.alignment, 8U)) != 0)
            fail(member.location, "the offset {} is not aligned for '{}'", offset, to_string(member.type));
        end = std::max(end, offset + child.footprint.size);
        alignment = std::max(alignment, child.footprint.alignment);
        check_size(end, member.location);
        structure.children.push_back(&child);
        structure.offsets.push_back(uint32_t(offset));
        member_ids.push_back(child.id);
    }
    check_overlaps(structure, members);
    structure.footprint = get_structure_footprint(layout, end, alignment);
    structure.id = builder_.declare_distinct(spv::OpTypeStruct, 0, member_ids);
    builder_.set_name(structure.id, name);
    for (uint32_t i = 0; i < members.size(); ++i) {
        builder_.set_member_name(structure.id, i, members[i].name);
        if (layout == Layout::none)
            continue;
        builder_.decorate_member(structure.id, i, spv::DecorationOffset, structure.offsets[i]);
        decorate_member(structure.id, i, members[i].type, layout);
    }
    return keep(std::move(structure));
}

}
