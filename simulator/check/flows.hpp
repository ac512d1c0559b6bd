#pragma once

#include "simulator/check/tracker.hpp"
#include "simulator/engine/ops.hpp"

// The ops that follow undefined values from register to register. Each function here emits one, which has to come
// before the op that does the work. They emit nothing unless values are tracked.
namespace lanewise::sim {

struct TextureRequest;

struct ScalarRange {
    ScalarSlot first = 0;
    uint8_t dwords = 0;
};

struct ScalarFlow {
    // Without a probe, it makes no difference what SCC says of the result.
    enum class Scc : uint8_t { kept, result_is_not_zero };

    ScalarRange result;
    std::array<ScalarRange, 3> sources;
    Probe probe = nullptr;
    Scc scc = Scc::kept;
};

namespace flows {

bool are_tracked(const Builder& builder);

void compute(Builder& builder, const AluShape& shape, const AluOperands& operands);
void copy(Builder& builder, RowSlot to, RowSlot from, ScalarSlot lanes = slots::exec);
void broadcast(Builder& builder, RowSlot to, ScalarSlot from);
void compute_scalar(Builder& builder, const ScalarFlow& flow);

void define(Builder& builder, RowSlot first, unsigned count = 1, ScalarSlot lanes = slots::exec);
void define_scalars(Builder& builder, ScalarRange range);

// These report. Only `bits` of each lane matter.
void require(Builder& builder, Sink sink, RowSlot first, unsigned count = 1, ScalarSlot lanes = slots::exec,
             uint32_t bits = UINT32_MAX);
void require_mask(Builder& builder, Sink sink, ScalarSlot mask);
void require_condition(Builder& builder, Condition condition);

// With `lanes`, it matters only while some are active. An undefined register is then given the value of `repair`, if
// there is one, so that the wave goes on as if the fix were there.
void require_scalars(Builder& builder, Sink sink, ScalarRange range, std::optional<ScalarSlot> lanes = {},
                     std::optional<ScalarSlot> repair = {});

// Without `select`, the first active lane.
void read_lane(Builder& builder, ScalarSlot to, RowSlot from, std::optional<ScalarSlot> select);
void write_lane(Builder& builder, RowSlot to, ScalarSlot from, ScalarSlot select);

struct Shuffle {
    // What a lane gets from one that is not active.
    enum class Idle : uint8_t { its_register, zero, undefined };

    RowSlot to;
    RowSlot from;
    std::array<uint8_t, wave_size> source_lanes{};
    Idle idle = Idle::its_register;
};
void shuffle(Builder& builder, const Shuffle& shuffle);

// Says that the op just emitted uses a Tracker itself, or changes EXEC behind the others' backs.
void fence(Builder& builder);

// For such ops. Moves one lane of a register to the same lane of another, for each of `lanes`.
void move_lanes(const Tracker& tracker, RowSlot to, RowSlot from, LaneMask lanes);

// For the op just emitted, which uses the texture unit and calls the two below. The first reports what must be defined,
// and returns the lanes whose results are not.
void use_texture(Builder& builder);
Taint follow_request(const Tracker& tracker, const TextureRequest& request);
void write_result(const Tracker& tracker, const Row& row, const Taint& taint);

}

}
