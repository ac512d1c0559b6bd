#include "simulator/check/plan.hpp"

#include "simulator/lanes/access.hpp"

#include <algorithm>

namespace lanewise::sim {
namespace {

using Edges = std::vector<std::pair<uint32_t, uint32_t>>;

// Marks all that can be reached from a marked position. The edges are sorted.
void spread(std::vector<bool>& marked, const Edges& edges) {
    std::vector<uint32_t> waiting;
    for (uint32_t position = 0; position < marked.size(); ++position) {
        if (marked[position])
            waiting.push_back(position);
    }
    while (!waiting.empty()) {
        const uint32_t from = waiting.back();
        waiting.pop_back();
        for (auto edge = std::lower_bound(edges.begin(), edges.end(), std::pair(from, 0U));
             edge != edges.end() && edge->first == from; ++edge) {
            if (!marked[edge->second])
                waiting.push_back(edge->second);
            marked[edge->second] = true;
        }
    }
}

}

CheckPlan::CheckPlan(Builder& builder, Translation& translation, const Program& program, const Launch& launch,
                     const Options& options)
    : setup(translation.checks), finds_divergence(options.reports(Rule::barrier_divergence)),
      has_scratch(program.header.scratch_bytes != 0), stores_padding(launch.stores_padding), builder_(builder),
      translation_(translation), checks_all_(options.check == CheckLevel::all) {
    if (options.check == CheckLevel::none)
        return;
    const bool finds_races = options.reports(Rule::race) && program.header.stage == Stage::compute;
    setup.tracks_values = options.reports(Rule::undefined_value);
    setup.finds_shared_races = finds_races && launch.waves_per_group() > 1;
    setup.finds_global_races = finds_races && checks_all_ && !launch.is_one_wave();
    builder.checks = this;
}

void CheckPlan::note(Use::Kind kind, uint32_t first, unsigned count) {
    for (unsigned i = 0; i < count; ++i)
        note(kind, first + i);
}

ScalarSlot CheckPlan::lanes_that_count(ScalarSlot lanes) const {
    return builder_.is_every_lane(lanes) ? slots::exec : lanes;
}

void CheckPlan::finish(std::span<const Outline> outlines) {
    setup.tracks_writes = setup.tracks_values && checks_all_ && reads_across_lanes;
    setup.finds_global_races &= stores_to_buffers;
    const auto is_atomic = [](const SharedWatch* watch) {
        return watch->operands.access->kind == Access::Kind::atomic;
    };
    const bool may_lock = std::ranges::any_of(
        shared_watches, [&](const SharedWatch* watch) { return is_atomic(watch) && watch->operands.result_rows != 0; });
    for (SharedWatch* watch : shared_watches)
        watch->may_order_waves = may_lock && is_atomic(watch) && setup.finds_shared_races;
    if (!shared_watches.empty())
        find_uncontested_loads(outlines);
    if (!setup.tracks_values || setup.tracks_writes || may_skip_ops)
        return;
    std::vector<bool> is_entered(outlines.size());
    is_entered[translation_.first_position] = true;
    for (const auto& [from, to] : builder_.branches())
        is_entered[to] = true;
    for (const auto& [barrier, next] : barriers)
        is_entered[next] = true;
    // A computed jump mostly goes to the start of a function or comes back from one.
    for (const Outline& outline : outlines)
        is_entered[outline.next] = is_entered[outline.next] || outline.ends_run;
    summarise(translation_, uses_, is_entered);
}

// Waves between two barriers have all come from the same one. So a load can race only if some path without a barrier
// leads to it from a place from which another leads to a store.
void CheckPlan::find_uncontested_loads(std::span<const Outline> outlines) {
    if (setup.finds_shared_races && (has_computed_jumps || setup.has_unwaited_stores))
        return;
    Edges forwards = builder_.branches(), backwards;
    for (uint32_t position = 0; position < outlines.size(); ++position) {
        if (!outlines[position].ends_run)
            forwards.emplace_back(position, outlines[position].next);
    }
    for (const auto& [from, to] : forwards)
        backwards.emplace_back(to, from);
    std::sort(forwards.begin(), forwards.end());
    std::sort(backwards.begin(), backwards.end());
    std::vector<bool> is_contested(outlines.size());
    for (const SharedWatch* watch : shared_watches) {
        if (watch->operands.access->kind != Access::Kind::load && setup.finds_shared_races)
            is_contested[watch->position] = true;
    }
    spread(is_contested, backwards);
    spread(is_contested, forwards);
    for (SharedWatch* watch : shared_watches)
        watch->is_contested = is_contested[watch->position];
}

}
