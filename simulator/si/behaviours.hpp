#pragma once

#include "simulator/engine/ops.hpp"
#include "simulator/si/watch_plan.hpp"

namespace lanewise::sim::si {

// A scalar register's slot is its operand code, but for VCC (Allocation::storage_of). Each flag is 0 or 1 and followed
// by a zero, so that it also serves as 64 bits.
inline constexpr ScalarSlot m0_slot = m0.code();
inline constexpr ScalarSlot scc_slot = slots::scc;
inline constexpr ScalarSlot vccz_slot = slots::first_spare; // these two are worked out when they are read as data
inline constexpr ScalarSlot execz_slot = slots::first_spare + 2;
inline constexpr ScalarSlot jump_slot = slots::first_spare + 4; // the position that a computed jump goes to
inline constexpr ScalarSlot priority_slot = slots::first_spare + 5;
inline constexpr ScalarSlot passing_slot = slots::first_spare + 6; // for a dword on its way from one op to the next

// Fields of MODE.
inline constexpr uint32_t rounding_bits = 0xf;
inline constexpr uint32_t vskip_bit = 1U << 28;
inline constexpr unsigned fork_depth_shift = 29;

// Finds the current instruction's operands in a wave's files.
class Emitter : public Builder {
public:
    Emitter(Translation& translation, VectorPath vector_path, const Listing& decoded)
        : Builder(translation, vector_path), listing(decoded), lds_bytes(translation.lds_bytes) {}

    const Listing& listing;
    const uint32_t lds_bytes;
    const RowSlot staging = spare_rows(6); // two rows for each source
    AtomicOrder atomic_order = AtomicOrder::by_workgroup;
    bool carry_is_unread = false;

    const Site& site() const { return listing[position()]; }
    const Instruction& instruction() const { return site().instruction; }
    const OpcodeInfo& row() const { return site().row(); }
    uint32_t next_position() const { return listing.position_of(site().next); }

    // For VCCZ, EXECZ and lds_direct this emits an op.
    ScalarSlot scalar(Slot slot);
    ScalarSlot scalar(Operand operand) const { return listing.allocation().storage_of(operand); }

    // The bits of a source that is a constant.
    std::optional<uint64_t> constant_in(Slot slot) const;

    RowSlot vector(Slot slot) const;

    // Where a vector instruction finds a source as rows, with its modifiers applied. This may emit ops.
    RowSlot vector_source(Slot slot);
    InputModifier modifier_of(Slot slot) const;
};

// For handlers that look at their instruction.
const Listing& listing_of(const Context& context);
inline const Site& site_of(const Context& context, const Op& op) { return listing_of(context)[op.position]; }

// What the table's meaning column names. Each function emits the ops for the current instruction.
namespace behaviours {

// ARITH rows.
void scalar_arithmetic(Emitter& emitter);
void vector_arithmetic(Emitter& emitter);

// LOAD, STORE and ATOMIC rows.
void data_share_access(Emitter& emitter, const Access& access);
void buffer_access(Emitter& emitter, const Access& access);
void image_atomic(Emitter& emitter, const Access& access);

// DOES rows.
inline void nop(Emitter& /*emitter*/) {}
inline void unsupported(Emitter& emitter) { ops::refuse(emitter, emitter.row().mnemonic); }
inline void end_program(Emitter& emitter) { ops::end_wave(emitter); }
inline void barrier(Emitter& emitter) { ops::barrier(emitter, emitter.next_position()); }
void branch(Emitter& emitter);
void jump(Emitter& emitter);
void fork(Emitter& emitter);
void join(Emitter& emitter);
void get_pc(Emitter& emitter);
void get_register(Emitter& emitter);
void set_register(Emitter& emitter);
void set_vskip(Emitter& emitter);
void set_priority(Emitter& emitter);
void typed_access(Emitter& emitter);
void memory_time(Emitter& emitter);
void scalar_load(Emitter& emitter);
void scalar_move_relative(Emitter& emitter);
void vector_move_relative(Emitter& emitter);
void read_lane(Emitter& emitter);
void read_first_lane(Emitter& emitter);
void write_lane(Emitter& emitter);
void ds_swizzle(Emitter& emitter);
void interpolate(Emitter& emitter);
void export_values(Emitter& emitter);
void image_sample(Emitter& emitter);
void image_level(Emitter& emitter);
void image_size(Emitter& emitter);
void image_load(Emitter& emitter);
void image_store(Emitter& emitter);

}

// The bits of MODE that some instruction of the program may write.
uint32_t mode_bits_written(const Listing& listing);

// Leaves the value of the operand lds_direct in passing_slot.
void emit_direct_read(Emitter& emitter);

// The VGPRs that an image instruction may read as its address, whatever its descriptor, and those that it does read.
RegisterRange image_address_reach(const Listing& listing, const Site& site);
RegisterRange image_address_used(const Listing& listing, const Site& site, Files files);

// Emits the checks that come before an instruction.
void emit_watch(Emitter& emitter, Watch watch);

void report_register_index(Context& context, const Op& op, LaneMask lanes, char file, uint64_t index, unsigned count);

}
