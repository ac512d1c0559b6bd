#pragma once

#include "isa/object/kernel.hpp"

#include <map>

// amdhsa describes its kernels' arguments in a note: MessagePack in an object, and YAML in assembly.
namespace lanewise::object {

// By the symbol of each kernel's descriptor. Throws an InputError if the note is damaged.
std::map<std::string, Signature> read_signatures(const ObjectFile& object);

// The directive that makes the note in this section, if there is one.
std::string metadata_directive(const Section& section);

// The whole note, for text that starts at `where`.
std::string metadata_note(const std::string& yaml, const Location& where);

}
