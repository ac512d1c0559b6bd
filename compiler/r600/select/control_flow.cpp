// Walks the IR and lowers the mask plan. R600 does the arithmetic on masks itself, on its control-flow stack:
//
//     before and c       ALU_PUSH_BEFORE, whose clause ends in a PRED_SET; then JUMP, in case no lane is left
//     before and not c   ELSE
//     the or of the two  POP, which leaves out the lanes that have broken
//     a loop's trips     LOOP_START_DX10, LOOP_BREAK and LOOP_END
//
// There is no other way to branch, so a uniform branch goes the same way. But each of these ends a clause, at a cost of
// tens of cycles. A short `if` is therefore predicated instead: it stays inside the clause, and its effects are limited
// to the lanes whose predicate is right.
#include "compiler/backend/parallel_copy.hpp"
#include "compiler/ir/images.hpp"
#include "compiler/r600/passes.hpp"
#include "compiler/r600/select/selection.hpp"

#include <algorithm>

namespace lanewise::r600::codegen {
namespace {

using ir::Op;
using Ending = MachineBlock::Ending;

// An if and an else cost about as much as 15 groups.
constexpr size_t longest_predicated = 32;

// Whether it becomes ALU instructions alone, and none that leaves a value in an LDS queue.
bool can_be_predicated(const Selection& s, const ir::Instruction& instruction) {
    if (instruction.op == Op::load_buffer)
        return reads_constant_cache(s, instruction) &&
               (s.shader.interface.blocks[instruction.slot].kind != Block::Kind::storage ||
                can_speculate(s.shader, instruction));
    if (instruction.op == Op::atomic_shared)
        return s.uses[instruction.result()] == 0;
    return can_speculate(s.shader, instruction) || instruction.op == Op::store_shared ||
           is_in_registers(s, instruction);
}

class ControlFlowSelector {
public:
    explicit ControlFlowSelector(Selection& s) : s_(s), spares_(s.shader.values.size()) {}

    void select_block(const ir::Block& block, const ir::Instruction* loop) {
        for (const ir::Instruction& each : block.instructions) {
            if (each.line.line != 0 && each.op != Op::yield)
                s_.line = each.line;
            if (&block == &s_.shader.body)
                declare_arrays_used_in(s_, each);
            if (each.op == Op::loop) {
                select_loop(each);
            } else if (each.op == Op::if_) {
                select_if(each, loop);
            } else if (each.op == Op::break_) {
                pass(loop->results, each.operands);
                s_.end_block(Ending::break_);
            } else if (!has(each.op, ir::trait::ends_block)) {
                select_plain(each);
            }
        }
    }

private:
    void end_block(Ending ending, ir::MaskId next) {
        s_.end_block(ending);
        s_.function.blocks.back().mask = uint32_t(next);
    }

    void select_plain(const ir::Instruction& each) {
        if (select_stage_io(s_, each))
            return;
        if (is_image_operation(each.op) || each.op == Op::cube_face || each.op == Op::derivative)
            select_image(s_, each);
        else if (each.op == Op::barrier)
            s_.alu(AluOp::group_barrier, {}, {});
        else if (each.op == Op::memory_barrier)
            s_.emit({.kind = Node::Kind::fence});
        else if (has(each.op, ir::trait::wide))
            select_wide(s_, each);
        else if (is_variable_access(each.op))
            access_array(s_, each);
        else if (is_shared_access(each.op))
            select_shared_access(s_, each);
        else if (is_access(each.op))
            select_buffer_access(s_, each);
        else
            select_arithmetic(s_, each);
    }

    void pass(std::span<const ir::Value> receivers, std::span<const ir::Value> operands) {
        const auto make_spare = [&](ir::Value) {
            s_.define(ir::Value(spares_));
            return ir::Value(spares_++);
        };
        for (const auto [to, from] : backend::sequence_copies(receivers, operands, make_spare)) {
            if (index(from) < s_.shader.values.size() && s_.shader.values.is_undefined(from))
                s_.emit({.kind = Node::Kind::define, .dst = s_[to]});
            else
                s_.copy(s_[to], s_[from]);
        }
    }

    void define(const ir::Values& values) {
        for (const ir::Value value : values)
            s_.define(value);
    }

    void select_loop(const ir::Instruction& loop) {
        const ir::Block& body = loop.blocks[0];
        define(loop.results);
        define(body.parameters);
        pass(body.parameters, loop.operands);
        const ir::Region& region = s_.planned.masks.regions.at(&loop);
        end_block(Ending::loop, region.blocks[0].in);
        select_block(body, &loop);
        if (terminator(body).op == Op::continue_)
            pass(body.parameters, terminator(body).operands);
        s_.line = loop.line;
        end_block(Ending::endloop, region.after);
    }

    bool is_short(const ir::Instruction& branch) const {
        const auto fits = [&](const ir::Instruction& each) {
            return each.op == Op::yield || can_be_predicated(s_, each);
        };
        const ir::Region& region = s_.planned.masks.regions.at(&branch);
        const auto &then = branch.blocks[0].instructions, &otherwise = branch.blocks[1].instructions;
        return s_.optimise && branch.hint != ir::Hint::keep && region.after == region.before &&
               then.size() + otherwise.size() <= longest_predicated && std::ranges::all_of(then, fits) &&
               std::ranges::all_of(otherwise, fits);
    }

    void select_if(const ir::Instruction& branch, const ir::Instruction* loop) {
        define(branch.results);
        if (is_short(branch))
            return select_predicated(branch);
        select_test(s_, branch.operands[0]);
        const ir::Region& region = s_.planned.masks.regions.at(&branch);
        s_.function.blocks.back().mask = uint32_t(region.blocks[0].in);
        for (const ir::Block& arm : branch.blocks) {
            select_block(arm, loop);
            if (terminator(arm).op == Op::yield)
                pass(branch.results, terminator(arm).operands);
            s_.line = branch.line;
            if (&arm == &branch.blocks[0])
                end_block(Ending::else_, region.blocks[1].in);
            else
                end_block(Ending::endif, region.after);
        }
    }

    // Arithmetic runs in all lanes, so that it can go in any group and be forwarded. Only effects need the predicate.
    void select_predicated(const ir::Instruction& branch) {
        const ir::Instruction* negation = s_.match(branch.operands[0], Op::bnot);
        const Operand condition = s_.in_gpr(s_[negation != nullptr ? negation->operands[0] : branch.operands[0]]);
        const size_t when_true = negation != nullptr ? 1 : 0;
        const size_t first_node = s_.function.blocks.back().nodes.size();
        s_.predicate = condition;
        for (const ir::Block& arm : branch.blocks) {
            s_.predicate_inverted = &arm != &branch.blocks[when_true];
            select_block(arm, nullptr);
        }
        const auto &then = terminator(branch.blocks[when_true]).operands,
                   &otherwise = terminator(branch.blocks[1 - when_true]).operands;
        for (size_t i = 0; i < branch.results.size(); ++i) {
            const Operand result = s_[branch.results[i]];
            s_.line = branch.line;
            if (!try_overwrite(result, otherwise[i], then[i], false, first_node) &&
                !try_overwrite(result, then[i], otherwise[i], true, first_node))
                s_.alu(AluOp::cnde_int, result, {condition, s_[otherwise[i]], s_[then[i]]});
        }
        s_.predicate = {};
    }

    // Starts a result as one arm's value, and lets the last instruction for the other arm's overwrite it in its lanes.
    bool try_overwrite(Operand result, ir::Value start, ir::Value computed, bool inverted, size_t first_node) {
        const std::vector<Node>& nodes = s_.function.blocks.back().nodes;
        const auto last = std::find_if(nodes.begin() + ptrdiff_t(first_node), nodes.end(),
                                       [&](const Node& each) { return each.dst == s_[computed]; });
        if (last == nodes.end() || s_.uses[computed] != 1 || !is_pure(s_.shader, *s_.definitions[computed]) ||
            last->op == AluOp::interp_load_p0 || last->has_parts())
            return false;
        Node overwrite = *last;
        overwrite.dst = result;
        overwrite.keeps_others = true;
        s_.predicate_inverted = inverted;
        s_.guard(overwrite);
        s_.copy(result, s_[start]);
        s_.line = overwrite.line;
        s_.emit(overwrite);
        return true;
    }

    Selection& s_;
    size_t spares_; // numbered after the shader's own values
};

}

MachineFunction select_instructions(const compiler::PlannedShader& planned, const Target& target, bool optimise) {
    Selection s(planned, target, optimise);
    refuse_what_is_lacking(s);
    lay_out_arrays(s);
    ControlFlowSelector(s).select_block(planned.shader.body, nullptr);
    s.function.blocks.back().line = terminator(planned.shader.body).line;
    return std::move(s.function);
}

}
