#pragma once

#include "compiler/frontend/translate/translation.hpp"

// Images and samplers as values. HLSL copies them, passes them, returns them and keeps them in structures.
namespace lanewise::compiler::spirv {

const Handle& handle_of(const Translation& t, Id id);

// Makes room in a new variable for the handles that its type has.
ImageChoice add_holders(Translation& t, uint32_t count);

// One for each image and sampler of the type that is pointed to.
std::vector<Handle> load_handles(Translation& t, const Pointer& pointer);
void store_handles(Translation& t, const Pointer& pointer, std::span<const Handle> handles);

// For an instruction that has only moved a value's scalars about, does the same with its handles.
void carry_handles(Translation& t, const Instruction& in);

}
