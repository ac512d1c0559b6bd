#include "simulator/engine/builder.hpp"

#include "simulator/check/plan.hpp"
#include "simulator/engine/ops.hpp"

namespace lanewise::sim {
namespace {

constexpr size_t max_run_length = 128; // in instructions; a run must fit in the Runner's max_chain_length
constexpr size_t most_constant_rows = 32;
constexpr size_t not_emitted = SIZE_MAX;

struct Skip {
    ScalarSlot slot;
    uint32_t bits;
    size_t ops;
};

void skip_if_set(Context& context, const Op* op, Files files) {
    const auto& skip = op->as<Skip>();
    [[clang::musttail]] return run_next(context, (files[skip.slot] & skip.bits) != 0 ? op + skip.ops : op, files);
}

}

// A run's lanes are counted on entry, so EXEC may not change before any of its vector instructions.
void Builder::build(std::span<const Outline> outlines, const std::function<void(uint32_t)>& emit_instruction) {
    std::vector<Op>& ops = translation_.ops;
    ops.reserve(outlines.size() * (checks ? 4 : 2));
    translation_.entries.resize(outlines.size());
    std::vector<size_t> first_op(outlines.size(), not_emitted);
    std::vector<uint32_t> run;
    for (uint32_t start = 0; start < outlines.size(); ++start) {
        bool exec_changed = false;
        for (position_ = start; first_op[position_] == not_emitted; position_ = outlines[position_].next) {
            const Outline& outline = outlines[position_];
            first_op[position_] = ops.size();
            emit_instruction(position_);
            translation_.entries[position_] = {.position = position_,
                                               .address = outline.address,
                                               .next = outline.next,
                                               .op_count = uint16_t(ops.size() - first_op[position_]),
                                               .uses_lanes = outline.uses_lanes};
            run.push_back(position_);
            exec_changed |= outline.changes_exec;
            if (outline.ends_run)
                break;
            if (first_op[outline.next] != not_emitted || run.size() == max_run_length ||
                (exec_changed && outlines[outline.next].uses_lanes)) {
                ops::go_to(*this, outline.next);
                break;
            }
        }
        count_run(run);
        run.clear();
    }
    for (Entry& entry : translation_.entries)
        entry.start = entry.ops = &ops[first_op[entry.position]];
    if (checks)
        checks->finish(outlines);
}

const Entry* Builder::entry(uint32_t position) {
    branches_.emplace_back(position_, position);
    return &translation_.entries[position];
}

void Builder::count_run(std::span<const uint32_t> run) {
    uint16_t vector_instructions = 0;
    for (size_t i = run.size(); i-- > 0;) {
        Entry& entry = translation_.entries[run[i]];
        entry.length = uint16_t(run.size() - i);
        entry.vector_instructions = vector_instructions += entry.uses_lanes;
    }
}

void Builder::unless_set(ScalarSlot slot, uint32_t bits, const std::function<void()>& emit_ops) {
    std::vector<Op>& ops = translation_.ops;
    const size_t place = ops.size();
    if (checks)
        checks->may_skip_ops = true;
    emit(skip_if_set);
    emit_ops();
    new (ops[place].data) Skip{slot, bits, ops.size() - place - 1};
}

bool Builder::can_forward(RowSlot row, ScalarSlot lanes) const {
    return handed_row_ == row && handed_lanes_.value_or(lanes) == lanes;
}

void Builder::take_result(ForwardingHandler handler) {
    Op& op = translation_.ops.back();
    op.takes_result = handler != nullptr;
    write_unaligned(op.data + Op::forwarding_offset, handler);
}

void Builder::hand_on(std::optional<RowSlot> row, std::optional<ScalarSlot> only_lanes) {
    handed_row_ = row;
    handed_lanes_ = only_lanes && is_every_lane(*only_lanes) ? std::nullopt : only_lanes;
}

bool Builder::is_every_lane(ScalarSlot lanes) const {
    return lanes >= slots::reset_count && read_unaligned<LaneMask>(&translation_.scalars[lanes]) == all_lanes;
}

ScalarSlot Builder::constants(const std::array<uint32_t, 4>& words) {
    const auto found = constants_.find(words);
    return found != constants_.end() ? found->second : constants_[words] = table(words);
}

ScalarSlot Builder::table(std::span<const uint32_t> words) {
    std::vector<uint32_t>& scalars = translation_.scalars;
    scalars.append_range(words);
    return ScalarSlot(scalars.size() - words.size());
}

std::optional<RowSlot> Builder::constant_row(uint32_t bits) {
    if (const auto found = constant_rows_.find(bits); found != constant_rows_.end())
        return found->second;
    if (constant_rows_.size() >= most_constant_rows && bits != 0)
        return std::nullopt;
    const RowSlot row = constant_rows_[bits] = spare_rows(1);
    translation_.rows.back() = bits;
    return row;
}

RowSlot Builder::spare_rows(unsigned count) {
    translation_.rows.resize(translation_.rows.size() + count);
    return RowSlot::at(translation_.rows.size() - count);
}

ScalarSlot Builder::spare_scalars(unsigned count) {
    translation_.scalars.resize(translation_.scalars.size() + count);
    return ScalarSlot(translation_.scalars.size() - count);
}

}
