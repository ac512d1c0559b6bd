#pragma once

#include "isa/target.hpp"

#include <elf.h>

#include <array>
#include <optional>
#include <vector>

// An ELF object in memory: what the assembler makes and the loader takes. Numbers are ELF's, and those of LLVM's
// AMDGPUUsage.
namespace lanewise::object {

inline constexpr size_t max_image_bytes = size_t{256} << 20;
inline constexpr uint64_t code_alignment = 256; // the hardware keeps a program's address without its low byte

inline constexpr uint8_t kernel_symbol = 10;    // STT_AMDGPU_HSA_KERNEL: an amd_kernel_code_t lies there
inline constexpr uint32_t lds_section = 0xff00; // SHN_AMDGPU_LDS

// Code with no kernel header leaves the first two words of its scratch descriptor to the driver, under these names.
inline constexpr std::array<std::string_view, 2> scratch_symbols{"SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"};

enum class Os : uint8_t { none = 0, hsa = 64, pal = 65, mesa = 66 };

enum class RelocationType : uint8_t {
    none,
    abs32_lo,
    abs32_hi,
    abs64,
    rel32,
    rel64,
    abs32,
    gotpcrel,
    gotpcrel32_lo,
    gotpcrel32_hi,
    rel32_lo,
    rel32_hi,
    relative64 = 13,
};

struct RelocationKind {
    enum class Base : uint8_t { absolute, place, table_from_place, image };

    RelocationType type;
    std::string_view suffix; // in assembly, if it has one
    Base base;
    uint8_t bytes;
    uint8_t shift;
};

std::span<const RelocationKind> relocation_kinds();
const RelocationKind* find_relocation(uint64_t type);
inline const RelocationKind& relocation_kind(RelocationType type) {
    return *find_relocation(static_cast<uint64_t>(type));
}

struct Symbol {
    std::string name; // empty for a section's start
    uint32_t section = SHN_UNDEF;
    uint64_t value = 0; // from the section's start
    uint64_t size = 0;
    uint8_t type = STT_NOTYPE;
    uint8_t binding = STB_LOCAL;
    uint8_t visibility = STV_DEFAULT;

    bool is_alias() const { return name.ends_with("$local"); } // LLVM's second name for a function
};

struct Relocation {
    uint64_t offset = 0; // its bytes lie within the section
    const RelocationKind* kind = nullptr;
    Symbol symbol;
    int64_t addend = 0;
};

struct Section {
    std::string name;
    uint32_t type = SHT_NULL;
    uint64_t flags = 0;
    uint64_t alignment = 1;
    uint64_t address = 0; // in a linked object
    std::string bytes;
    std::vector<Relocation> relocations;

    bool is_loaded() const { return (flags & SHF_ALLOC) != 0; }
    bool is_code() const { return is_loaded() && (flags & SHF_EXECINSTR) != 0; }
};

struct ObjectFile {
    Target target = default_target();
    Os os = Os::none;
    uint8_t abi_version = 0;
    bool is_linked = false;
    std::vector<Section> sections{1}; // the first is ELF's null section
    std::vector<Symbol> symbols;

    const Section* find(std::string_view name) const;

    // Otherwise a relocation's addend lies in the bytes that it replaces.
    bool has_explicit_addends() const { return os == Os::hsa; }
};

// `file` is blamed in the InputError for anything but an object for a supported chip.
ObjectFile read_elf(std::string_view bytes, const std::string& file);
std::string write_elf(const ObjectFile& object);

// Little-endian numbers of up to 8 bytes, which must lie within `bytes`.
uint64_t number_at(std::string_view bytes, size_t offset, size_t size);
void put_number(std::string& bytes, size_t offset, size_t size, uint64_t value);

std::vector<uint32_t> words_of(std::string_view bytes);
std::string_view bytes_of(std::span<const uint32_t> words);

constexpr uint64_t aligned(uint64_t offset, uint64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

}
