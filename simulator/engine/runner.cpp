#include "simulator/engine/runner.hpp"

#include <algorithm>
#include <utility>

namespace lanewise::sim {
namespace {

// Handlers return after at most this many instructions. That bounds the host's stack in unoptimized clang builds, where
// forwarding handlers make ordinary calls.
constexpr uint32_t max_chain_length = 256;

void come_back(Context& /*context*/, const Op* /*op*/, Files /*files*/) {}

}

Runner::Runner(const Kernel& kernel, Memory& memory, Turn* turn)
    : kernel_(kernel), start_run_(run_starter(chosen_vector_path(kernel.options))),
      context_{.kernel = kernel, .turn = turn, .group = &group, .space = AddressSpace(memory)} {
    context_.entered.resize(kernel.translation.entries.size());
}

void Runner::start(const Extent& id) {
    kernel_.start(group, id);
    context_.tally.statistics.waves += group.waves.size();
    if (id == Extent{} && kernel_.program.header.stage == Stage::compute) {
        for (const Finding& finding : kernel_.translation.findings)
            context_.tally.findings.note(finding);
    }
}

[[gnu::always_inline]] inline uint32_t Runner::run_wave(Wave& wave, uint32_t budget, PathWatcher* watcher) {
    if (const uint32_t bytes = kernel_.wave_scratch_bytes; bytes != 0) {
        const size_t start = size_t{group.current} * bytes;
        context_.space.set_scratch({Memory::scratch_address + start, bytes, group.scratch.data() + start});
    }
    context_.wave = &wave;
    const Files files{wave.scalars.data(), wave.vectors.data()};
    const uint64_t start = wave.steps;
    for (uint32_t left = budget; wave.status == WaveStatus::ready && left > 0;
         left = uint32_t(start + budget - wave.steps)) {
        const Entry& entry = kernel_.translation.entries[wave.position];
        if (watcher)
            watcher->note_run(group, entry, entry.length > left ? 1 : entry.length);
        if (entry.length > left) [[unlikely]] {
            step(files, entry);
            continue;
        }
        context_.budget = int32_t(watcher ? entry.length : std::min(left, max_chain_length));
        context_.steps_at_zero = wave.steps + context_.budget;
        start_run_(context_, entry, files);
        wave.steps = context_.steps_at_zero - context_.budget;
    }
    return uint32_t(wave.steps - start);
}

GroupStatus Runner::advance(uint64_t budget, PathWatcher* watcher) {
    HostDenormals::Scope scope{context_.host};
    const uint64_t max_steps = kernel_.options.max_steps;
    context_.lds = group.lds.data();
    while (group.status == GroupStatus::running && budget > 0) {
        Wave& wave = group.waves[group.current];
        const uint64_t allowed = std::min(std::min<uint64_t>(budget, group.quantum_left), max_steps - wave.steps);
        const uint32_t steps = run_wave(wave, uint32_t(allowed), watcher);
        budget -= steps;
        group.quantum_left -= steps;
        context_.tally.statistics.instructions += steps;
        if (wave.steps == max_steps && wave.status < WaveStatus::ended) [[unlikely]]
            stop_runaway(wave);
        if (wave.status == WaveStatus::stopped)
            group.status = GroupStatus::stopped;
        else if (wave.status != WaveStatus::ready || group.quantum_left == 0)
            group.pass_turn();
    }
    scope.keeps = context_.turn && group.status == GroupStatus::finished;
    return group.status;
}

Coverage Runner::coverage() const {
    const std::vector<Entry>& entries = kernel_.translation.entries;
    std::vector<bool> executed(entries.size());
    for (uint32_t start = 0; start < entries.size(); ++start) {
        for (uint32_t at = start, left = context_.entered[start] ? entries[start].length : 0; left > 0 && !executed[at];
             at = entries[at].next, --left)
            executed[at] = true;
    }
    Coverage coverage;
    for (const uint32_t position : kernel_.translation.code->instruction_positions()) {
        coverage.addresses.push_back(entries[position].address);
        coverage.executed.push_back(executed[position]);
    }
    return coverage;
}

Tally Runner::take_tally() {
    restore_host();
    return std::exchange(context_.tally, {});
}

// Runs a copy of one instruction's ops, ended by one that comes back. The budget is overdrawn as if the whole run had
// been entered, which is how Context::step_of reckons.
void Runner::step(Files files, const Entry& entry) {
    Wave& wave = *context_.wave;
    stepped_ops_.assign(entry.ops, entry.ops + entry.op_count);
    stepped_ops_.push_back({come_back});
    context_.budget = 2 - entry.length;
    context_.steps_at_zero = wave.steps + 1;
    wave.position = entry.next;
    start_run_(context_, {stepped_ops_.data(), 1, entry.uses_lanes, entry.position}, files);
    wave.steps += 1;
}

void Runner::stop_runaway(const Wave& wave) {
    const Op next{.position = wave.position};
    context_.steps_at_zero = wave.steps;
    context_.budget = -kernel_.translation.entries[wave.position].length;
    context_.stop(next, Rule::runaway,
                  std::format("the wave has executed {} instructions and not ended; the next is {}", wave.steps,
                              context_.name(next)),
                  "check the condition that ends the loop, or raise --max-steps if the wave is meant to run this long");
}

}
