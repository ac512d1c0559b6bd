#pragma once

#include "compiler/frontend/translate/translation.hpp"

// Builds the ShaderInterface: the blocks and images that a shader declares, and what its code does with them.
namespace lanewise::compiler::spirv {

// Gives a slot to each block, used or not, and defines the pointer to it. Push constants wait for their first use,
// because a module may hold those of other entry points too.
void declare_blocks(Translation& t);
Pointer declare_block(Translation& t, const Instruction& variable);

enum class Access : uint8_t { read, write };
void note_access(Translation& t, const Pointer& pointer, Access access);

// Call when all code is translated.
void finish_blocks(Translation& t);

}
