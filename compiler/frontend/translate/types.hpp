#pragma once

#include "compiler/frontend/spirv/module.hpp"

namespace lanewise::compiler::spirv {

// A type as the translator sees it: a tree whose leaves are the scalars of a value, in order.
struct Type {
    Id id = 0;
    Field::Kind kind = Field::Kind::structure; // void is an empty structure
    ScalarType scalar = ScalarType::u32;       // of a scalar
    uint32_t count = 0;                        // components, columns, elements or members; 0 if sized at run time
    std::vector<const Type*> children;         // a structure's members, or else the one component, column or element
    const Type* pointee = nullptr;

    uint32_t scalars = 0; // a 64-bit number counts as two. This and the next stop at the largest uint32_t
    uint32_t parts = 1;   // the nodes of the tree
    unsigned depth = 1;
    bool has_coherent_member = false;
    bool has_open_array = false;    // one that is sized at run time
    bool has_narrow_scalar = false; // of 8 or 16 bits

    // Textures, samplers and storage images have no scalars. They are counted apart, as the leaves of the same tree.
    std::optional<ImageBinding> image;
    uint32_t images = 0;
    bool is_subpass_input = false;

    // Why nothing can have this type. Declaring it does no harm, so the refusal waits for a use, which has a line.
    std::string refusal;

    bool is_boolean() const { return kind == Field::Kind::scalar && scalar == ScalarType::boolean; }
    bool is_wide() const { return kind == Field::Kind::scalar && scalars == 2; }
    const Type& leaf() const { return children.empty() ? *this : children[0]->leaf(); } // the first scalar
    const Type& child(uint32_t index) const { return *children.at(kind == Field::Kind::structure ? index : 0); }
    uint32_t scalars_before(uint32_t index) const;
    uint32_t images_before(uint32_t index) const;
};

class Translation;

bool declares_type(spv::Op op);
Type make_type(Translation& translation, const Instruction& declaration);

Type array_type(const Type& element, uint32_t count);

bool is_coherent(const Module& module, Subject subject);

// What leads from a value to one of its parts: ".colour", "[2]" or ".x".
std::string step_name(const Module& module, const Type& type, uint32_t index);

// Names such as "light.colour.x" for the scalars of a variable. None if they would just be its name and an index.
std::vector<std::string> scalar_names(const Module& module, const Type& type, const std::string& name);

}
