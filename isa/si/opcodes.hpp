#pragma once

#include "isa/si/profiles.hpp"

#include <string_view>

// What each opcode is. All of it comes from the rows under isa/si/table.
namespace lanewise::si {

enum class Opcode : uint16_t {
#define OP(mnemonic, ...) mnemonic,
#include "isa/si/table/all.inc"
#undef OP
};

enum class Format : uint8_t {
    sop2,
    sopk,
    sop1,
    sopc,
    sopp,
    smrd,
    vop2,
    vop1,
    vopc,
    vop3,
    vintrp,
    ds,
    mubuf,
    mtbuf,
    mimg,
    exp
};

constexpr bool is_scalar_alu(Format format) { return format <= Format::sopc; }
constexpr bool is_vector_alu(Format format) { return format >= Format::vop2 && format <= Format::vop3; }
constexpr bool is_buffer(Format format) { return format == Format::mubuf || format == Format::mtbuf; }
constexpr bool is_vector_memory(Format format) { return is_buffer(format) || format == Format::mimg; }
constexpr bool is_vector(Format format) { return format >= Format::vop2; }

// Instructions of one class take equally long on any one chip.
enum class Timing : uint8_t {
    scalar,
    scalar_slow,
    control,
    branch,
    full_rate,
    convert,
    fused,
    quarter_rate,
    double_add,
    double_multiply,
    interpolate,
    scalar_memory,
    data_share,
    vector_memory,
    export_data,
};

enum class Flag : uint32_t {
    none = 0,
    commutes = 1 << 0,   // the first two sources may change places
    reversed = 1 << 1,   // the arithmetic takes the first two sources in the other order
    short_only = 1 << 2, // there is no VOP3 form
    branches = 1 << 3,   // it may go to the label in its immediate
    jumps = 1 << 4,      // it may go to an address held in registers
    stops = 1 << 5,      // it never goes on to the next instruction
    relative_source = 1 << 6,
    relative_destination = 1 << 7,
    loads = 1 << 8,
    stores = 1 << 9,
    atomic = loads | stores,
    compares = 1 << 10,          // the data is a new value and then one to compare with; only the first is returned
    two_offsets = 1 << 11,       // two accesses, whose offsets count values rather than bytes
    stride64 = 1 << 12,          // those offsets count 64 values
    operand_in_memory = 1 << 13, //
    global_only = 1 << 14,       // it needs the gds bit
    gathers = 1 << 15,           // it returns four values whatever its dmask
};

constexpr Flag operator|(Flag a, Flag b) { return Flag{static_cast<uint32_t>(a) | static_cast<uint32_t>(b)}; }

struct OpcodeInfo {
    const char* mnemonic;
    Format format;
    uint16_t gfx6; // the opcode field in that format
    const Profile& profile;
    Timing timing;
    Flag flags;
    const char* help;

    // Whether it has every one of `wanted`.
    constexpr bool has(Flag wanted) const { return (flags | wanted) == flags; }

    // Whether Instruction::vop3 chooses between two encodings.
    constexpr bool has_two_forms() const {
        return is_vector_alu(format) && format != Format::vop3 && !has(Flag::short_only);
    }
};

namespace table {

using enum Flag;

inline constexpr OpcodeInfo rows[] = {
#define OP(mnemonic, format, gfx6, profile, timing, flags, meaning, help)                                              \
    {#mnemonic, Format::format, gfx6, profiles::profile, Timing::timing, flags, help},
#include "isa/si/table/all.inc"
#undef OP
};

}

inline constexpr size_t opcode_count = std::size(table::rows);

constexpr const OpcodeInfo& info(Opcode opcode) { return table::rows[static_cast<size_t>(opcode)]; }

// `mnemonic` is in lower case, with no _e32 or _e64.
std::optional<Opcode> find_opcode(std::string_view mnemonic);

}
