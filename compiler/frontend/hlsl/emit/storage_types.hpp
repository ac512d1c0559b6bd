#pragma once

#include "compiler/frontend/frontend.hpp"
#include "compiler/frontend/hlsl/emit/layout.hpp"
#include "compiler/frontend/hlsl/emit/scalar.hpp"
#include "compiler/frontend/hlsl/emit/type.hpp"

namespace lanewise::compiler::hlsl {

// The SPIR-V type that holds an HLSL type under one layout. An HLSL row is a SPIR-V column, so that m[i] is one step
// of an access chain in both. A vector of one component is a scalar.
struct StorageType {
    Id id = 0;
    std::vector<const StorageType*> children; // a structure's members, or the one element, row or component
    uint32_t child_count = 0;
    bool is_leaf = false; // a scalar, a texture or a sampler
    Footprint footprint;
    std::vector<uint32_t> offsets; // of a structure's members

    // These differ for a leaf that SPIR-V cannot hold as it is: a boolean in a buffer, or an integer in a matrix there.
    ScalarType value_type = ScalarType::u32;
    ScalarType stored_type = ScalarType::u32;

    const StorageType& get_child(uint32_t index) const { return *children[children.size() == 1 ? 0 : index]; }
};

struct BlockMember {
    std::string_view name;
    Type type;
    SourceLocation location;
    std::optional<uint32_t> offset; // if the source gives one
};

class StorageTypes {
public:
    explicit StorageTypes(Builder& builder) : builder_(builder) {}

    const StorageType& get(const Type& type, Layout layout = Layout::none);

    // A new structure type, which the caller may decorate as a block.
    const StorageType& create_structure(std::string_view name, std::span<const BlockMember> members, Layout layout);
    const StorageType& create_array(const StorageType& element, uint32_t length, std::optional<uint64_t> stride);

    std::vector<BlockMember> get_members(const Structure& structure) const;

    std::map<const Declaration*, uint32_t> explicit_offsets; // of the members that have [[vk::offset]]
    SpirvModule::MemberTypes member_types;

private:
    const StorageType& get_scalar(ScalarType value_type, ScalarType stored_type);
    const StorageType& create_vector(const StorageType& component, uint32_t size, Layout layout);
    StorageType make_matrix(const Type& type, Layout layout);
    StorageType make_object(const Type& type, Layout layout);
    const StorageType& create(const Type& type, Layout layout);
    void decorate_member(Id structure, uint32_t index, const Type& type, Layout layout);
    const StorageType& keep(StorageType storage) { return types_.emplace_back(std::move(storage)); }

    Builder& builder_;
    std::deque<StorageType> types_;
    std::map<std::array<uintptr_t, 4>, const StorageType*> cache_;
};

// The 32-bit type that SPIR-V reads and writes a texture's components as. A 64-bit component is two uints.
ScalarType get_texel_type(const Type& texture, const SourceLocation& location);

}
