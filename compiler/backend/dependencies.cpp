#include "compiler/backend/dependencies.hpp"

#include <algorithm>
#include <unordered_map>

namespace lanewise::backend {

DependencyGraph::DependencyGraph(std::span<const Step> steps)
    : successors(steps.size()), predecessor_counts(steps.size()), heights(steps.size(), 1) {
    struct History {
        std::optional<uint32_t> writer;
        std::vector<uint32_t> readers; // since that write
    };
    std::unordered_map<uint64_t, History> histories;
    const auto history_of = [&](Cell cell) -> History& { return histories[index(cell.temp) << 32 | cell.part]; };

    for (uint32_t step = 0; step < steps.size(); ++step) {
        // Two steps have at most one edge, of the strictest kind.
        const auto follow = [&](std::optional<uint32_t> earlier, Kind kind) {
            if (!earlier || *earlier == step)
                return;
            std::vector<Edge>& edges = successors[*earlier];
            if (!edges.empty() && edges.back().to == step) {
                edges.back().kind = std::min(edges.back().kind, kind);
            } else {
                edges.push_back({step, kind});
                ++predecessor_counts[step];
            }
        };
        for (const Cell cell : steps[step].reads) {
            follow(history_of(cell).writer, Kind::true_);
            history_of(cell).readers.push_back(step);
        }
        for (const Cell cell : steps[step].writes) {
            History& history = history_of(cell);
            follow(history.writer, Kind::output);
            for (const uint32_t reader : history.readers)
                follow(reader, Kind::anti);
            history = {step, {}};
        }
    }

    for (size_t step = steps.size(); step-- > 0;)
        for (const Edge edge : successors[step])
            heights[step] = std::max(heights[step], heights[edge.to] + (edge.kind == Kind::anti ? 0 : 1));
}

}
