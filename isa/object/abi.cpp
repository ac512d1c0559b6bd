#include "isa/object/abi.hpp"

#include "support/format.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

namespace lanewise::object {
namespace {

constexpr unsigned min_code_object_version = 4, max_code_object_version = 6;

// libclc 19's library for mesa3d is correct. Release 22's reads the workgroup size and count from a 36-byte header
// before the arguments, which mesa3d does not have, so it gets the arguments themselves and no launch can satisfy it.
// Release 21 moved these functions, and is not known to be correct.
constexpr unsigned first_faulty_libclc = 21;

// 0 if clang did not make the object.
unsigned get_clang_version(const ObjectFile& object) {
    constexpr std::string_view prefix = "clang version ";
    unsigned version = 0;
    for (const std::string_view comment : get_comments(object)) {
        if (const size_t start = comment.find(prefix); start != comment.npos)
            std::from_chars(comment.data() + start + prefix.size(), comment.data() + comment.size(), version);
    }
    return version;
}

// Assembly need not state a version, which leaves the field at 2. A real version 2 has amd_kernel_code_t headers.
std::string find_hsa_error(const ObjectFile& object) {
    const unsigned version = get_code_object_version(object);
    const bool is_unstated =
        object.abi_version == 0 && !std::ranges::contains(object.symbols, kernel_symbol, &Symbol::type);
    if (is_unstated || (version >= min_code_object_version && version <= max_code_object_version))
        return "";
    return std::format("amdhsa code object version {} is not supported; only versions {} to {} are", version,
                       min_code_object_version, max_code_object_version);
}

// The object does not record which library it links, or whether it links one.
std::string find_mesa_error(const ObjectFile& object) {
    const unsigned version = get_clang_version(object);
    if (version < first_faulty_libclc || std::ranges::contains(get_comments(object), mesa_abi_comment))
        return "";
    return std::format(
        "the amdgcn-mesa-mesa3d ABI of clang {0} is not supported: libclc {0} reads get_local_size() and "
        "get_num_groups() from the kernel's own arguments. Run the .cl file itself, or make the object "
        "with 'lanewise compile KERNEL.cl -o KERNEL.o'",
        version);
}

}

std::vector<std::string_view> get_comments(const ObjectFile& object) {
    std::vector<std::string_view> comments;
    if (const Section* section = object.find(".comment")) {
        for (const auto comment : std::views::split(section->bytes, '\0')) {
            if (!comment.empty())
                comments.emplace_back(comment);
        }
    }
    return comments;
}

std::string find_abi_error(const ObjectFile& object) {
    switch (object.os) {
    case Os::hsa: return find_hsa_error(object);
    case Os::none: // hand-written assembly with an amd_kernel_code_t
    case Os::mesa: return find_mesa_error(object);
    case Os::pal: return "the amdpal ABI is not supported for kernels; use amdhsa or mesa3d";
    }
    return std::format("the ELF OS ABI {} is not supported for kernels; use amdhsa or mesa3d", unsigned(object.os));
}

}
