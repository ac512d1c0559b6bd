// Moves temps to scratch memory: a temp is reloaded before every read and stored after every write. A store cannot move
// a value to another channel, so a tuple has an element to itself. Other temps lie four to an element, and their
// stand-ins take the channel of their place in it.
#include "compiler/backend/spill_slots.hpp"
#include "compiler/r600/passes.hpp"

#include <algorithm>
#include <map>

namespace lanewise::r600::codegen {
namespace {

class Spiller {
public:
    Spiller(MachineFunction& function, std::span<const Temp> temps) : function_(function) {
        const backend::Liveness liveness(problem_of(function));
        for (const bool are_tuples : {false, true}) {
            std::vector<Temp> some;
            std::ranges::copy_if(temps, std::back_inserter(some),
                                 [&](Temp temp) { return is_tuple(temp) == are_tuples; });
            const backend::SpillSlots slots = assign_spill_slots(some, function.temps, liveness);
            std::map<uint32_t, uint32_t> elements; // by what shares each
            for (const auto& [temp, dword] : slots.first_dword) {
                const auto [place, is_new] =
                    elements.try_emplace(are_tuples ? dword : dword / channels, function.scratch_elements);
                function.scratch_elements += is_new ? 1 : 0;
                homes_[temp] = {place->second, static_cast<uint8_t>(are_tuples ? 0 : dword % channels)};
            }
        }
    }

    void run() {
        for (MachineBlock& block : function_.blocks) {
            for (const Node& node : block.nodes)
                rewrite(node);
            block.nodes = std::exchange(nodes_, {});
        }
    }

private:
    struct Home {
        uint32_t element;
        uint8_t first_channel;
    };

    bool is_tuple(Temp temp) const { return function_.temps[index(temp)].alignment != 1; }
    bool is_spilled(const Operand& operand) const { return operand.is_temp() && homes_.contains(operand.cell.temp); }

    // Points the operand at a new temp, and returns the cells of that which it names.
    Operand stand_in(Operand& operand, bool needs_channels) {
        needs_channels |= function_.reads_scratch_as_it_writes();
        const Operand whole =
            needs_channels ? function_.make_tuple(operand.cell.part + operand.width) : function_.make_temp();
        function_.temps.back().spillable = false;
        function_.temps.back().phase = needs_channels ? homes_.at(operand.cell.temp).first_channel : 0;
        operand.cell = {whole.cell.temp, needs_channels ? operand.cell.part : 0};
        return {.kind = Operand::Kind::temp, .cell = operand.cell, .width = operand.width};
    }

    void rewrite(Node node) {
        if (node.kind == Node::Kind::define && is_spilled(node.dst))
            return;
        std::vector<Node> stores;
        for_each_operand(node, [&](Operand& operand) {
            if (!is_spilled(operand))
                return;
            const Home home = homes_.at(operand.cell.temp);
            const auto channel = static_cast<uint8_t>(home.first_channel + operand.cell.part);
            const bool is_written = node.is_result(operand);
            const Operand cells =
                stand_in(operand, is_written || node.is_store() || operand.width > 1 || node.spans_doubles());
            if (!is_written || node.keeps_others)
                nodes_.push_back({.kind = Node::Kind::load_scratch,
                                  .dst = cells,
                                  .offset = home.element,
                                  .component = channel,
                                  .line = node.line});
            if (is_written)
                stores.push_back({.kind = Node::Kind::store_scratch,
                                  .src = {Operand{}, cells},
                                  .offset = home.element,
                                  .line = node.line});
        });
        nodes_.push_back(node);
        nodes_.insert(nodes_.end(), stores.begin(), stores.end());
    }

    MachineFunction& function_;
    std::map<Temp, Home> homes_;
    std::vector<Node> nodes_;
};

}

void spill(MachineFunction& function, std::span<const Temp> temps) { Spiller(function, temps).run(); }

}
