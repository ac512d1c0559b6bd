// Writes the list of control-flow instructions: one for each clause, and those that work the stack between the blocks.
//
// A write to memory goes on in the background. Where anything later depends on one, writes are marked, and a WAIT_ACK
// stands before each load or barrier that one of them may still be ahead of.
#include "compiler/r600/encode_nodes.hpp"
#include "isa/r600/abi.hpp"
#include "isa/r600/limits.hpp"

#include <algorithm>

namespace lanewise::r600::codegen {
namespace {

using Ending = MachineBlock::Ending;

bool follows_writes(const Node& node) {
    return node.follows_writes() || node.kind == Node::Kind::fence || node.op == AluOp::group_barrier;
}

bool follows_writes(const Clause& clause) {
    return clause.groups.empty()
               ? std::ranges::any_of(clause.nodes, [](const Node& each) { return follows_writes(each); })
               : follows_writes(clause.groups.back().members[0].node);
}

class Emitter {
public:
    Emitter(const MachineFunction& function, const Allocated& allocated) : function_(function), allocated_(allocated) {
        for (const auto& block : allocated.schedule.blocks)
            marks_writes_ |= std::ranges::any_of(block, [](const Clause& each) { return follows_writes(each); });
        marks_writes_ &= info(CfOp::wait_ack).exists_on(function.generation);
    }
    Listing run() {
        for (size_t block = 0; block < function_.blocks.size(); ++block) {
            block_start_ = code().size();
            mask_ = function_.blocks[block].mask;
            for (const Clause& clause : allocated_.schedule.blocks[block])
                add_clause(clause);
            end_block(block);
        }

        listing_.header = {
            .gprs = std::max({(allocated_.allocation.used[0] + channels - 1) / channels, function_.start_gprs, 1U}),
            .stack_entries = most_entries_,
            .scratch_bytes = function_.scratch_elements * abi::scratch_element_bytes};
        return std::move(listing_);
    }

private:
    struct Open {
        size_t jump;            // the instruction that goes to its end
        bool write_was_pending; // when it began, or when an earlier arm ended
        std::vector<size_t> breaks;
    };

    Code& code() { return listing_.code; }
    uint32_t next_address() { return static_cast<uint32_t>(code().size()); }

    CfInstruction& add(CfInstruction instruction, SourceLine line, std::string_view remark = {}) {
        listing_.notes.push_back({.own = {{{line}}, remark}, .in_loop = !loops_.empty()});
        return code().emplace_back(std::move(instruction));
    }

    // Counts the steps that allocate_registers has described.
    std::optional<DebugInfo::Explanation> explain_step() {
        const backend::Allocation& allocation = allocated_.allocation;
        if (allocation.live.empty())
            return std::nullopt;
        DebugInfo::Explanation explanation{.predication = {mask_}};
        for (const Cell cell : allocation.live[step_++])
            explanation.live.vectors.push_back(
                uint16_t(allocation.register_of(cell, allocated_.schedule.temps[index(cell.temp)])));
        return explanation;
    }

    void add_alu_clause(const Clause& clause, SourceLine line) {
        std::array<KcacheLock, kcache_sets> locks;
        std::ranges::copy(clause.locks, locks.begin());
        if (clause.locks.size() > 2)
            add({.op = CfOp::alu_extended, .kcache = {locks[2], locks[3]}}, line);
        CfInstruction& alu = add({.op = CfOp::alu, .kcache = {locks[0], locks[1]}}, line);
        for (const PackedGroup& group : clause.groups) {
            alu.groups.push_back(encode_group(group, clause.locks, allocated_));
            step_ += group.defined.size();
            Listing::Note& note = listing_.notes.back().members.emplace_back(
                Listing::Note{.remark = group.why_no_more, .explanation = explain_step()});
            for (const Member& member : group.members)
                note.origins.push_back(origin_of(member.node, allocated_));
        }
    }

    void add_fetch_clause(const Clause& clause) {
        const bool finds_helpers = clause.nodes[0].kind == Node::Kind::clear_valid;
        CfInstruction& fetches = add({.op = function_.clause_for(clause.nodes[0]), .valid_pixel_mode = finds_helpers},
                                     clause.nodes[0].line, finds_helpers ? "helper lanes sit this clause out" : "");
        for (const Node& node : clause.nodes) {
            const std::optional<DebugInfo::Explanation> explanation = explain_step();
            for (const FetchInstruction& fetch : encode_fetches(node, function_, allocated_)) {
                fetches.fetches.push_back(fetch);
                listing_.notes.back().members.push_back({{origin_of(node, allocated_)}, {}, explanation});
            }
        }
    }

    void add_clause(const Clause& clause) {
        step_ += clause.defined.size();
        if (clause.groups.empty() && clause.nodes.empty())
            return;
        const Node& first = clause.groups.empty() ? clause.nodes[0] : clause.groups[0].members[0].node;
        if (follows_writes(clause) && std::exchange(write_is_pending_, false))
            add({.op = CfOp::wait_ack}, first.line, "earlier writes have to reach memory first");
        if (!clause.groups.empty()) {
            add_alu_clause(clause, first.line);
        } else if (function_.clause_for(first) == CfOp::mem_scratch_read) {
            for (const Node& node : clause.nodes) {
                add(encode_memory_access(node, function_, allocated_), node.line);
                listing_.notes.back().own.origins = {origin_of(node, allocated_)};
                listing_.notes.back().own.explanation = explain_step();
            }
        } else if (first.is_fetch()) {
            add_fetch_clause(clause);
        } else if (first.kind == Node::Kind::export_) {
            add(encode_export(first, allocated_), first.line);
        } else if (first.is_store()) {
            CfInstruction& store = add(encode_memory_access(first, function_, allocated_), first.line);
            store.type |= marks_writes_ ? CfInstruction::acknowledged : 0;
            write_is_pending_ = store.mark = marks_writes_;
        }
        if (first.is_store())
            listing_.notes.back().own.explanation = explain_step();
        else if (!first.is_fetch())
            step_ += clause.nodes.size();
    }

    void open(std::vector<Open>& frames, CfOp op, SourceLine line, std::string_view remark) {
        frames.push_back({code().size(), write_is_pending_});
        add({.op = op}, line, remark);
        most_entries_ = std::max(
            most_entries_, StackUse{unsigned(loops_.size()), unsigned(ifs_.size())}.entries(function_.generation));
    }

    bool is_empty_else(size_t block) const {
        return function_.blocks[block].ending == Ending::endif &&
               std::ranges::all_of(allocated_.schedule.blocks[block],
                                   [](const Clause& each) { return each.groups.empty() && each.nodes.empty(); });
    }

    void add_else(SourceLine line) {
        Open& frame = ifs_.back();
        code()[std::exchange(frame.jump, code().size())].address = next_address();
        write_is_pending_ = frame.write_was_pending |= write_is_pending_;
        add({.op = CfOp::else_}, line, "else: the other lanes");
    }

    void add_endif(SourceLine line, bool ends_arm_directly) {
        if (ends_arm_directly && code().back().op == CfOp::alu)
            code().back().op = CfOp::alu_pop_after;
        else
            add({.op = CfOp::pop, .address = next_address() + 1, .pop_count = 1}, line, "the lanes meet again");
        code()[ifs_.back().jump].address = next_address();
        code()[ifs_.back().jump].pop_count = 1;
        write_is_pending_ |= ifs_.back().write_was_pending;
        ifs_.pop_back();
    }

    void add_endloop(SourceLine line) {
        const Open& frame = loops_.back();
        for (const size_t exit : frame.breaks)
            code()[exit].address = next_address();
        add({.op = CfOp::loop_end, .address = static_cast<uint32_t>(frame.jump + 1)}, line);
        code()[frame.jump].address = next_address();
        write_is_pending_ = frame.write_was_pending;
        loops_.pop_back();
    }

    // Whether the loop that starts after this block holds a write, which a later trip would then follow.
    bool loop_writes(size_t block) const {
        for (unsigned depth = 1; depth != 0;) {
            const MachineBlock& inside = function_.blocks[++block];
            if (std::ranges::any_of(inside.nodes, &Node::is_store))
                return true;
            depth += (inside.ending == Ending::loop ? 1 : 0) - (inside.ending == Ending::endloop ? 1 : 0);
        }
        return false;
    }

    void push_before_last_clause(SourceLine line) {
        if (loops_.size() < 2 || !function_.traits().loses_nested_pushes) {
            code().back().op = CfOp::alu_push_before;
            return;
        }
        const ptrdiff_t length = code().size() > 1 && code().end()[-2].op == CfOp::alu_extended ? 2 : 1;
        add({.op = CfOp::push, .address = next_address() + 1 - uint32_t(length)}, line,
            "this chip can lose the push of an ALU_PUSH_BEFORE inside two loops");
        std::rotate(code().end() - 1 - length, code().end() - 1, code().end());
        std::rotate(listing_.notes.end() - 1 - length, listing_.notes.end() - 1, listing_.notes.end());
    }

    void end_block(size_t block) {
        const SourceLine line = function_.blocks[block].line;
        switch (function_.blocks[block].ending) {
        case Ending::if_:
            push_before_last_clause(line);
            return open(ifs_, CfOp::jump, line, "if: skipped when no lane takes it");
        case Ending::else_:
            if (!is_empty_else(block + 1))
                return add_else(line);
            arm_start_ = block_start_;
            return;
        case Ending::endif:
            return add_endif(line, code().size() > std::exchange(arm_start_, std::nullopt).value_or(block_start_));
        case Ending::loop:
            write_is_pending_ |= marks_writes_ && loop_writes(block);
            return open(loops_, CfOp::loop_start_dx10, line, {});
        case Ending::endloop: return add_endloop(line);
        case Ending::break_unless: code().back().op = CfOp::alu_break; return;
        case Ending::break_:
            loops_.back().breaks.push_back(code().size());
            add({.op = CfOp::loop_break}, line);
            return;
        case Ending::program:
            if (info(CfOp::cf_end).exists_on(function_.generation)) {
                add({.op = CfOp::cf_end}, line);
                return;
            }
            // An ALU clause has no bit to end the program with.
            if (code().size() == block_start_ || info(code().back().op).format == CfFormat::alu)
                add({.op = CfOp::nop}, line);
            code().back().end_of_program = true;
        }
    }

    const MachineFunction& function_;
    const Allocated& allocated_;
    Listing listing_;
    std::vector<Open> ifs_, loops_;
    unsigned most_entries_ = 0;
    size_t block_start_ = 0;          // nothing jumps to any later instruction of the block
    std::optional<size_t> arm_start_; // the same for the last block of an arm, if an empty one follows it
    size_t step_ = 0;
    uint32_t mask_ = 0;
    bool marks_writes_ = false;
    bool write_is_pending_ = false;
};

}

Listing emit(const MachineFunction& function, const Allocated& allocated) { return Emitter(function, allocated).run(); }

}
