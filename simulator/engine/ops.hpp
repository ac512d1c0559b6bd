#pragma once

#include "simulator/engine/builder.hpp"

// The ops that both machines use. Each function here emits one for the builder's current instruction.
namespace lanewise::sim {

struct Access;
struct Transfer;

// For the handlers of engine/alu-inl.hpp.
struct AluOperands {
    RowSlot dst;
    std::array<RowSlot, 3> src;
    ScalarSlot lanes = slots::exec;
    ScalarSlot uniform = 0;  // stands in for one of `src`, if the handler takes a scalar
    ScalarSlot mask_in = 0;  // a carry or a selector
    ScalarSlot mask_out = 0; // a carry or a comparison's result
};

// Which of the mode's two rounding fields an operation follows.
enum class RoundedAs : uint8_t { neither, single_precision, double_precision };

// What one function reads and writes, for the checks.
struct AluShape {
    Probe probe = nullptr;
    std::array<uint8_t, 3> dwords{}; // of each source
    uint8_t result_dwords = 0;
    int8_t uniform_operand = -1; // the source that is a scalar, if any
    bool reads_mask = false;
    bool writes_mask = false;
    bool moves_bits = false; // whether the probe is exact bit by bit
};

// The twins of a function's two handlers that take one source from the op before, by source. Some may be null.
struct ForwardingForms {
    std::array<ForwardingHandler, 3> with_rows;
    std::array<ForwardingHandler, 3> with_uniform;
};

// The handlers that one function has.
struct AluForms {
    Handler with_rows = nullptr;
    Handler with_uniform = nullptr;
    int uniform_operand = -1; // which of the function's operands that one takes as a scalar, if any
    RoundedAs rounded_as = RoundedAs::neither;
    AluShape shape;
    const ForwardingForms& (*forwarding)() = nullptr;
};

// What abs and neg do to the dword that holds the sign.
struct InputModifier {
    uint32_t keep = UINT32_MAX;
    uint32_t flip = 0;

    static InputModifier of(bool absolute, bool negate, uint32_t sign = 0x80000000) {
        return {absolute ? ~sign : UINT32_MAX, negate ? sign : 0};
    }
    uint32_t operator()(uint32_t bits) const { return (bits & keep) ^ flip; }
    bool operator==(const InputModifier&) const = default;
};

struct OutputModifiers {
    RowSlot dst;
    ScalarSlot lanes = slots::exec;
    uint8_t multiplier = 0; // as both machines encode it: none, 2, 4, a half
    bool clamps = false;
    bool is_double = false;
    bool clears_zero_sign = false; // the multiplier turns -0.0 into +0.0
};

// One value for each lane, or two with an offset each.
struct SharedOperands {
    const Access* access;
    RowSlot result; // the first of `result_rows`
    RowSlot address;
    std::array<RowSlot, 2> data;
    std::array<uint32_t, 2> offsets{};
    ScalarSlot lanes = slots::exec;
    ScalarSlot limit = 0; // as SI's M0: bytes in the low 17 bits, or for the GDS in the low 16 with its base above
    uint32_t size = 0;    // a second limit
    uint8_t values = 1;
    uint8_t value_dwords = 1;
    uint8_t result_rows = 0;
    bool is_global = false;
};

// On gfx6 a negative address register is out of range, whatever is added to it.
inline uint32_t offset_in_shared(uint32_t address, uint32_t added, uint32_t bytes) {
    return (std::min(address, 1U << 30) + added) & ~(bytes - 1);
}

enum class AtomicOrder : uint8_t { any, by_workgroup };

// An access through a BufferDescriptor. An absent offset or index is a row of zeros.
struct BufferOperands {
    const Access* access;
    RowSlot result;
    RowSlot offset; // or the first of a 64-bit address's two rows
    RowSlot index;
    std::array<RowSlot, 2> data;
    ScalarSlot descriptor = 0;
    ScalarSlot scalar_offset = 0;
    uint32_t immediate = 0;
    uint8_t rows = 1; // that the value fills
    AtomicOrder order = AtomicOrder::by_workgroup;
    bool returns = false;
    bool has_index = false;
    bool has_address = false;
    bool is_coherent = false; // it bypasses the first cache, so the code means other waves to see it
};

// For an access that has no 64-bit address: gives each lane's offset from the buffer's base and scalar offset, and
// returns the lanes that fail the range check.
using BufferLocator = LaneMask (*)(Context&, const Op&, const BufferOperands&, Files, uint32_t immediate, Row& offsets);
BufferLocator buffer_locator(VectorPath path);

// A handler that is quicker for the usual addresses, or null.
Handler buffer_shortcut(const Builder& builder, const BufferOperands& operands);

// Waits if the order of workgroups could show, and returns what may then carry out the atomic.
using TransferFunction = void (*)(const Transfer&);
TransferFunction take_turn(Context& context, const BufferOperands& atomic);

// An access that converts whole elements. `buffer` gives the address, and whether it is a load by `returns`.
struct TypedOperands {
    BufferOperands buffer;
    std::optional<ScalarSlot> format; // of an ElementFormat. Otherwise the descriptor says, and picks components too
    std::array<RowSlot, 4> rows;
    std::array<uint8_t, 4> components{0, 1, 2, 3};
};

// Workgroups may update memory in any order only if all of a program's global atomics commute with each other and none
// shows what it found.
class AtomicOrderChooser {
public:
    void add(const Access& access, bool returns);
    AtomicOrder order() const { return order_; }

private:
    const Access* first_ = nullptr;
    AtomicOrder order_ = AtomicOrder::any;
};

ScalarSlot format_constant(Builder& builder, const ElementFormat& format);

struct Condition {
    ScalarSlot tested = 0;
    bool is_mask = false;
    bool if_zero = false;
};

namespace ops {

// These end a run.
void go_to(Builder& builder, uint32_t position);
void go_to_position_in(Builder& builder, ScalarSlot slot);
void branch(Builder& builder, Condition condition, uint32_t taken, uint32_t otherwise);
void barrier(Builder& builder, uint32_t next);
void end_wave(Builder& builder);

// Goes to `otherwise` unless the condition holds, in which case the ops that follow run. They must end the run.
void only_if(Builder& builder, Condition condition, uint32_t otherwise);

// No op after one of these runs.
void stop(Builder& builder, Rule rule, std::string message, std::string fix);
void refuse(Builder& builder, std::string what);

// `handler` is one of `forms`. If the builder `may_round`, the host's rounding is changed for just this op.
void compute(Builder& builder, const AluForms& forms, Handler handler, const AluOperands& operands);

// The same with `forms.with_rows`, for arithmetic that no mode rounds.
void compute_exactly(Builder& builder, const AluForms& forms, const AluOperands& operands);

void copy_pair(Builder& builder, ScalarSlot to, ScalarSlot from);
void copy_row(Builder& builder, RowSlot to, RowSlot from, ScalarSlot lanes);
void read_first_lane(Builder& builder, ScalarSlot to, RowSlot from); // lane 0 if none is active
void read_clock(Builder& builder, ScalarSlot to);

// Turns indices into byte offsets, in all lanes. `scale` holds the stride, and then the most that an index counts as.
void scale_index(Builder& builder, RowSlot to, RowSlot index, ScalarSlot scale);

// Scalar sources and input modifiers are staged in spare rows before an instruction's arithmetic, and output modifiers
// applied after it, so that its handler need know of neither. Staging writes all lanes.
void stage_scalar(Builder& builder, RowSlot to, ScalarSlot from, InputModifier modifier = {});
void stage_row(Builder& builder, RowSlot to, RowSlot from, InputModifier modifier = {});
void modify_output(Builder& builder, const OutputModifiers& modifiers);

// A row that holds `bits`: one that is kept, or else `staging`.
RowSlot constant_source(Builder& builder, uint32_t bits, RowSlot staging);

void access_shared(Builder& builder, const SharedOperands& operands);
void access_buffer(Builder& builder, const BufferOperands& operands);
void access_typed(Builder& builder, const TypedOperands& operands);

}

// Starts the run at an entry, which the context's budget must cover.
using RunStarter = void (*)(Context&, const Entry&, Files);
RunStarter run_starter(VectorPath path);

}
