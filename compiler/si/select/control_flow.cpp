// Walks the IR and lowers the mask plan. EXEC holds the mask of the code being run, and a mask that the plan uses
// again later waits in an SGPR pair.
//
// Whenever EXEC may have become empty, a branch skips the rest of the region. That saves time, and it is needed too:
// scalar instructions ignore EXEC, so they would go on with whatever a lane read had found in no lane.
#include "compiler/analysis/loops.hpp"
#include "compiler/backend/parallel_copy.hpp"
#include "compiler/si/passes.hpp"
#include "compiler/si/select/selection.hpp"
#include "isa/si/counters.hpp"

#include <algorithm>

namespace lanewise::si::codegen {
namespace {

using enum Opcode;
using ir::MaskId;
using ir::Op;
using ir::Strategy;

// A place further on. Blocks end in branches to it, and lanes arrive at it from blocks, before it has a number.
struct Destination {
    std::vector<uint32_t> branches;
    std::vector<uint32_t> arrivals;
};

// The `if` or loop that a terminator hands its operands to.
struct Receiver {
    const ir::Instruction* structure = nullptr;
    bool is_masked = false;
    Destination* after = nullptr;
};

struct Scope {
    Receiver branch;
    Receiver loop;
    Destination* when_empty = nullptr; // where the wave goes when no lane is left here
    bool parted = false;               // some lanes of this trip are elsewhere
    MaskId mask = MaskId::launched;
    bool ends_here = false; // EXEC is set afresh right after this block, or the wave ends
};

class ControlFlowSelector {
public:
    ControlFlowSelector(Selection& s, const ModePlan& modes)
        : s_(s), modes_(s, modes), buffers_(s), images_(s), arrays_(s), spares_(s.shader.values.size()) {}

    void run() {
        select_block(s_.shader.body, {.ends_here = true});
        s_.line = terminator(s_.shader.body).line;
        s_.emit(s_endpgm);
        if (!all_discarded_.branches.empty())
            end_with_no_pixels();
    }

private:
    void jump(Opcode opcode, Destination& to, std::string_view why = "") {
        s_.emit(opcode).remark = why;
        to.branches.push_back(s_.current_block());
    }

    void arrive(const Destination& destination, std::string_view role) {
        const uint32_t block = s_.start_block(role, destination.arrivals);
        for (const uint32_t from : destination.branches)
            s_.function.blocks[from].instructions.back().target = block;
    }

    void skip_if_empty(Destination& to, std::string_view next_role, uint32_t lanes_come_from) {
        jump(s_cbranch_execz, to);
        s_.start_block(next_role, {lanes_come_from});
    }

    // An SGPR is written whatever EXEC says, so the lanes that arrive by different ways each add their own bits to a
    // boolean that starts clear.
    bool is_merged_mask(const Receiver& receiver, ir::Value result) const {
        return receiver.is_masked && s_.shader.values.type(result) == ir::Type::boolean;
    }

    void define_results(const Receiver& receiver) {
        for (const ir::Value result : receiver.structure->results)
            if (const Ref ref = s_.define(result); is_merged_mask(receiver, result))
                s_.copy(ref, Ref::constant(0, 2));
    }

    void pass(ir::Value to, ir::Value from) {
        if (index(from) < s_.shader.values.size() && s_.shader.values.is_undefined(from))
            s_.emit({.operands = {{Slot::dst, s_[to]}}, .pseudo = Pseudo::define});
        else
            s_.copy(s_[to], s_[from]);
    }

    void hand_over(const ir::Instruction& exit, const Receiver& receiver) {
        for (size_t i = 0; i < exit.operands.size(); ++i) {
            const ir::Value result = receiver.structure->results[i];
            const Ref given = s_[exit.operands[i]];
            if (is_handed_over_early(exit, i, receiver))
                continue;
            if (!is_merged_mask(receiver, result))
                pass(result, exit.operands[i]);
            else if (given.is_temp())
                s_.scalar(s_or_b64, s_[result], s_[result],
                          s_.scalar(s_and_b64, s_.make_mask(), given, exec_ref)[Slot::dst]);
            else if (given.bits != 0)
                s_.scalar(s_or_b64, s_[result], s_[result], exec_ref);
        }
        receiver.after->arrivals.push_back(s_.current_block());
    }

    void select_break(const ir::Instruction& exit, const Scope& scope) {
        hand_over(exit, scope.loop);
        if (!scope.parted) {
            jump(s_branch, *scope.loop.after);
        } else if (!scope.branch.is_masked) {
            s_.scalar(s_mov_b64, exec_ref, Ref::constant(0, 2)).remark = "all these lanes leave the loop";
            jump(s_branch, *scope.when_empty);
        }
    }

    void select_uniform_if(const ir::Instruction& branch, Scope scope) {
        Destination otherwise, after;
        scope.branch = {&branch, false, &after};
        scope.ends_here = false;
        define_results(scope.branch);
        jump(test_uniform(s_, branch.operands[0]) ? s_cbranch_scc0 : s_cbranch_scc1, otherwise);
        otherwise.arrivals = {s_.current_block()};
        s_.start_block("then", otherwise.arrivals);
        select_block(branch.blocks[0], scope);
        if (terminator(branch.blocks[0]).op == Op::yield)
            jump(s_branch, after);
        arrive(otherwise, "else");
        select_block(branch.blocks[1], scope);
        arrive(after, "endif");
    }

    void select_masked_arm(const ir::Block& arm, Scope scope, std::string_view role, uint32_t fork, Destination& end) {
        s_.predication.mask.reset();
        skip_if_empty(end, role, fork);
        scope.when_empty = &end;
        scope.parted = scope.ends_here = true;
        select_block(arm, scope);
        s_.predication.mask.reset();
    }

    // Nothing needs the lanes that skip a last `if` with one arm, so their mask is not saved.
    void select_last_if(const ir::Instruction& branch, const ir::Region& region, Scope scope) {
        scope.mask = region.blocks[0].in;
        Destination after{.arrivals = {s_.current_block()}};
        scope.branch = {&branch, true, &after};
        s_.scalar(s_and_b64, exec_ref, exec_ref, s_[branch.operands[0]]).remark = "if: only the lanes that take it";
        select_masked_arm(branch.blocks[0], scope, "then", s_.current_block(), after);
        arrive(after, "endif");
    }

    // A scalar result costs a move into its VGPR anyway. Made in all lanes, it leaves the break nothing to do in
    // the leaving ones.
    void hand_over_scalars(const ir::Instruction& exit, const Receiver& loop) {
        for (size_t i = 0; i < exit.operands.size(); ++i)
            if (is_handed_over_early(exit, i, loop))
                s_.copy(s_[loop.structure->results[i]], s_[exit.operands[i]]);
    }

    bool is_handed_over_early(const ir::Instruction& exit, size_t i, const Receiver& receiver) const {
        return &exit == bare_break_ && s_[receiver.structure->results[i]].is_vector() &&
               !s_[exit.operands[i]].is_vector();
    }

    void select_masked_if(const ir::Instruction& branch, const ir::Region& region, Scope scope) {
        if (s_.optimise && is_guard(branch) && branch.blocks[0].instructions.size() == 1) {
            bare_break_ = &terminator(branch.blocks[0]);
            hand_over_scalars(*bare_break_, scope.loop);
        }
        Destination flip, after;
        scope.branch = {&branch, true, &after};
        define_results(scope.branch);
        const Ref condition = s_[branch.operands[0]];
        const Ref before = s_.save_exec("if: only the lanes that take it", s_and_saveexec_b64, condition);
        const uint32_t fork = s_.current_block();
        scope.mask = region.blocks[0].in;
        select_masked_arm(branch.blocks[0], scope, "then", fork, flip);

        arrive(flip, "else");
        s_.line = branch.line;
        const bool loses_lanes = region.after != region.before;
        const bool then_goes_on = region.blocks[0].out != MaskId::none,
                   else_goes_on = region.blocks[1].out != MaskId::none;
        const Ref from_then =
            loses_lanes && then_goes_on ? s_.save_exec("the lanes that did not break") : Ref::constant(0, 2);
        s_.scalar(s_andn2_b64, exec_ref, before, condition).remark =
            then_goes_on ? "else: the other lanes" : "the lanes that stay";
        scope.mask = region.blocks[1].in;
        select_masked_arm(branch.blocks[1], scope, "else", fork, after);

        arrive(after, "endif");
        s_.line = branch.line;
        if (!loses_lanes || !else_goes_on)
            s_.scalar(s_mov_b64, exec_ref, loses_lanes ? from_then : before).remark = "the lanes meet again";
        else if (then_goes_on)
            s_.scalar(s_or_b64, exec_ref, exec_ref, from_then).remark = "the lanes that are left meet again";
        if (loses_lanes)
            skip_if_empty(*scope.when_empty, "stay", s_.current_block());
    }

    ir::Value make_spare(ir::Value like) {
        const auto spare = ir::Value(spares_++);
        s_.bind(spare, s_.function.make_temp(s_[like].file, s_[like].size));
        return spare;
    }

    void select_loop(const ir::Instruction& loop, const ir::Region& region) {
        const ir::Block& body = loop.blocks[0];
        const bool repeats = terminator(body).op == Op::continue_;
        Destination after;
        const Scope scope{.loop = {&loop, region.strategy == Strategy::masked, &after},
                          .when_empty = &after,
                          .mask = region.blocks[0].in};
        define_results(scope.loop);
        for (size_t i = 0; i < body.parameters.size(); ++i) {
            s_.define(body.parameters[i]);
            pass(body.parameters[i], loop.operands[i]);
        }
        const Ref before = scope.loop.is_masked ? s_.save_exec("the lanes that enter the loop") : Ref{};

        if (repeats && s_.loop_depth++ == 0)
            s_.before_loops = s_.current_block();
        const uint32_t header = s_.start_block("loop", {s_.current_block()});
        select_block(body, scope);
        if (repeats) {
            const auto spare = [&](ir::Value like) { return make_spare(like); };
            for (const auto [to, from] : backend::sequence_copies(body.parameters, terminator(body).operands, spare))
                pass(to, from);
            s_.emit(s_branch).target = header;
            s_.function.blocks[header].logical_predecessors.push_back(s_.current_block());
            if (--s_.loop_depth == 0)
                s_.before_loops.reset();
        }
        arrive(after, "endloop");
        s_.line = loop.line;
        s_.predication.mask.reset();
        if (scope.loop.is_masked)
            s_.scalar(s_mov_b64, exec_ref, before).remark = "all lanes have left the loop";
    }

    bool is_last_if(const ir::Instruction& branch, const ir::Instruction& next, const Scope& scope) const {
        return s_.optimise && scope.ends_here && next.op == Op::yield && next.operands.empty() &&
               branch.results.empty() && branch.blocks[1].instructions.size() == 1 &&
               s_.shader.stage != Stage::fragment && (scope.loop.structure == nullptr || !scope.loop.is_masked);
    }

    // Returns the mask that follows it.
    MaskId select_structure(const ir::Instruction& structure, const ir::Instruction& next, const Scope& scope) {
        const ir::Region& region = s_.planned.masks.regions.at(&structure);
        if (structure.op == Op::loop)
            select_loop(structure, region);
        else if (region.strategy == Strategy::masked && is_last_if(structure, next, scope))
            select_last_if(structure, region, scope);
        else if (region.strategy == Strategy::masked)
            select_masked_if(structure, region, scope);
        else
            select_uniform_if(structure, scope);
        return region.after;
    }

    // insert-waits trims this to what is really in flight.
    void select_barrier(Op op) {
        WaitCounts everything;
        everything[Counter::vm] = everything[Counter::lgkm] = 0;
        s_.emit(s_waitcnt).base.immediate = everything.encode();
        if (op == Op::barrier)
            s_.emit(s_barrier);
    }

    void select_demote(const ir::Instruction& demote) {
        modes_.demote(s_[demote.operands[0]]);
        jump(s_cbranch_scc0, all_discarded_, "no pixel is left");
        all_discarded_.arrivals.push_back(s_.current_block());
        s_.start_block("alive", {s_.current_block()});
        modes_.drop_demoted();
    }

    // The wave still has to tell the hardware so.
    void end_with_no_pixels() {
        arrive(all_discarded_, "discarded");
        s_.scalar(s_mov_b64, exec_ref, Ref::constant(0, 2));
        s_.emit({.base = {.opcode = Opcode::exp, .target = export_target::nothing, .done = true, .valid_mask = true}});
        s_.emit(s_endpgm);
    }

    void select_plain(const ir::Instruction& each) {
        if (select_stage_io(s_, each))
            return;
        if (ImageSelector::handles(each.op))
            images_.select(each);
        else if (each.op == Op::demote)
            select_demote(each);
        else if (each.op == Op::is_helper)
            modes_.find_helpers(s_.define(each.result()));
        else if (BufferSelector::handles(each.op))
            buffers_.select(each);
        else if (is_access(each.op))
            select_shared_access(s_, each);
        else if (each.op == Op::barrier || each.op == Op::memory_barrier)
            select_barrier(each.op);
        else if (has(each.op, ir::trait::wide))
            select_wide(s_, each);
        else if (each.op == Op::assign)
            s_.assign(each);
        else if (each.operands.empty() || has(each.op, ir::trait::cross_lane | ir::trait::per_lane))
            select_lane_operation(s_, each);
        else if (each.op == Op::select || info(each.op).results == "b")
            select_boolean(s_, each);
        else
            select_arithmetic(s_, each);
        name_result(each);
    }

    void name_result(const ir::Instruction& each) {
        auto& emitted = s_.function.blocks.back().instructions;
        if (each.results.size() == 1 && !emitted.empty() && emitted.back()[Slot::dst] == s_[each.result()] &&
            emitted.back().remark.empty())
            emitted.back().remark = s_.shader.values.name(each.result());
    }

    // Accesses to one array at one index, such as those to the components of a vector, share a waterfall loop.
    using Position = ir::Instructions::const_iterator;
    Position select_array_accesses(Position first) {
        std::vector<const ir::Instruction*> accesses;
        auto next = first;
        for (; ArraySelector::handles(next->op) && next->slot == first->slot && next->operands[0] == first->operands[0];
             ++next)
            accesses.push_back(&*next);
        arrays_.select(accesses);
        return std::prev(next);
    }

    void select_block(const ir::Block& block, Scope scope) {
        for (auto each = block.instructions.begin(); each != block.instructions.end(); ++each) {
            if (each->line.line != 0 && !(each->op == Op::yield && each->operands.empty()))
                s_.line = each->line;
            modes_.prepare_for(*each, &block == &s_.shader.body);
            s_.predication.mask = uint32_t(scope.mask);
            if (&block == &s_.shader.body)
                arrays_.declare_used_in(*each);
            if (!each->blocks.empty())
                scope.mask = select_structure(*each, *std::next(each), scope);
            else if (ArraySelector::handles(each->op))
                each = select_array_accesses(each);
            else if (each->op == Op::break_)
                select_break(*each, scope);
            else if (each->op == Op::yield && scope.branch.structure != nullptr)
                hand_over(*each, scope.branch);
            else if (!has(each->op, ir::trait::ends_block))
                select_plain(*each);
        }
    }

    Selection& s_;
    ModeSwitcher modes_;
    BufferSelector buffers_;
    ImageSelector images_;
    ArraySelector arrays_;
    Destination all_discarded_;
    const ir::Instruction* bare_break_ = nullptr; // of the latest guard that does nothing else
    size_t spares_;                               // numbered after the shader's own values
};

}

MachineFunction select_instructions(const compiler::PlannedShader& planned, const ModePlan& modes, bool optimise) {
    Selection s(planned, optimise);
    s.function.scratch_bytes = planned.arrays.scratch_bytes;
    s.function.stage = planned.shader.stage;
    s.function.pixel_inputs = pixel_inputs_read(planned.shader);
    s.start_block("inputs", {});
    s.start_block("start", {0});
    s.m0_never_changes =
        std::ranges::all_of(planned.arrays.scratch_offsets, [](const auto& offset) { return offset.has_value(); });
    if (s.m0_never_changes && planned.shader.shared_bytes != 0)
        lift_lds_limit(s);
    if (s.m0_never_changes && planned.shader.stage == Stage::fragment && !planned.shader.interface.inputs.empty())
        point_m0_at_parameters(s);
    ControlFlowSelector(s, modes).run();
    return std::move(s.function);
}

}
