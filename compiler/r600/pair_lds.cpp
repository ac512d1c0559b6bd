// A group can start one LDS operation, and some move two dwords. This joins accesses in pairs.
//
// Two dwords that lie up to 63 apart need only one address. Any other two reads are joined as well, and need two.
#include "compiler/r600/passes.hpp"

#include <algorithm>
#include <unordered_map>

namespace lanewise::r600::codegen {
namespace {

constexpr uint32_t farthest_bytes = 63 * 4;
constexpr size_t most_waiting = 8; // each is compared with every later access

struct Address {
    Operand base;
    uint32_t offset = 0;
};

class Pairer {
public:
    explicit Pairer(std::vector<Node>& nodes) : nodes_(nodes), is_gone_(nodes.size()) {}

    // Near pairs go first, so that none is broken up for a far one.
    void run() {
        for (const Node& node : nodes_) {
            if (node.op == AluOp::add_int && node.src[1].is_constant() && !node.condition.is_temp())
                sums_[node.dst.cell.temp] = {node.src[0], node.src[1].number};
        }
        walk(&Pairer::join_near);
        walk(&Pairer::join_any);
        std::vector<Node> kept;
        for (size_t number = 0; number < nodes_.size(); ++number) {
            if (!is_gone_[number])
                kept.push_back(nodes_[number]);
        }
        nodes_ = std::move(kept);
    }

private:
    Address address_of(const Node& access) const {
        const Operand& address = access.src[0];
        if (address.is_constant())
            return {{}, address.number};
        const auto sum = address.is_temp() ? sums_.find(address.cell.temp) : sums_.end();
        return sum == sums_.end() ? Address{address} : sum->second;
    }

    // Offers each access to the earlier ones of its kind that no other kind, and no barrier, has come between.
    void walk(bool (Pairer::*join)(size_t, size_t)) {
        std::vector<size_t> waiting;
        for (size_t number = 0; number < nodes_.size(); ++number) {
            const Node& node = nodes_[number];
            if (is_gone_[number] || (!node.is_lds() && !node.ends_clause() && node.kind != Node::Kind::fence))
                continue;
            if (!waiting.empty() && !(node.reads_lds() && nodes_[waiting[0]].reads_lds()) &&
                node.op != nodes_[waiting[0]].op)
                waiting.clear();
            if (node.op != AluOp::lds_read_ret && node.op != AluOp::lds_write)
                continue;
            const bool writes = node.op == AluOp::lds_write;
            const auto partner =
                std::ranges::find_if(waiting, [&](size_t earlier) { return (this->*join)(earlier, number); });
            if (partner != waiting.end()) {
                waiting.erase(partner);
                continue;
            }
            if (waiting.size() == (writes ? 1 : most_waiting)) // a write may not pass another
                waiting.erase(waiting.begin());
            waiting.push_back(number);
        }
    }

    bool join_near(size_t earlier, size_t later) {
        Node &first = nodes_[earlier], &second = nodes_[later];
        const Address from = address_of(first), to = address_of(second);
        const uint32_t distance = to.offset - from.offset;
        if (from.base != to.base || distance == 0 || distance > farthest_bytes || distance % 4 != 0)
            return false;
        if (first.op == AluOp::lds_read_ret) {
            std::tie(first.op, first.second_dst, first.offset) =
                std::tuple(AluOp::lds_read_rel_ret, second.dst, distance / 4);
            return is_gone_[later] = true;
        }
        if (first.condition != second.condition || first.when_false != second.when_false ||
            second.src[1].kind == Operand::Kind::uniform)
            return false;
        std::tie(second.op, second.offset) = std::pair(AluOp::lds_write_rel, distance / 4);
        second.src = {first.src[0], first.src[1], second.src[1]};
        return is_gone_[earlier] = true;
    }

    // The pair stands where the second address is known, so nothing before there may need the first result.
    bool join_any(size_t earlier, size_t later) {
        constexpr size_t farthest_move = 32;
        Node &first = nodes_[earlier], &second = nodes_[later];
        bool is_needed = first.op != AluOp::lds_read_ret || later - earlier > farthest_move;
        for (size_t number = earlier + 1; number <= later && !is_needed; ++number)
            for_each_operand(nodes_[number], [&](const Operand& each) {
                is_needed |= each.is_temp() && (each.cell == first.dst.cell ||
                                                (nodes_[number].is_result(each) && first.src[0].is_temp() &&
                                                 each.cell.temp == first.src[0].cell.temp));
            });
        if (is_needed)
            return false;
        std::tie(second.op, second.second_dst, second.src[1]) =
            std::tuple(AluOp::lds_read2_ret, first.dst, first.src[0]);
        return is_gone_[earlier] = true;
    }

    std::vector<Node>& nodes_;
    std::vector<bool> is_gone_;
    std::unordered_map<Temp, Address> sums_;
};

}

void pair_lds(MachineFunction& function) {
    bool has_lds = false;
    for (MachineBlock& block : function.blocks) {
        if (std::ranges::count_if(block.nodes, &Node::is_lds) > 1) {
            Pairer(block.nodes).run();
            has_lds = true;
        }
    }
    if (has_lds)
        remove_unused(function);
}

}
