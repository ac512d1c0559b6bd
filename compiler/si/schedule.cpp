// Starts loads early, so that a wave has work to do while they are under way. A load moves up its block together with
// the instructions that compute its address, for as long as the results that wait in registers cost no occupancy.
//
// This works on the IR, where only data and memory order the instructions. After selection SCC, VCC, M0 and EXEC would.
#include "compiler/si/passes.hpp"
#include "compiler/si/select/selection.hpp"

#include <algorithm>
#include <utility>

namespace lanewise::si::codegen {
namespace {

using ir::Op;
using ir::Value;
using Position = ir::Builder::Position;

// Registers in use at one point, or a change in that.
struct Demand {
    int vgprs = 0;
    int sgprs = 0;

    Demand operator+(Demand other) const { return {vgprs + other.vgprs, sgprs + other.sgprs}; }
    Demand operator-(Demand other) const { return {vgprs - other.vgprs, sgprs - other.sgprs}; }
    Demand with_room_for(Demand other) const { return {std::max(vgprs, other.vgprs), std::max(sgprs, other.sgprs)}; }
};

// Loads of one kind keep their order, which is the order in which their counter can tell that they are done.
enum class Latency : uint8_t { none, scalar, shared, memory };

// How many instructions a load may pass: about as many as run while it is under way.
constexpr std::array<size_t, 4> reach{0, 48, 32, 160};

// What selection adds: masks, copies of constants, and addresses that have to be gathered.
constexpr Demand margin{2, 8};

// The most registers that leave a SIMD as many waves as `needed` does.
Demand without_losing_waves(Demand needed) {
    constexpr int simd_vgpr_blocks = 256 / vgpr_block, simd_sgpr_blocks = 512 / sgpr_block, most_waves = 10;
    const int waves = std::clamp(std::min(simd_vgpr_blocks / blocks_for(needed.vgprs, vgpr_block),
                                          simd_sgpr_blocks / blocks_for(needed.sgprs, sgpr_block)),
                                 1, most_waves);
    return {simd_vgpr_blocks / waves * vgpr_block, std::min<int>(simd_sgpr_blocks / waves * sgpr_block, max_sgprs)};
}

class Scheduler {
public:
    explicit Scheduler(compiler::PlannedShader& planned)
        : arrays_(planned.arrays), shader_(planned.shader), is_scalar_(find_scalar_values(shader_, planned.divergent)) {
    }

    void run() {
        delay_inputs(shader_.body);
        std::vector<uint32_t> path;
        find_last_uses(shader_.body, path);
        freed_by_.resize(std::exchange(steps_, 0));
        const Demand start = permanent_demand();
        limit_ = without_losing_waves(visit(shader_.body, start, false));
        steps_ = 0;
        visit(shader_.body, start, true);
    }

private:
    struct Node {
        Position instruction;
        uint32_t step;
        Demand before;
        Demand change;
        Latency latency;
        unsigned level; // how many loads in a row it depends on, itself included
    };

    Demand size_of(Value value) const {
        if (shader_.values.type(value) == ir::Type::boolean)
            return {0, 2};
        return is_scalar_[value] ? Demand{0, 1} : Demand{1, 0};
    }

    // Arrays and descriptors hold their registers throughout.
    Demand permanent_demand() const {
        Demand demand = margin;
        for (size_t slot = 0; slot < shader_.variables.size(); ++slot)
            demand.vgprs += arrays_.scratch_offsets[slot] ? 0 : int(shader_.variables[slot].size);
        constexpr size_t for_block = 4, for_image = 8 + 4, most_resident = 48;
        const ShaderInterface& interface = shader_.interface;
        demand.sgprs +=
            int(std::min(for_block * interface.blocks.size() + for_image * interface.images.size(), most_resident));
        return demand;
    }

    Latency latency_of(const ir::Instruction& each) const {
        if (has(each.op, ir::trait::writes_memory) || each.coherent)
            return Latency::none;
        if (each.op == Op::load_buffer)
            return is_scalar_[each.result()] ? Latency::scalar : Latency::memory;
        if (is_shared_access(each.op))
            return Latency::shared;
        return has(each.op, ir::trait::fetches) || each.op == Op::load_buffer_part ? Latency::memory : Latency::none;
    }

    // A shader tends to read its uniforms and inputs long before it uses them. They go down to their first use, which
    // frees their registers until then.
    void delay_inputs(ir::Block& block) {
        ir::Instructions waiting;
        std::unordered_map<Value, Position> givers;
        for (auto next = block.instructions.begin(); next != block.instructions.end();) {
            const Position place = next++;
            const auto fetch = [&](Value operand) {
                if (const auto giver = givers.find(operand); giver != givers.end()) {
                    const Position input = giver->second;
                    for (const Value result : input->results)
                        givers.erase(result);
                    block.instructions.splice(place, waiting, input);
                }
            };
            if (!givers.empty())
                for_each_within(*place,
                                [&](const ir::Instruction& each) { std::ranges::for_each(each.operands, fetch); });
            for (ir::Block& inner : place->blocks)
                delay_inputs(inner);
            if (place->op == Op::interpolate || place->op == Op::load_flat ||
                (place->op == Op::load_buffer && can_delay(*place))) {
                for (const Value result : place->results)
                    givers.emplace(result, place);
                waiting.splice(waiting.end(), block.instructions, place);
            }
        }
    }

    bool can_delay(const ir::Instruction& load) const {
        return is_constant_load(shader_, load) && !shader_.values.is_computed(load.operands[0]);
    }

    // A use inside an `if` or loop counts as one by that instruction, in the block that made the value.
    void find_last_uses(const ir::Block& block, std::vector<uint32_t>& path) {
        const size_t depth = path.size();
        path.emplace_back();
        for (const Value parameter : block.parameters) {
            depth_[parameter] = depth;
            last_use_[parameter] = steps_;
        }
        for (const ir::Instruction& each : block.instructions) {
            const uint32_t step = path.back() = steps_++;
            for (const Value operand : each.operands)
                if (shader_.values.is_computed(operand))
                    last_use_[operand] = path[depth_[operand]];
            for (const ir::Block& inner : each.blocks)
                find_last_uses(inner, path);
            for (const Value result : each.results) {
                depth_[result] = depth;
                last_use_[result] = step;
            }
        }
        path.pop_back();
    }

    // Returns the highest demand in the block.
    Demand visit(ir::Block& block, Demand live, bool moves) {

        const auto start_lives = [&](const ir::Values& values) {
            for (const Value value : values) {
                live = live + size_of(value);
                if (Demand& freed = freed_by_[last_use_[value]]; !moves)
                    freed = freed + size_of(value);
            }
        };
        start_lives(block.parameters);
        Demand peak = live;
        std::vector<Node> nodes;
        for (auto next = block.instructions.begin(); next != block.instructions.end();) {
            const Position place = next++;
            const Demand before = live;
            const uint32_t step = steps_++;
            // A loop's first values pass into its parameters.
            const int passed =
                place->op == Op::loop
                    ? int(std::ranges::count_if(
                          place->operands, [&](Value each) { return last_use_[each] == step && !is_scalar_[each]; }))
                    : 0;
            for (ir::Block& inner : place->blocks)
                peak = peak.with_room_for(visit(inner, before + Demand{-passed, 2}, moves));
            start_lives(place->results);
            live = live - freed_by_[step];
            peak = peak.with_room_for(live);
            if (moves)
                add(block, nodes, {place, step, before, live - before, latency_of(*place)});
        }
        return peak;
    }

    void add(ir::Block& block, std::vector<Node>& nodes, Node node) {
        for (const Value operand : node.instruction->operands)
            node.level = std::max(node.level, level_[operand]);
        node.level += node.latency == Latency::none ? 0 : 1;
        for (const Value result : node.instruction->results)
            level_[result] = node.level;
        nodes.push_back(node);
        if (node.latency != Latency::none)
            move_up(block, nodes);
    }

    bool may_pass(const Node& load, const Node& other) const {
        const ir::Instruction& each = *other.instruction;
        if (other.latency == load.latency)
            return other.level > load.level;
        if (!each.blocks.empty() || each.op == Op::barrier || each.op == Op::memory_barrier || each.op == Op::demote ||
            (has(each.op, ir::trait::cross_lane) && !has(each.op, ir::trait::needs_quads)))
            return false;
        if (!has(load.instruction->op, ir::trait::reads_memory) || is_constant_load(shader_, *load.instruction))
            return true;
        const bool is_shared = is_shared_access(each.op) && has(each.op, ir::trait::writes_memory);
        return load.latency == Latency::shared ? !is_shared : !has(each.op, ir::trait::visible) && !each.coherent;
    }

    static bool feeds(const Node& node, std::span<const Node> chain) {
        return std::ranges::any_of(chain, [&](const Node& user) {
            return std::ranges::find_first_of(user.instruction->operands, node.instruction->results) !=
                   user.instruction->operands.end();
        });
    }

    // Once the chain has passed `other`, that is the last to use what both do.
    void take_over_last_uses(Node& other, std::span<Node> chain) {
        for (const Value operand : other.instruction->operands) {
            for (Node& user : chain) {
                if (last_use_[operand] == user.step && shader_.values.is_computed(operand)) {
                    last_use_[operand] = other.step;
                    user.change = user.change + size_of(operand);
                    other.change = other.change - size_of(operand);
                }
            }
        }
    }

    bool has_room(const Node& other, std::span<const Node> chain) const {
        Demand added;
        for (const Node& each : chain)
            added = added + each.change;
        const Demand demand = other.before + added + other.change.with_room_for({});
        return (added.vgprs <= 0 || demand.vgprs <= limit_.vgprs) && (added.sgprs <= 0 || demand.sgprs <= limit_.sgprs);
    }

    // The last node is the load. It and what it needs are the chain, which lies together in `nodes`.
    void move_up(ir::Block& block, std::vector<Node>& nodes) {
        constexpr size_t longest_chain = 24;
        const Node load = nodes.back();
        std::span<Node> chain(&nodes.back(), 1);
        for (size_t passed = 0; chain.data() != nodes.data() && passed < reach[size_t(load.latency)];) {
            Node& other = *(chain.data() - 1);
            if (feeds(other, chain)) {
                if (other.latency != Latency::none || !is_pure(shader_, *other.instruction) ||
                    chain.size() == longest_chain)
                    return;
                chain = {&other, chain.size() + 1};
                continue;
            }
            if (!may_pass(load, other) || !has_room(other, chain))
                return;
            take_over_last_uses(other, chain);
            block.instructions.splice(std::next(load.instruction), block.instructions, other.instruction);
            Demand demand = other.before;
            const std::span<Node> both(&other, chain.size() + 1);
            std::ranges::rotate(both, both.begin() + 1);
            for (Node& each : both)
                demand = (each.before = demand) + each.change;
            chain = both.first(chain.size());
            ++passed;
        }
    }

    const ir::ArrayPlan& arrays_;
    ir::Shader& shader_;
    const ir::ValueMap<bool> is_scalar_;
    ir::ValueMap<size_t> depth_;
    uint32_t steps_ = 0; // instructions are numbered in the order in which they first stood
    ir::ValueMap<uint32_t> last_use_;
    std::vector<Demand> freed_by_;
    ir::ValueMap<unsigned> level_;
    Demand limit_;
};

}

void schedule(compiler::PlannedShader& planned) { Scheduler(planned).run(); }

}
