#pragma once

#include "isa/object/image.hpp"
#include "isa/program.hpp"

namespace lanewise::object {

// Fills in `files` and `lines` from the object's DWARF, as far as that can be read: no result depends on them.
void read_line_table(const ObjectFile& object, const Image& image, DebugInfo& debug);

}
