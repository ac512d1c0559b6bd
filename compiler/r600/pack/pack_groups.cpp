// Orders each block's nodes into clauses and groups, and chooses their channels on the way.
//
// It is a list scheduler. Of the nodes whose predecessors are done, those with the longest chain behind them are
// offered to the group first, and GroupBuilder says whether each fits. Each change of clause is costly,
// and a wave stands still until its fetches are back. So ALU work goes on while it can make more fetches ready, and
// then they all go in one clause. The ALU work that they do not need is kept for after them, to fill the groups there.
//
// Running ahead of the program's order keeps values alive, and each GPR more leaves room for fewer waves. Past a budget
// of live values, only nodes that are near the oldest one left, or that free as many as they take, are offered.
//
// AR and the predicate die with the clause. So no node loads them: the scheduler does, whenever a node needs a value
// that they do not hold.
#include "compiler/backend/ready_list.hpp"
#include "compiler/r600/pack/group_builder.hpp"
#include "compiler/r600/passes.hpp"
#include "isa/r600/limits.hpp"

#include <algorithm>
#include <deque>

namespace lanewise::r600::codegen {
namespace {

// Each refusal costs a swizzle search, and a group that this many nodes do not fit is unlikely to take another.
constexpr unsigned most_refusals = 24;

// Enough for a group that loads AR and one that uses it, so that no clause ends between them.
constexpr unsigned room_for_setup = 16;

// A longer block is scheduled in pieces, whose graphs fit the host's cache. That costs one clause for each.
constexpr size_t longest_piece = 4096;
// How far past the oldest node one may be, and still go over the budget.
constexpr uint32_t near_window = 16;
// In groups. A fetch really takes longer, but this is enough to put its address first.
constexpr uint32_t fetch_latency = 32;
constexpr std::string_view stands_alone = "a barrier or a kill stands alone, at the end of its clause";

// Temps past the function's own stand for the kinds of memory, and for the source line.
backend::Step step_with_memory(const MachineFunction& function, const Node& node) {
    const Cell lds{Temp(function.temps.size()), 0}, buffers{lds.temp, 1}, scratch{lds.temp, 2}, line{lds.temp, 3};
    backend::Step step = step_of(function, node);
    (node.kind == Node::Kind::new_line ? step.writes : step.reads).push_back(line);
    if (node.kind == Node::Kind::fence || node.ends_clause())
        step.writes = {lds, buffers};
    else if (node.is_lds())
        (node.reads_lds() ? step.reads : step.writes).push_back(lds);
    else if (node.follows_writes() || node.kind == Node::Kind::clear_valid)
        step.reads.push_back(node.kind == Node::Kind::load_scratch ? scratch : buffers);
    else if (node.is_store())
        step.writes.push_back(node.kind == Node::Kind::store_scratch ? scratch : buffers);
    return step;
}

std::vector<backend::Step> steps_of(const MachineFunction& function, std::span<const Node> nodes) {
    std::vector<backend::Step> steps;
    for (const Node& node : nodes)
        steps.push_back(step_with_memory(function, node));
    return steps;
}

struct Outlook {
    bool leads_to_fetch = false;
    bool feeds_alu = false;
};

// Makes the heights count groups, and finds what follows from each node.
backend::DependencyGraph weighed(backend::DependencyGraph graph, std::span<const Node> nodes,
                                 std::vector<Outlook>& outlooks) {
    for (size_t number = nodes.size(); number-- > 0;) {
        const Node& node = nodes[number];
        const uint32_t latency = node.is_fetch()                    ? fetch_latency
                                 : node.is_marker()                 ? 0
                                 : info(node.op).has(flag::fills_a) ? 2
                                                                    : 1;
        uint32_t& height = graph.heights[number] = latency;
        for (const auto [to, kind] : graph.successors[number]) {
            height = std::max(height, graph.heights[to] + (kind == backend::DependencyGraph::Kind::anti ? 0 : latency));
            outlooks[number].leads_to_fetch |= nodes[to].is_fetch() || outlooks[to].leads_to_fetch;
            outlooks[number].feeds_alu |= nodes[to].kind == Node::Kind::alu;
        }
    }
    return graph;
}

class BlockScheduler {
public:
    BlockScheduler(const MachineFunction& function, std::span<const Node> nodes, const PackingOptions& options,
                   Schedule& schedule, Channels& channel_choices)
        : function_(function), nodes_(nodes), options_(options), schedule_(schedule), channels_(channel_choices),
          steps_(steps_of(function, nodes)), outlooks_(steps_.size()),
          ready_(weighed(backend::DependencyGraph(steps_), nodes, outlooks_), options.window) {}

    std::vector<Clause> run() {
        while (ready_.left() != 0) {
            const size_t before = ready_.left();
            while (add_alu_clause()) {
            }
            add_fetch_clause();
            add_stores();
            if (ready_.left() == before)
                throw std::logic_error("the scheduler is stuck at " + print(nodes_[ready_.nodes().at(0)]));
        }
        if (!defined_.empty())
            start_clause();
        return std::move(clauses_);
    }

private:
    const Node& node(uint32_t number) const { return nodes_[number]; }

    template <class Test>
    std::optional<uint32_t> find_ready(Test test) const {
        const auto found = std::ranges::find_if(ready_.nodes(), test);
        return found == ready_.nodes().end() ? std::nullopt : std::optional(*found);
    }

    void complete(uint32_t number, unsigned latency) {
        for (const Cell cell : steps_[number].reads)
            if (index(cell.temp) < schedule_.temps.size())
                channels_.note_read(cell);
        ready_.complete(number, now_, latency);
    }

    Clause& start_clause() { return clauses_.emplace_back(Clause{.defined = std::exchange(defined_, {})}); }

    // A `define` is no instruction, so it takes effect between groups or clauses.
    void take_definitions() {
        while (const auto next = find_ready([&](uint32_t each) { return node(each).is_marker(); })) {
            ready_.take(*next);
            channels_.note_write(node(*next).dst, channels_.emptiest());
            defined_.push_back(node(*next));
            complete(*next, 0);
        }
    }

    // The clause's own valid-pixel mode is what limits a clear_valid, so that shares it with no other kind.
    bool can_share_clause(const Node& a, const Node& b) const {
        return function_.clause_for(a) == function_.clause_for(b) &&
               (a.kind == Node::Kind::clear_valid) == (b.kind == Node::Kind::clear_valid);
    }

    bool is_affordable(uint32_t number, int promised = 0) const {
        if (number < ready_.oldest() + near_window)
            return true;
        const int growth = channels_.growth(steps_[number]);
        return growth <= 0 || channels_.live_cells() + promised + growth <= int(options_.budget);
    }

    std::vector<uint32_t> next_fetches() const {
        std::vector<uint32_t> fetches;
        int promised = 0;
        unsigned room = function_.traits().fetch_clause;
        for (const uint32_t each : ready_.nodes()) {

            if (node(each).is_fetch() && node(each).fetch_count() <= room && is_affordable(each, promised) &&
                (fetches.empty() || can_share_clause(node(each), node(fetches[0])))) {
                fetches.push_back(each);
                room -= node(each).fetch_count();
                promised += channels_.growth(steps_[each]);
            }
        }
        return fetches;
    }

    // Whether to leave the rest of the ALU work until after the fetches that are ready.
    bool should_fetch(const Clause& so_far) const {
        if (!pops_.empty() || (has_set_up_ && !so_far.groups.empty()))
            return false;
        const std::vector<uint32_t> fetches = next_fetches();
        if (fetches.empty() || (!so_far.groups.empty() && std::ranges::none_of(fetches, [&](uint32_t each) {
                return outlooks_[each].feeds_alu;
            })))
            return false;
        return fetches.size() == function_.traits().fetch_clause ||
               !find_ready([&](uint32_t each) { return outlooks_[each].leads_to_fetch && is_candidate(each); });
    }

    void add_fetch_clause() {
        std::vector<uint32_t> fetches = next_fetches();

        if (fetches.empty())
            return;
        std::ranges::sort(fetches);
        Clause& clause = start_clause();
        for (const uint32_t each : fetches) {
            ready_.take(each);
            channels_.note_write(node(each).dst, channels_.emptiest());
            clause.nodes.push_back(node(each));
            complete(each, 0);
        }
    }

    void add_stores() {
        while (const auto next = find_ready(
                   [&](uint32_t each) { return node(each).is_store() || node(each).kind == Node::Kind::fence; })) {
            ready_.take(*next);
            start_clause().nodes.push_back(node(*next));
            complete(*next, 0);
        }
    }

    // The PRED_SET that decides a branch has to be in the block's last group.
    bool is_candidate(uint32_t number) const {
        return node(number).kind == Node::Kind::alu &&
               (!info(node(number).op).has(flag::sets_predicate) || ready_.left() == 1) && is_affordable(number);
    }

    bool add_alu_clause() {
        Clause clause;
        room_ = max_alu_clause;
        address_holds_ = predicate_holds_ = {};
        now_ += 2;
        while (add_group(clause) && !clause.groups.back().members[0].node.ends_clause()) {
        }
        if (clause.groups.empty())
            return false;
        clauses_.push_back(std::move(clause));
        return true;
    }

    bool add_group(Clause& clause) {
        take_definitions();
        if (should_fetch(clause))
            return false;
        const PackedGroup* previous = clause.groups.empty() || !options_.forward ? nullptr : &clause.groups.back();
        GroupBuilder group(channels_, schedule_, function_.generation, clause.locks, previous, room_);
        std::string_view why_no_more = fill(group);
        if (group.members().empty()) {
            const bool must_pause =
                find_ready([&](uint32_t each) { return is_candidate(each) && !ready_.is_due(each, now_); }).has_value();
            if (!must_pause || group.try_add({}))
                return false;
            why_no_more = "a GPR may not be read right after a relative write";
        }
        clause.locks = group.locks();
        room_ -= group.size();
        clause.groups.push_back(group.finish(why_no_more));
        clause.groups.back().defined = std::exchange(defined_, {});
        ++now_;
        return true;
    }

    void pop_results(GroupBuilder& group) {
        while (!pops_.empty() && group.members().size() < options_.most_members && !group.try_add(pops_.front())) {
            note_written(pops_.front().dst);
            pops_.pop_front();
            if (pops_.empty())
                complete(popped_, 1);
        }
    }

    void queue_results(uint32_t number) {
        const Node& operation = node(popped_ = number);
        pops_.push_back({.op = AluOp::mov,
                         .dst = operation.dst,
                         .src = {Operand::special(sel::queue_a_pop)},
                         .line = operation.line,
                         .assignment = operation.assignment});
        if (operation.second_dst.is_temp())
            pops_.push_back({.op = AluOp::mov,
                             .dst = operation.second_dst,
                             .src = {Operand::special(sel::queue_b_pop)},
                             .line = operation.line});
    }

    // Returns why the group holds no more: what kept out the most urgent node that was ready for it.
    std::string_view fill(GroupBuilder& group) {
        has_set_up_ = false;
        pop_results(group);
        std::vector<uint32_t> refused;
        std::string_view first_obstacle;
        while (group.members().size() < options_.most_members && group.slots_used() < function_.traits().slots &&
               refused.size() < most_refusals) {
            const auto next = find_ready([&](uint32_t each) {
                return is_candidate(each) && ready_.is_due(each, now_) &&
                       std::ranges::find(refused, each) == refused.end();
            });
            if (!next)
                break;
            if (const auto obstacle = offer(group, *next)) {
                refused.push_back(*next);
                first_obstacle = refused.size() == 1 ? *obstacle : first_obstacle;
            } else if (node(*next).ends_clause()) {
                return stands_alone;
            }
        }
        if (group.slots_used() == function_.traits().slots)
            return group.slots_used() == slot_count ? "all five slots are used" : "all four slots are used";
        if (group.members().size() >= options_.most_members)
            return "packing is switched off";
        return refused.empty() ? why_nothing_is_ready() : first_obstacle;
    }

    std::string_view why_nothing_is_ready() const {
        if (ready_.left() == 0)
            return "nothing is left before the next control-flow instruction";
        if (find_ready([&](uint32_t each) { return node(each).kind == Node::Kind::alu && !is_affordable(each); }))
            return "running further ahead would take too many GPRs";
        if (!pops_.empty() || find_ready([&](uint32_t each) { return node(each).kind == Node::Kind::alu; }))
            return "what is left needs this group's results";
        return "what is left waits for memory";
    }

    // Mesa also keeps the first chips from reading an array through AR right after a plain write to it.
    unsigned latency_of(const Node& writer) const {

        return writer.dst.relative || (function_.is_array(writer.dst) && function_.generation == Generation::r600) ? 2
                                                                                                                   : 1;
    }

    void note_written(const Operand& dst) {
        for (Operand* held : {&address_holds_, &predicate_holds_})
            if (dst.is_temp() && held->is_temp() && held->cell.temp == dst.cell.temp)
                *held = {};
    }

    std::optional<std::string_view> offer(GroupBuilder& group, uint32_t number) {
        Node offered = node(number);
        if (offered.ends_clause() && !group.members().empty())
            return stands_alone;
        if (offered.is_lds() && !pops_.empty())
            return "a group has room for one LDS operation";
        if (const auto obstacle = set_up(group, offered))
            return obstacle;
        const bool fills_queue = info(offered.op).has(flag::fills_a);
        if (fills_queue) {
            offered.dst = offered.second_dst = {};
            offered.assignment.reset();
        }
        if (const auto obstacle = group.try_add(offered))
            return obstacle;
        ready_.take(number);
        note_written(offered.dst);
        if (fills_queue)
            queue_results(number);
        else
            complete(number, latency_of(offered));
        return std::nullopt;
    }

    // Returns nothing if AR and the predicate hold what the node needs. Otherwise it tries to load them for the next
    // group. Only the first node to ask is served, or two could take turns in undoing each other's loads for ever.
    std::optional<std::string_view> set_up(GroupBuilder& group, const Node& user) {
        const auto any_member = [&](auto test) { return std::ranges::any_of(group.members(), test); };
        const bool loads_address =
            any_member([](const Member& each) { return info(each.node.op).has(flag::loads_address); });
        const bool lacks_address =
            user.index.kind != Operand::Kind::none && (loads_address || user.index != address_holds_);
        const bool lacks_predicate =
            user.condition.is_temp() && (any_member(&Member::sets_predicate) || user.condition != predicate_holds_);
        if (!lacks_address && !lacks_predicate)
            return std::nullopt;
        if (room_ < room_for_setup)
            return "the clause is full";
        if (!std::exchange(has_set_up_, true)) {
            if (lacks_address &&
                !any_member([](const Member& each) { return each.node.index.kind != Operand::Kind::none; }) &&
                !group.try_add({.op = address_load(function_.generation), .src = {user.index}, .line = user.line}))
                address_holds_ = user.index;
            if (lacks_predicate && !any_member([](const Member& each) { return each.node.condition.is_temp(); }) &&
                !group.try_add(
                    {.op = AluOp::pred_setne_int, .src = {user.condition, Operand::constant(0)}, .line = user.line},
                    true))
                predicate_holds_ = user.condition;
        }
        return lacks_address ? "AR has to be loaded a group before it is used"
                             : "the predicate has to be set a group before it is used";
    }

    const MachineFunction& function_;
    const std::span<const Node> nodes_;
    const PackingOptions& options_;
    Schedule& schedule_;
    Channels& channels_;
    const std::vector<backend::Step> steps_;
    std::vector<Outlook> outlooks_;
    backend::ReadyList ready_;

    std::vector<Clause> clauses_;
    std::vector<Node> defined_;
    unsigned now_ = 0; // counts groups

    // The state of the ALU clause that is being filled.
    unsigned room_ = 0;
    Operand address_holds_, predicate_holds_;
    bool has_set_up_ = false; // in this group
    std::deque<Node> pops_;   // that are still to be placed
    uint32_t popped_ = 0;     // the LDS operation that they serve
};

}

Schedule pack_groups(const MachineFunction& function, const PackingOptions& options) {
    Schedule schedule{function.temps};
    Channels channel_choices(function, schedule);
    for (const MachineBlock& block : function.blocks) {
        std::vector<Clause>& clauses = schedule.blocks.emplace_back();
        for (std::span<const Node> rest = block.nodes; !rest.empty();) {
            const std::span<const Node> piece = rest.first(std::min(rest.size(), longest_piece));
            std::ranges::move(BlockScheduler(function, piece, options, schedule, channel_choices).run(),
                              std::back_inserter(clauses));
            rest = rest.subspan(piece.size());
        }
    }
    return schedule;
}

}
