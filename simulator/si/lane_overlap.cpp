// A forward dataflow analysis of EXEC arithmetic. Mask operations are bitwise, so it follows the bit of one arbitrary
// lane in three-valued logic. Implications between pairs carry what a saved mask says about EXEC: after
// `s_and_saveexec_b64 s[0:1], vcc`, a lane that is set in EXEC is also set in s[0:1].

#include "simulator/si/lane_overlap.hpp"

#include <algorithm>
#include <set>

namespace lanewise::sim::si {
namespace {

using enum Opcode;

constexpr unsigned pair_count = 64;
constexpr unsigned exec_pair = exec.code() / 2;
constexpr unsigned temporary_pair = max_sgprs / 2;        // gfx6 has no registers with these operand codes
constexpr unsigned second_temporary_pair = m0.code() / 2; // M0 is never a mask

constexpr LaneBits contradiction{UINT64_MAX, UINT64_MAX};

// Bit 2a + b is the result for the source bits a and b.
using TruthTable = uint8_t;
constexpr TruthTable source_a = 0b1100, source_b = 0b1010;

struct MaskOperation {
    Opcode opcode;
    Opcode saveexec_opcode;
    TruthTable truth_table;
};

constexpr MaskOperation mask_operations[] = {
    {s_and_b64, s_and_saveexec_b64, source_a & source_b},
    {s_or_b64, s_or_saveexec_b64, source_a | source_b},
    {s_xor_b64, s_xor_saveexec_b64, source_a ^ source_b},
    {s_andn2_b64, s_andn2_saveexec_b64, TruthTable(source_a & ~source_b)},
    {s_orn2_b64, s_orn2_saveexec_b64, TruthTable(source_a | ~source_b)},
    {s_nand_b64, s_nand_saveexec_b64, TruthTable(~(source_a & source_b))},
    {s_nor_b64, s_nor_saveexec_b64, TruthTable(~(source_a | source_b))},
    {s_xnor_b64, s_xnor_saveexec_b64, TruthTable(~(source_a ^ source_b))},
};

uint64_t get_pair_bit(unsigned pair) { return uint64_t{1} << pair; }

LaneBits make_fact(unsigned pair, bool value) {
    return value ? LaneBits{.ones = get_pair_bit(pair)} : LaneBits{.zeros = get_pair_bit(pair)};
}

// The facts that hold if both arguments do.
LaneBits conjoin(LaneBits a, LaneBits b) {
    const LaneBits both{a.ones | b.ones, a.zeros | b.zeros};
    return both.is_contradictory() ? contradiction : both;
}

// The facts that hold if either argument does.
LaneBits disjoin(LaneBits a, LaneBits b) { return {a.ones & b.ones, a.zeros & b.zeros}; }

LaneBits forget_pair(LaneBits bits, unsigned pair) {
    return bits.is_contradictory() ? bits : LaneBits{bits.ones & ~get_pair_bit(pair), bits.zeros & ~get_pair_bit(pair)};
}

// All that follows if the lane's bit in `pair` has `value`.
LaneBits get_consequences(const LaneMaskState& state, unsigned pair, bool value) {
    LaneBits bits = conjoin(state.known, make_fact(pair, value));
    if (value)
        return conjoin(bits, state.implied_by[pair]);
    for (unsigned other = 0; other < pair_count; ++other) {
        if ((state.implied_by[other].ones & get_pair_bit(pair)) != 0)
            bits = conjoin(bits, make_fact(other, false));
    }
    return bits;
}

void assume_bit(LaneMaskState& state, unsigned pair, bool value) {
    state.known = get_consequences(state, pair, value);
    for (unsigned other = 0; other < pair_count; ++other)
        state.implied_by[other] = get_consequences(state, other, true);
}

void write_unknown(LaneMaskState& state, unsigned pair) {
    state.known = forget_pair(state.known, pair);
    for (LaneBits& bits : state.implied_by)
        bits = forget_pair(bits, pair);
    state.implied_by[pair] = conjoin(state.known, make_fact(pair, true));
}

void write_result(LaneMaskState& state, unsigned dst, TruthTable truth_table, unsigned a, unsigned b) {
    // Each combination of the source bits is one case. A fact survives if it holds in all cases that are possible.
    LaneMaskState result{.known = contradiction};
    result.implied_by.fill(contradiction);
    for (unsigned sources = 0; sources < 4; ++sources) {
        const LaneBits before =
            conjoin(get_consequences(state, a, sources / 2 != 0), get_consequences(state, b, sources % 2 != 0));
        const bool value = (truth_table >> sources & 1) != 0;
        const auto add_case = [&](LaneBits& to, LaneBits assumption) {
            to = disjoin(to, conjoin(forget_pair(conjoin(before, assumption), dst), make_fact(dst, value)));
        };
        add_case(result.known, {});
        for (unsigned pair = 0; pair < pair_count; ++pair) {
            if (pair != dst || value)
                add_case(result.implied_by[pair], pair == dst ? LaneBits{} : get_consequences(state, pair, true));
        }
    }
    state = result;
}

class MaskInterpreter {
public:
    MaskInterpreter(const Listing& listing, LaneMaskState& state) : allocation_(listing.allocation()), state_(state) {}

    void execute(const Site& site) {
        if (!site.is_legal() || execute_mask_operation(site.instruction))
            return;
        if (site.row().has(Flag::jumps) ||
            (site.row().has(Flag::relative_destination) && !is_vector(site.row().format))) {
            state_ = {};
            return;
        }
        if (site.row().format == Format::vopc)
            return execute_comparison(site);
        for (const RegisterRange range : site.writes) {
            for (unsigned i = 0; range.first.is_scalar_register() && i < range.count; ++i)
                write_unknown(state_, get_pair(range.first + i));
        }
    }

private:
    unsigned get_pair(Operand operand) const { return allocation_.storage_of(operand) / 2; }

    // Copies a source to `temporary`, since the instruction may overwrite it.
    unsigned read_source(Operand operand, unsigned temporary) {
        const uint64_t bits = operand.is_inline_constant() ? constant_bits(operand, Type::b64, 0) : 1;
        if (operand.is_scalar_register())
            write_result(state_, temporary, source_a, get_pair(operand), get_pair(operand));
        else if (bits == 0 || bits == all_lanes)
            write_result(state_, temporary, TruthTable(bits), temporary, temporary);
        else
            write_unknown(state_, temporary);
        return temporary;
    }

    bool execute_mask_operation(const Instruction& instruction) {
        const Opcode opcode = instruction.opcode;
        if (opcode == s_mov_b64 || opcode == s_not_b64) {
            const unsigned a = read_source(instruction.src[0], temporary_pair);
            write_result(state_, get_pair(instruction.dst), opcode == s_mov_b64 ? source_a : TruthTable(~source_a), a,
                         a);
            return true;
        }
        const auto* operation = std::ranges::find_if(mask_operations, [&](const MaskOperation& candidate) {
            return opcode == candidate.opcode || opcode == candidate.saveexec_opcode;
        });
        if (operation == std::end(mask_operations))
            return false;
        const bool saves_exec = opcode == operation->saveexec_opcode;
        const unsigned a = read_source(instruction.src[0], temporary_pair);
        const unsigned b = read_source(saves_exec ? exec : instruction.src[1], second_temporary_pair);
        if (saves_exec)
            write_result(state_, get_pair(instruction.dst), source_b, b, b);
        write_result(state_, saves_exec ? exec_pair : get_pair(instruction.dst), operation->truth_table, a, b);
        return true;
    }

    // Inactive lanes get 0.
    void execute_comparison(const Site& site) {
        const unsigned dst = get_pair(site.instruction.dst);
        write_unknown(state_, temporary_pair);
        write_result(state_, dst, source_a & source_b, temporary_pair, exec_pair);
        if (site.row().profile.writes.exec)
            write_result(state_, exec_pair, source_a, dst, dst);
    }

    const Allocation& allocation_;
    LaneMaskState& state_;
};

struct PathState {
    LaneMaskState masks;
    unsigned followers = 0; // of the pending operation, as in PendingOperation

    bool operator==(const PathState&) const = default;
};

PathState merge_states(const PathState& a, const PathState& b) {
    PathState merged{{disjoin(a.masks.known, b.masks.known)}, std::min(a.followers, b.followers)};
    for (unsigned pair = 0; pair < pair_count; ++pair)
        merged.masks.implied_by[pair] =
            disjoin(get_consequences(a.masks, pair, true), get_consequences(b.masks, pair, true));
    return merged;
}

// Iterates to a fixed point. The visitor sees the state before each instruction, and returns false to end the path.
class PathSolver {
public:
    using Visitor = std::function<bool(uint32_t position, PathState& state)>;

    PathSolver(const Listing& listing, const std::vector<bool>& is_branch_target)
        : listing_(listing), is_branch_target_(is_branch_target) {}

    void add_path(uint32_t position, const PathState& state) {
        if (state.masks.known.is_contradictory())
            return;
        const auto [entry, is_new] = entry_states_.try_emplace(position, state);
        const PathState merged = merge_states(entry->second, state);
        if (std::exchange(entry->second, merged) != merged || is_new)
            worklist_.insert(position);
    }

    void solve(const Visitor& visit) {
        while (!worklist_.empty())
            follow_block(worklist_.extract(worklist_.begin()).value(), visit);
    }

private:
    void follow_block(uint32_t position, const Visitor& visit) {
        PathState state = entry_states_.at(position);
        while (visit(position, state)) {
            const Site& site = listing_[position];
            MaskInterpreter(listing_, state.masks).execute(site);
            if (!site.goes_on() || site.row().has(Flag::branches) || is_branch_target_[listing_.position_of(site.next)])
                return leave_block(site, state);
            position = listing_.position_of(site.next);
        }
    }

    // On the edge that a branch takes when EXEC is zero, the lane is inactive.
    void leave_block(const Site& site, const PathState& state) {
        const FixedList<uint32_t, 2> successors = listing_.successors(site);
        for (size_t edge = 0; edge < successors.size(); ++edge) {
            PathState next = state;
            if (successors.size() == 2 && site.instruction.opcode == (edge == 0 ? s_cbranch_execz : s_cbranch_execnz))
                assume_bit(next.masks, exec_pair, false);
            add_path(successors[edge], next);
        }
    }

    const Listing& listing_;
    const std::vector<bool>& is_branch_target_;
    std::map<uint32_t, PathState> entry_states_;
    std::set<uint32_t> worklist_;
};

}

void LaneOverlapAnalysis::compute_issue_states() {
    is_branch_target_.resize(listing_.sites().size());
    for (const Site& site : listing_.sites()) {
        for (const uint32_t successor : listing_.successors(site))
            is_branch_target_[successor] = is_branch_target_[successor] || site.row().has(Flag::branches);
    }
    PathSolver solver(listing_, is_branch_target_);
    for (const uint32_t start : listing_.start_positions()) {
        is_branch_target_[start] = true;
        solver.add_path(start, {});
    }
    solver.solve([&](uint32_t position, PathState& state) {
        if (!listing_[position].events.empty()) {
            const auto [entry, is_new] = issue_states_.try_emplace(position, state.masks);
            entry->second = merge_states({entry->second}, state).masks;
        }
        return true;
    });
}

std::vector<bool> LaneOverlapAnalysis::find_overlapping_positions(const PendingOperation& operation) const {
    const Site& issuer = listing_[operation.position];
    const Event event = issuer.events[operation.event].event;
    const auto issue_state = issue_states_.find(operation.position);
    PathState start{issue_state == issue_states_.end() ? LaneMaskState{} : issue_state->second};
    assume_bit(start.masks, exec_pair, true);

    std::vector<bool> overlaps(listing_.sites().size());
    PathSolver solver(listing_, is_branch_target_);
    solver.add_path(listing_.position_of(issuer.next), start);
    solver.solve([&](uint32_t position, PathState& state) {
        const Site& site = listing_[position];
        if (!get_consequences(state.masks, exec_pair, true).is_contradictory())
            overlaps[position] = true;
        for (const RaisedEvent& later : site.events)
            state.followers += finishes_in_order(event, later.event) ? 1 : 0;
        const WaitCounts limits =
            site.instruction.opcode == s_waitcnt ? WaitCounts::decode(site.instruction.immediate) : WaitCounts{};
        return state.followers < limits[counter_of(event)];
    });
    return overlaps;
}

bool LaneOverlapAnalysis::may_overlap(const PendingOperation& operation, uint32_t position) {
    if (is_branch_target_.empty())
        compute_issue_states();
    const auto [entry, is_new] = overlapping_positions_.try_emplace({operation.position, operation.event});
    if (is_new)
        entry->second = find_overlapping_positions(operation);
    return entry->second[position];
}

}
