#pragma once

#include "isa/fixed_list.hpp"
#include "isa/r600/opcodes.hpp"

#include <optional>
#include <vector>

// An R600 program is a list of control-flow instructions. Those that compute or load point to a clause: a run of ALU
// groups or of fetches, which a wave runs from start to end with no branch.
namespace lanewise::r600 {

inline constexpr unsigned max_gprs = 128; // each has four channels
inline constexpr unsigned channels = 4;
inline constexpr std::string_view channel_names = "xyzw";

enum class Slot : uint8_t { x, y, z, w, t };
inline constexpr unsigned slot_count = 5;
inline constexpr std::string_view slot_names = "xyzwt";

// The selectors of an ALU source that are neither GPRs nor constants from a buffer.
namespace sel {
enum : uint16_t {
    queue_a = 219, // the head of an LDS output queue
    queue_b,
    queue_a_pop, // the same, and removes it
    queue_b_pop,
    lds_direct_a,
    lds_direct_b,
    time_high = 227,
    time_low,
    mask_high,
    mask_low,
    hw_wave_id,
    simd_id,
    se_id,
    hw_group_id,
    wave_id_in_group,
    waves_in_group,
    alu_odd,
    loop_index,
    parameter_base_address = 240,
    new_primitive_mask,
    primitive_mask_high,
    primitive_mask_low,
    double_one_low,
    double_one_high,
    double_half_low,
    double_half_high,
    zero,
    one,
    integer_one,
    integer_minus_one,
    half,
    literal, // the channel says which of the group's
    pv,      // the previous group's result in the vector slot that the channel names
    ps,      // its result in the trans slot
    first_parameter = 448,
    first_file_constant = 512, // R600 and R700 encode these from 256, where later chips have kcache sets 2 and 3
};
}

inline constexpr unsigned file_constants = 256;
inline constexpr unsigned kcache_sets = 4;
inline constexpr unsigned kcache_line = 16;                  // four-channel constants
inline constexpr unsigned kcache_set_size = 2 * kcache_line; // when it locks two lines

struct Source {
    uint16_t selector = 0;
    uint8_t channel = 0;
    bool relative = false; // the instruction's index is added to the selector
    bool negate = false;
    bool absolute = false; // applied before `negate`

    static constexpr Source gpr(unsigned index, unsigned channel) { return {uint16_t(index), uint8_t(channel)}; }
    static constexpr Source kcache(unsigned set, unsigned index, unsigned channel) {
        return {uint16_t((set < 2 ? 128 : 192) + set * kcache_set_size + index), uint8_t(channel)};
    }

    constexpr bool is_gpr() const { return selector < max_gprs; }
    constexpr bool is_kcache() const {
        return (selector >= 128 && selector < 192) || (selector >= 256 && selector < 320);
    }
    constexpr unsigned kcache_set() const { return (selector - (selector < 256 ? 128 : 192)) / kcache_set_size; }
    constexpr unsigned kcache_index() const { return selector % kcache_set_size; }
    constexpr bool is_file_constant() const { return selector >= sel::first_file_constant; }
    constexpr bool is_parameter() const { return selector >= sel::first_parameter && !is_file_constant(); }
    constexpr bool is_forwarded() const { return selector == sel::pv || selector == sel::ps; }
    constexpr bool is_queue() const { return selector >= sel::queue_a && selector <= sel::queue_b_pop; }
    constexpr bool is_constant() const {
        return is_kcache() || is_file_constant() || (selector >= sel::zero && selector <= sel::literal);
    }

    bool operator==(const Source&) const = default;
};

// By selector, from sel::zero.
inline constexpr std::array<uint32_t, 5> inline_constant_bits{0, 0x3f800000, 1, 0xffffffff, 0x3f000000};

std::optional<Source> inline_constant(uint32_t bits);

enum class OutputModifier : uint8_t { none, times2, times4, half };

// Which lanes an instruction acts in, by their predicate.
enum class PredicateSelect : uint8_t { off, reserved, zero, one };

// What a relative operand adds.
enum class IndexMode : uint8_t { ar_x, ar_y, ar_z, ar_w, loop, global, global_ar_x };

struct AluInstruction {
    AluOp op = AluOp::nop;
    std::array<Source, 3> src;
    uint8_t dst_gpr = 0;
    uint8_t dst_channel = 0; // also chooses the slot, whether or not anything is written
    bool dst_relative = false;
    bool write = false; // always true in the op3 form, and never in the LDS form
    bool clamp = false;
    OutputModifier omod = OutputModifier::none;
    uint8_t bank_swizzle = 0; // the cycle in which each source is read; see read_ports.hpp
    PredicateSelect predicate = PredicateSelect::off;
    IndexMode index_mode = IndexMode::ar_x;
    bool update_exec = false;      // lanes whose predicate fails become inactive when the clause ends
    bool update_predicate = false; // later groups of the clause see the new predicate
    uint8_t lds_offset = 0;        // in dwords, for LDS operations with a second address
    bool fog_merge = false;        // R600's: the result is packed into an exported colour

    std::span<const Source> sources() const { return std::span(src).first(info(op).sources().size()); }
    bool is_relative() const;
    bool uses_address_register() const {
        return is_relative() && (index_mode < IndexMode::loop || index_mode == IndexMode::global_ar_x);
    }
    unsigned address_channel_used() const { return index_mode < IndexMode::loop ? unsigned(index_mode) : 0; }

    // What a MOVA loads: a channel of AR, or on Cayman perhaps one of the two index registers, by its destination.
    std::optional<unsigned> address_channel_loaded(Generation generation) const;
    std::optional<unsigned> index_register_loaded(Generation generation) const;

    bool operator==(const AluInstruction&) const = default;
};

inline constexpr unsigned max_literals = 4;

// Instructions that issue together. All read their sources before any writes.
struct Group {
    FixedList<AluInstruction, slot_count> instructions;
    FixedList<uint32_t, max_literals> literals; // padded to an even number in the encoding

    // In 64-bit units, as a clause's length is counted.
    unsigned size() const { return static_cast<unsigned>(instructions.size() + (literals.size() + 1) / 2); }

    bool operator==(const Group&) const = default;
};

// What a fetch or an export takes for one channel: 0 to 3 are x to w.
namespace pick {
enum : uint8_t { zero = 4, one = 5, masked = 7 };
}
using Swizzle = std::array<uint8_t, channels>;

namespace data_format {
enum : uint8_t { r8 = 1, r16 = 5, r32 = 13, rg32 = 29, rgb32 = 47, rgba32 = 34 };
}

// Fields that its format lacks keep their defaults.
struct FetchInstruction {
    enum class Index : uint8_t { vertex, instance, plain }; // what the address counts, and so which base is added
    enum class Numbers : uint8_t { normalised, integer, scaled };

    FetchOp op = FetchOp::vfetch;
    uint8_t resource = 0; // the buffer or texture; for GDS, the UAV
    uint8_t src_gpr = 0;
    Swizzle src_swizzle{}; // a vertex fetch has one address, and a memory read two
    uint8_t src_relative = 0;
    uint8_t dst_gpr = 0; // for SEMFETCH, the low bits of the semantic
    Swizzle dst_swizzle{};
    uint8_t dst_relative = 0;
    bool whole_quad = false;
    bool alternate_constants = false;
    uint8_t resource_index = 0; // 1 or 2 adds a control-flow index register to `resource`

    // Vertex fetches and memory reads.
    Index index = Index::vertex;
    bool use_resource_format = false; // the next four come from the resource instead
    uint8_t data_format = 0;
    Numbers numbers = Numbers::normalised;
    bool is_signed = false;
    bool no_zero = false; // of signed normalised numbers: they are spread evenly, so that none is zero
    uint16_t offset = 0;  // in bytes; for a memory read, the array's base in elements
    uint8_t endian_swap = 0;
    bool no_stride = false;
    bool mega_fetch = false;
    uint8_t mega_fetch_count = 0;
    uint8_t structured = 0; // Cayman's: the address has two parts

    // Memory reads.
    uint8_t element_size = 0; // in dwords, less one
    uint16_t array_size = 0;
    uint8_t burst_count = 0;
    bool uncached = false;
    bool indexed = false;
    bool to_lds = false;
    bool coalesced = false;

    // Textures.
    uint8_t modifier = 0;   // fine gradients, or the component to gather
    bool fractions = false; // BC_FRAC_MODE, before Evergreen
    uint8_t sampler = 0;
    uint8_t sampler_index = 0;
    uint8_t lod_bias = 0;
    uint8_t normalised = 0;                 // a bit for each coordinate that runs from 0 to 1
    std::array<uint8_t, 3> texel_offsets{}; // five bits each, signed, in half texels

    // The global data share.
    uint8_t second_src_gpr = 0;
    bool consume = false;
    bool broadcast_first = false;

    bool operator==(const FetchInstruction&) const = default;
};

// A window on a constant buffer, which holds for one ALU clause.
struct KcacheLock {
    enum class Mode : uint8_t { none, one_line, two_lines, loop_relative };

    Mode mode = Mode::none;
    uint8_t bank = 0;
    uint8_t line = 0;

    bool operator==(const KcacheLock&) const = default;
};

struct CfInstruction {
    enum class Condition : uint8_t { active, never, boolean, not_boolean };

    // The bits of `type` for a write to memory. For an export it is 0 for a pixel, 1 a position, 2 a parameter.
    enum WriteType : uint8_t { indexed = 1, acknowledged = 2 };

    CfOp op = CfOp::nop;
    uint32_t address = 0; // of its clause or its target, in 64-bit units: so a target's is its place in the list
    uint8_t count = 0;    // as encoded; for a clause, its length less one
    bool barrier = true;  // earlier instructions finish first
    bool end_of_program = false;
    bool valid_pixel_mode = false;
    bool whole_quad_mode = false;

    uint8_t pop_count = 0;
    uint8_t constant = 0;
    Condition condition = Condition::active;
    uint8_t jump_table = 0;
    uint8_t call_count = 0; // what a call adds to the nesting, before Evergreen

    // ALU clauses. ALU_EXTENDED holds sets 2 and 3 for the clause after it, and the bank indices of all four.
    std::array<KcacheLock, 2> kcache;
    std::array<uint8_t, kcache_sets> bank_index{};
    bool alternate_constants = false;
    bool uses_waterfall = false; // R600's: lanes may index different constants

    // Exports and writes to memory.
    uint8_t type = 0;
    uint8_t gpr = 0;
    bool gpr_relative = false;
    uint8_t index_gpr = 0;
    uint8_t element_size = 0; // in dwords, less one
    uint8_t burst_count = 0;  // registers, less one
    uint16_t array_base = 0;
    uint16_t array_size = 0;
    uint8_t channel_mask = 0;
    Swizzle swizzle{};
    bool mark = false; // WAIT_ACK waits for it
    RatOp rat_op = RatOp::nop;
    uint8_t rat = 0;
    uint8_t rat_index = 0;

    std::vector<Group> groups;
    std::vector<FetchInstruction> fetches;

    // Cayman has an instruction for it, and ignores the bit, which LLVM still sets.
    bool ends_program(Generation generation) const {
        return info(CfOp::cf_end).exists_on(generation) ? op == CfOp::cf_end : end_of_program;
    }

    bool has_clause() const { return info(op).format == CfFormat::alu || info(op).format == CfFormat::fetch; }

    // The address in bytes of one of its groups or fetches, as line tables and findings give it.
    uint32_t address_of(size_t member) const;

    bool operator==(const CfInstruction&) const = default;
};

using Code = std::vector<CfInstruction>;

// The four sets that the ALU clause at `position` can read.
std::array<KcacheLock, kcache_sets> kcache_locks(const Code& code, size_t position);

}
