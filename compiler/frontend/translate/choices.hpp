#pragma once

#include "compiler/frontend/translate/translation.hpp"

// Code that chooses at run time: between 0 and 1, among values, or among cases.
namespace lanewise::compiler::spirv {

// Has `make` build `count` words for each of `choices` cases, and gives those of the case that `index` picks.
Scalars choose(Translation& t, Value index, uint32_t choices, size_t count,
               const std::function<Scalars(uint32_t)>& make);

// The element at a dynamic index. Any element will do for an index that is out of range.
Value pick(ir::Builder& build, std::span<const Value> elements, Value index);

inline Value to_word(ir::Builder& build, Value value) {
    const bool is_boolean = build.shader().values.type(value) == ir::Type::boolean;
    return is_boolean ? build(Op::select, value, build.word(1), build.word(0)) : value;
}

inline Value to_boolean(ir::Builder& build, Value value) {
    return build.shader().values.type(value) == ir::Type::boolean ? value : build(Op::ine, value, build.word(0));
}

}
