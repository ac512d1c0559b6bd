// Gives each part of a type its offset and stride, by one of the rules in Packing.
#include "compiler/frontend/translate/layout.hpp"

#include "compiler/frontend/translate/translation.hpp"
#include "isa/object/object_file.hpp"

#include <algorithm>

namespace lanewise::compiler::spirv {
namespace {

using Kind = Field::Kind;
using object::aligned;

constexpr uint64_t largest_size = INT32_MAX;

class Planner {
public:
    Planner(const Translation& translation, Packing packing) : t_(translation), packing_(packing) {}

    // SPIR-V describes a matrix on the structure member that holds it, however many arrays lie between.
    Layout place(const Type& type, Subject member) const {
        Layout layout = type.kind == Kind::scalar   ? scalar(type, member)
                        : type.kind == Kind::vector ? vector(type, member, size_of(type))
                        : type.kind == Kind::matrix ? matrix(type, member)
                        : type.kind == Kind::array  ? array(type, member)
                                                    : structure(type);
        if (layout.size > largest_size)
            t_.refuse("a block or variable is larger than the limit of 2 GiB");
        return layout;
    }

private:
    bool is_padded() const { return packing_ == Packing::std140 || packing_ == Packing::std430; }

    // Of each scalar in it.
    uint32_t size_of(const Type& type) const {
        return packing_ == Packing::elements ? type.leaf().scalars : bytes_in(type.leaf().scalar);
    }
    uint32_t word_size() const { return packing_ == Packing::elements ? 1 : 4; }

    // Of `count` such scalars in a row.
    uint32_t alignment_of(const Type& type, uint32_t count) const {
        return is_padded() ? size_of(type) * std::bit_ceil(count) : std::min(size_of(type), word_size());
    }

    // Of an array, matrix or structure whose parts have this alignment.
    uint32_t aggregate_alignment(uint32_t inner) const {
        return std::max(inner, packing_ == Packing::std140 ? 16U : 1U);
    }

    std::optional<uint32_t> declared(Subject subject, spv::Decoration which, uint32_t alignment) const {
        if (packing_ != Packing::declared)
            return std::nullopt;
        const auto bytes = t_.module.decoration(subject, which);
        if (!bytes || *bytes % alignment != 0)
            t_.refuse("each offset and stride in a block must be given, and be a multiple of {}", alignment);
        return bytes;
    }

    // The validator checks this only for Vulkan's own environment.
    void refuse_overlap(uint64_t stride, uint64_t scalars) const {
        if (packing_ == Packing::declared && stride < std::max<uint64_t>(scalars, 1))
            t_.refuse("invalid SPIR-V: a stride of {} makes the elements of an array or a matrix overlap", stride);
    }

    Layout scalar(const Type& type, Subject member) const {
        const std::vector<std::string>& booleans = t_.module.source.boolean_members;
        const bool was_boolean =
            !booleans.empty() && type.scalar == ScalarType::u32 &&
            std::ranges::contains(booleans, std::format("{}.{}", t_.module.name(member.id), t_.module.name(member)));
        const SpirvModule::MemberTypes& member_types = t_.module.source.member_types;
        const auto source_type = member_types.find({member.id, member.member.value_or(0)});
        const ScalarType scalar = source_type != member_types.end() ? source_type->second : type.scalar;
        return {{.scalar = was_boolean ? ScalarType::boolean : scalar, .stride = type.is_wide() ? word_size() : 0},
                size_of(type),
                alignment_of(type, 1)};
    }

    static Field sequence(const Type& type, uint64_t stride, Field child) {
        Field field{.kind = type.kind, .count = type.count, .stride = static_cast<uint32_t>(stride)};
        field.children.push_back(std::move(child));
        return field;
    }

    Layout vector(const Type& type, Subject member, uint32_t stride) const {
        return {sequence(type, stride, scalar(type.child(0), member).field), uint64_t{type.count} * stride,
                alignment_of(type, type.count)};
    }

    Layout matrix(const Type& type, Subject member) const {
        const Type& column = type.child(0);
        const bool row_major =
            (is_padded() || packing_ == Packing::declared) && t_.module.has(member, spv::DecorationRowMajor);
        // In memory it is an array of `count` vectors, each `length` long.
        const uint32_t count = row_major ? column.count : type.count;
        const uint32_t length = row_major ? type.count : column.count;
        const uint32_t alignment = aggregate_alignment(alignment_of(type, length)), size = size_of(type);
        const auto stride = declared(member, spv::DecorationMatrixStride, alignment)
                                .value_or(static_cast<uint32_t>(aligned(uint64_t{length} * size, alignment)));
        refuse_overlap(stride, length);
        Field column_field = vector(column, member, row_major ? stride : size).field;
        return {sequence(type, row_major ? size : stride, std::move(column_field)), uint64_t{count} * stride,
                alignment};
    }

    Layout array(const Type& type, Subject member) const {
        Layout element = place(type.child(0), member);
        const uint32_t alignment = aggregate_alignment(element.alignment);
        const uint64_t stride = declared(type.id, spv::DecorationArrayStride, alignment)
                                    .value_or(static_cast<uint32_t>(aligned(element.size, alignment)));
        refuse_overlap(stride, type.child(0).scalars);
        return {sequence(type, stride, std::move(element.field)), type.count * stride, alignment};
    }

    Layout structure(const Type& type) const {
        Layout layout{.field = {.kind = Kind::structure}, .alignment = aggregate_alignment(1)};
        for (uint32_t i = 0; i < type.count; ++i) {
            const Subject member(type.id, i);
            Layout placed = place(type.child(i), member);
            const std::optional<uint32_t> offset = declared(member, spv::DecorationOffset, placed.alignment);
            add_member(layout, t_.module.name(member), std::move(placed), offset);
        }
        layout.size = aligned(layout.size, layout.alignment);
        return layout;
    }

    const Translation& t_;
    Packing packing_;
};

}

Layout lay_out(const Translation& translation, const Type& type, Packing packing) {
    return Planner(translation, packing).place(type, 0);
}

uint32_t add_member(Layout& structure, std::string_view name, Layout member, std::optional<uint32_t> offset) {
    const uint64_t start = offset ? *offset : aligned(structure.size, member.alignment);
    member.field.name = name;
    member.field.offset = static_cast<uint32_t>(start);
    structure.field.children.push_back(std::move(member.field));
    structure.size = std::max(structure.size, start + member.size);
    structure.alignment = std::max(structure.alignment, member.alignment);
    return static_cast<uint32_t>(start);
}

}
