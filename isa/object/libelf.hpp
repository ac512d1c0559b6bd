#pragma once

#include <gelf.h>

#include <memory>
#include <string>

namespace lanewise::object {

using ElfHandle = std::unique_ptr<Elf, decltype(&elf_end)>;

// `image` must outlive the handle, and libelf may write to it.
inline ElfHandle open_elf(std::string& image) {
    elf_version(EV_CURRENT);
    return {elf_memory(image.data(), image.size()), elf_end};
}

}
