#include "compiler/backend/ready_list.hpp"

#include <algorithm>

namespace lanewise::backend {

ReadyList::ReadyList(DependencyGraph graph, size_t window)
    : graph_(std::move(graph)), window_(window), earliest_(graph_.heights.size()), done_(earliest_.size()),
      left_(earliest_.size()) {
    admit();
}

void ReadyList::complete(uint32_t step, unsigned now, unsigned latency) {
    done_[step] = true;
    --left_;
    for (const auto [to, kind] : graph_.successors[step]) {
        earliest_[to] = std::max(earliest_[to], now + (kind == DependencyGraph::Kind::anti ? 0 : latency));
        if (--graph_.predecessor_counts[to] == 0 && to < admitted_)
            insert(to);
    }
    admit();
}

void ReadyList::insert(uint32_t step) {
    const auto urgency = [&](uint32_t each) { return std::pair(-int64_t{graph_.heights[each]}, each); };
    ready_.insert(std::ranges::lower_bound(ready_, urgency(step), {}, urgency), step);
}

void ReadyList::admit() {
    while (oldest_ < done_.size() && done_[oldest_])
        ++oldest_;
    for (; admitted_ < std::min(done_.size(), oldest_ + window_); ++admitted_)
        if (graph_.predecessor_counts[admitted_] == 0)
            insert(admitted_);
}

}
