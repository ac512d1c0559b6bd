#include "compiler/r600/machine_ir.hpp"

#include "isa/r600/limits.hpp"

#include <tuple>

namespace lanewise::r600::codegen {
namespace {

// Coalescing may have put the result in any GPR of an array.
Operand share_of(const Operand& result, uint32_t slot) {
    const uint32_t offset = slot - result.cell.part % channels;
    return offset < result.width ? result.part(offset) : Operand{};
}

std::vector<Node> parts_of_double(const Node& whole) {
    const bool takes_four = whole.op == AluOp::mul_64 || whole.op == AluOp::fma_64 || whole.op == AluOp::frexp_64;
    const uint32_t first = takes_four ? 0 : whole.dst.cell.part % channels / 2 * 2, last = first + (takes_four ? 3 : 1);
    std::vector<Node> parts;
    for (uint32_t slot = first; slot <= last; ++slot) {
        Node& part = parts.emplace_back(whole);
        part.component = static_cast<uint8_t>(slot);
        part.dst = share_of(whole.dst, slot);
        part.src = slot == last ? whole.low_words : whole.src;
        part.low_words = {};
    }
    return parts;
}

class FlowBuilder {
public:
    explicit FlowBuilder(std::vector<backend::FlowBlock>& blocks) : blocks_(blocks) {}

    void end_block(uint32_t number, MachineBlock::Ending ending) {
        using enum MachineBlock::Ending;
        backend::FlowBlock& next = blocks_[number + 1];
        if (ending == if_ || ending == loop) {
            (ending == if_ ? ifs_ : loops_).push_back({number});
            next.logical_predecessors = {number};
        } else if (ending == else_) {
            ifs_.back().exits = {number};
            next.logical_predecessors = {ifs_.back().start};
        } else if (ending == break_ || ending == break_unless) {
            loops_.back().exits.push_back(number);
            if (ending == break_unless)
                next.logical_predecessors = {number};
        } else if (ending == endif) {
            next.logical_predecessors = {ifs_.back().exits.at(0), number};
            ifs_.pop_back();
        } else {
            blocks_[loops_.back().start + 1].logical_predecessors.push_back(number);
            next.logical_predecessors = loops_.back().exits;
            loops_.pop_back();
        }
        next.loop_depth = static_cast<unsigned>(loops_.size());
    }

private:
    struct Open {
        uint32_t start;
        std::vector<uint32_t> exits;
    };

    std::vector<backend::FlowBlock>& blocks_;
    std::vector<Open> ifs_, loops_;
};

}

CfOp MachineFunction::clause_for(const Node& fetch) const {
    if (fetch.kind == Node::Kind::load_scratch && reads_scratch_as_it_writes())
        return CfOp::mem_scratch_read;
    return fetch.kind < Node::Kind::texture && traits().has_vertex_clauses ? CfOp::vtx : CfOp::tex;
}

Operand MachineFunction::make_temp() {
    temps.emplace_back();
    return Operand::of({Temp(temps.size() - 1)});
}

Operand MachineFunction::make_tuple(unsigned width) {
    Operand tuple = make_temp();
    temps.back() = {.size = static_cast<uint16_t>(width), .alignment = channels};
    tuple.width = static_cast<uint8_t>(width);
    return tuple;
}

Operand MachineFunction::make_array(unsigned size) {
    Operand whole = make_temp();
    temps.back() = {.size = static_cast<uint16_t>(size), .stride = channels, .spillable = false};
    whole.width = static_cast<uint8_t>(size);
    return whole;
}

bool MachineFunction::is_array(const Operand& operand) const {
    return operand.is_temp() &&
           (temps[index(operand.cell.temp)].stride != 1 || temps[index(operand.cell.temp)].size > channels);
}

std::vector<Node> parts_of(const Node& whole) {
    if (whole.spans_doubles())
        return parts_of_double(whole);
    const auto [a, b, c] = whole.src;
    const bool counts_lanes = whole.op == AluOp::mbcnt_32lo_accum_prev_int;
    const uint8_t first = whole.op == AluOp::interp_z ? 2 : 0,
                  end = counts_lanes || whole.op == AluOp::interp_x ? 2 : channels;
    std::vector<Node> parts;
    for (uint8_t slot = first; slot < end; ++slot) {
        Node& part = parts.emplace_back(Node{.op = whole.op, .component = slot, .line = whole.line});
        part.dst = share_of(whole.dst, slot);
        if (whole.op == AluOp::cube)
            part.src = {std::array{c, c, a, b}[slot], std::array{b, a, c, c}[slot]};
        else if (!counts_lanes)
            part.src = {slot % 2 == 0 ? b : a, Operand::special(uint16_t(c.number), slot)};
        else
            std::tie(part.op, part.src[0]) = std::pair(slot == 0 ? whole.op : AluOp::mbcnt_32hi_int, a);
    }
    return parts;
}

backend::Step step_of(const MachineFunction& function, const Node& node) {
    backend::Step step;
    for_each_read(function, node, [&](Cell cell) { step.reads.push_back(cell); });
    for_each_write(function, node, [&](Cell cell) { step.writes.push_back(cell); });
    if (node.is_copy())
        step.copies = {{node.dst.cell, node.src[0].cell}};
    return step;
}

std::vector<uint32_t> count_reads(const MachineFunction& function) {
    std::vector<uint32_t> reads(function.temps.size());
    for (const MachineBlock& block : function.blocks)
        for (const Node& node : block.nodes)
            for_each_read(function, node, [&](Cell cell) { ++reads[index(cell.temp)]; });
    return reads;
}

backend::RegisterProblem flow_of(const MachineFunction& function) {
    backend::RegisterProblem problem{{function.most_gprs * channels}, function.temps};
    problem.blocks.resize(function.blocks.size());
    FlowBuilder builder(problem.blocks);
    for (uint32_t number = 0; number + 1 < function.blocks.size(); ++number)
        builder.end_block(number, function.blocks[number].ending);
    return problem;
}

backend::RegisterProblem problem_of(const MachineFunction& function) {
    backend::RegisterProblem problem = flow_of(function);
    for (size_t block = 0; block < function.blocks.size(); ++block)
        for (const Node& node : function.blocks[block].nodes)
            problem.blocks[block].steps.push_back(step_of(function, node));
    return problem;
}

}
