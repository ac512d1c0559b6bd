#include "compiler/backend/parallel_copy.hpp"

#include <map>

namespace lanewise::backend {

std::vector<Copy> sequence_copies(std::span<const ir::Value> receivers, std::span<const ir::Value> operands,
                                  const std::function<ir::Value(ir::Value)>& make_spare) {
    std::map<ir::Value, ir::Value> waiting; // by receiver
    std::map<ir::Value, unsigned> readers;
    for (size_t i = 0; i < receivers.size(); ++i) {
        if (receivers[i] != operands[i]) {
            waiting.emplace(receivers[i], operands[i]);
            ++readers[operands[i]];
        }
    }

    // Each copy made may free its source to be overwritten in turn.
    std::vector<Copy> sequence;
    const auto copy_chain = [&](ir::Value to) {
        while (waiting.contains(to) && readers[to] == 0) {
            sequence.push_back({to, waiting.extract(to).mapped()});
            to = sequence.back().from;
            --readers[to];
        }
    };
    for (const ir::Value receiver : receivers)
        copy_chain(receiver);

    // Only cycles are left.
    while (!waiting.empty()) {
        const auto [to, from] = *waiting.begin();
        const ir::Value spare = make_spare(from);
        sequence.push_back({spare, from});
        waiting[to] = spare;
        --readers[from];
        copy_chain(from);
    }
    return sequence;
}

}
