#pragma once

#include "isa/r600/syntax.hpp"
#include "simulator/engine/ops.hpp"
#include "simulator/r600/listing.hpp"

#include <deque>

namespace lanewise::sim::r600 {

// R600 has no scalar registers, so the first scalar slots are free for the rest of a wave's state.
inline constexpr ScalarSlot loop_index_slot = 0;
inline constexpr ScalarSlot cf_index_slot = 1;       // the first of two, which pick resources and banks
inline constexpr ScalarSlot predicate_zero_slot = 4; // the active lanes that are not in slots::predicate
inline constexpr ScalarSlot outcome_slot = 6;        // of the current group's PRED_SET
inline constexpr ScalarSlot next_exec_slot = 8;      // the lanes that stay active when the clause ends
inline constexpr ScalarSlot failed_slot = 10;        // and those that do not
inline constexpr ScalarSlot spare_slot = 12;         // for two dwords on their way from one op to the next
inline constexpr ScalarSlot active_lanes_slot = 14;  // while a pixel mode has other lanes take part
inline constexpr ScalarSlot picked_buffer_slot = 16; // a BufferSlots' worth, when an index register picks it

// What lasts only as long as an ALU clause. No branch enters one, so all this is known without running it.
struct ClauseState {
    Locks locks;
    std::array<uint8_t, kcache_sets> bank_index{};
    std::array<std::optional<RowSlot>, slot_count> forwarded; // where the group before left its results: PV and PS
    std::array<std::deque<RowSlot>, 2> queues;
    bool has_predicate = false; // until a group sets it, it is true in the active lanes
    bool has_next_exec = false;
    bool has_failed_lanes = false;
};

// What a fetch leaves for later samples of its clause.
struct TextureState {
    using Vector = std::array<std::optional<RowSlot>, 3>;

    std::array<Vector, 2> gradients;
    Vector offsets;
    Vector cube; // in the first, which of an array
};

// Where the scalars that describe a bound buffer are.
struct BufferSlots {
    static constexpr unsigned count = 8;

    ScalarSlot first = 0;
    const BoundBuffer* bound = nullptr; // null if only a run can tell which

    ScalarSlot descriptor() const { return first; }
    ScalarSlot scale() const { return first + 4; } // as ops::scale_index takes it
    ScalarSlot format() const { return first + 6; }
};

// An index that is larger gives an offset which is past the end of any buffer, even with an instruction's own added.
constexpr uint32_t highest_index(uint32_t stride) { return stride <= 1 ? UINT32_MAX : (UINT32_MAX - 0x20000) / stride; }

enum class BufferKind : uint8_t { resource, rat, bank };

// Rows that are handed out and taken back while code is translated.
class RowPool {
public:
    RowSlot take(Builder& builder);
    void give_back(RowSlot row) { free_.push_back(row); }

private:
    std::vector<RowSlot> free_;
};

// Finds the current site's operands in a wave's files.
class Emitter : public Builder {
public:
    Emitter(Translation& translation, VectorPath vector_path, const Listing& decoded, const Launch& given_launch,
            Memory& given_memory, Fidelity given_fidelity);

    const Listing& listing;
    const Launch& launch;
    Memory& memory;
    const Fidelity fidelity;
    const uint32_t lds_bytes;
    const ScalarSlot every_lane = constant(all_lanes);
    const ScalarSlot zero = constant(0);
    const RowSlot staging = spare_rows(8); // for one instruction: a pair for each source, and one for a result

    Stage stage = Stage::compute;
    AtomicOrder atomic_order = AtomicOrder::by_workgroup;
    uint32_t stack_entries = 0;
    std::map<unsigned, uint32_t> return_buffers; // for each RAT that has one, where it is in a wave's scratch
    ClauseState clause;
    TextureState texture_state;
    RowPool pool;

    const Site& site() const { return listing[position()]; }
    const CfInstruction& cf() const { return listing.code()[site().cf]; }

    // A spare row that stays as it is through the next site too, which may read it as PV.
    RowSlot temporary();
    void start_site();

    RowSlot gpr(unsigned number, unsigned channel) const { return register_row(number * channels + channel); }

    // With an index, these two go through a temporary. A write then takes place in `finish_writes`.
    RowSlot read_gpr(unsigned number, unsigned channel, std::optional<RowSlot> index, ScalarSlot lanes = slots::exec);
    RowSlot write_gpr_later(unsigned number, unsigned channel, std::optional<RowSlot> index,
                            ScalarSlot lanes = slots::exec);
    void finish_writes();
    void reverse_pending_writes() { std::ranges::reverse(pending_writes_); }

    RowSlot address_row(unsigned channel); // of AR
    RowSlot row_of_scalar(ScalarSlot slot);
    RowSlot row_of_constant(uint32_t bits);
    std::optional<RowSlot> loop_index_if(bool is_relative);

    // `index_register` is 1 or 2 to add one to `number`. If nothing is bound there, the wave stops.
    BufferSlots buffer(BufferKind kind, unsigned number, unsigned index_register = 0);

    // An access to `buffer` at the byte offsets in a row.
    BufferOperands access_at(BufferSlots buffer, RowSlot offsets, uint32_t immediate = 0);

private:
    struct PendingWrite {
        unsigned gpr;
        unsigned channel;
        std::optional<RowSlot> index;
        RowSlot from;
        ScalarSlot lanes;
    };

    std::array<std::vector<RowSlot>, 2> temporaries_; // this site's and the one before's
    std::vector<PendingWrite> pending_writes_;
    std::optional<RowSlot> more_address_rows_; // AR.y, AR.z and AR.w
    std::map<BufferKind, ScalarSlot> buffer_tables_;
    std::map<std::pair<BufferKind, unsigned>, ScalarSlot> described_;
};

// For handlers that look at their instruction.
const Listing& listing_of(const Context& context);

// Each of these emits the ops for the current site.
void emit_control_flow(Emitter& emitter);
void emit_group(Emitter& emitter);
void emit_fetch(Emitter& emitter);
void emit_memory_access(Emitter& emitter);
void finish_alu_clause(Emitter& emitter);
void start_fetch_clause(Emitter& emitter);
void emit_export(Emitter& emitter);
void emit_texture_fetch(Emitter& emitter, const FetchInstruction& fetch);

// An atomic leaves what it found in `old`.
void emit_image_write(Emitter& emitter, const Image& image, const std::array<RowSlot, channels>& data, RowSlot old);

// Has `emit` make ops for the lanes that the instruction's valid-pixel or whole-quad mode chooses.
void in_pixel_mode(Emitter& emitter, void (*emit)(Emitter&));

RowSlot source_row(Emitter& emitter, const FetchInstruction& fetch, unsigned number);
std::array<RowSlot, channels> destination_rows(Emitter& emitter, const FetchInstruction& fetch, unsigned burst = 0);

// Gives each channel what it picks of `values`, which are followed by zeros.
void deliver(Emitter& emitter, const FetchInstruction& fetch, std::span<const RowSlot> values, uint32_t one = 1);

bool may_branch(const CfInstruction& cf);
bool changes_exec(const CfInstruction& cf); // when it ends, other than by branching

// An LDS operation, or the GDS operation with the same opcode. Returns the rows that hold its results.
struct SharedRequest {
    AluOp op;
    std::array<RowSlot, 3> sources;
    uint32_t base = 0; // in bytes
    uint8_t second_offset = 0;
    ScalarSlot lanes = slots::exec;
    bool is_global = false;
};
FixedList<RowSlot, 2> emit_shared_access(Emitter& emitter, const SharedRequest& request);
void emit_global_share_access(Emitter& emitter, const FetchInstruction& fetch);

const Access* access_of(AluOp op);
const Access* access_of(RatOp op);
bool returns_old_value(RatOp op);

// Moves between a row and the GPRs that each lane's index picks.
struct RelativeOperands {
    RowSlot row;
    RowSlot index;
    ScalarSlot lanes;
    uint32_t gpr;
    uint32_t channel;
    uint32_t gprs;
};
void emit_relative_move(Emitter& emitter, const RelativeOperands& operands, bool writes);

// Emits a warning for the lanes in which `group` reads a GPR that the group before it wrote through AR.
void check_reads_after_relative_write(Emitter& emitter, const Group& group);

}
