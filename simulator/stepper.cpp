#include "simulator/stepper.hpp"

#include "simulator/engine/runner.hpp"
#include "simulator/translate.hpp"

namespace lanewise::sim {

Stepper::Stepper(std::shared_ptr<const Kernel> kernel, Memory& memory)
    : kernel_(std::move(kernel)), memory_(memory), runner_(std::make_unique<Runner>(*kernel_, memory)) {}

Stepper::~Stepper() = default;

std::unique_ptr<Stepper> Stepper::clone() const {
    auto copy = std::make_unique<Stepper>(kernel_, memory_);
    copy->runner_->group = runner_->group;
    return copy;
}

size_t Stepper::bytes() const {
    const Workgroup& group = runner_->group;
    return group.lds.size() + group.scratch.size() +
           group.waves.size() * kernel_->translation.rows.size() * sizeof(Row);
}

void Stepper::start(const Extent& id) { runner_->start(id); }
GroupStatus Stepper::advance(uint64_t instructions) { return runner_->advance(instructions); }
Workgroup& Stepper::group() { return runner_->group; }
const Workgroup& Stepper::group() const { return runner_->group; }

// A whole run of instructions goes much faster than the same one at a time.
void Stepper::advance_towards(std::span<const uint32_t> addresses) {
    const std::vector<Entry>& entries = kernel_->translation.entries;
    const Entry* entry = &entries[wave_at(current_wave()).position];
    const auto is_wanted = [&](const Entry& each) { return std::ranges::binary_search(addresses, each.address); };
    uint64_t count = 1;
    while (entry->length > 1 && !is_wanted(entries[entry->next])) {
        entry = &entries[entry->next];
        ++count;
    }
    advance(count);
}

void Stepper::keep_logs_in(BufferLogs* logs) { runner_->keep_logs_in(logs); }

std::vector<Finding> Stepper::findings_in_code() const { return kernel_->translation.findings; }

std::vector<Finding> Stepper::take_findings() { return runner_->take_tally().findings.all(); }

GroupStatus Stepper::status() const { return runner_->group.status; }
uint32_t Stepper::current_wave() const { return runner_->group.current; }
const Wave& Stepper::wave_at(uint32_t wave) const { return runner_->group.waves[wave]; }

WaveProgress Stepper::progress(uint32_t wave) const {
    const Wave& state = wave_at(wave);
    return {kernel_->translation.entries[state.position].address, state.status, state.steps};
}

LaneMask Stepper::exec(uint32_t wave) const { return read_unaligned<LaneMask>(&wave_at(wave).scalars[slots::exec]); }

LaneMask Stepper::predicate(uint32_t wave) const {
    return read_unaligned<LaneMask>(&wave_at(wave).scalars[slots::predicate]);
}

WaveDetails Stepper::details(uint32_t wave) const { return kernel_->translation.code->details(wave_at(wave)); }

const Row* Stepper::vector(uint32_t wave, uint32_t number) const {
    const std::vector<uint32_t>& rows = kernel_->translation.row_of_register;
    return number < rows.size() && rows[number] != Translation::no_row ? &wave_at(wave).vectors[rows[number]] : nullptr;
}

const uint32_t* Stepper::scalar(uint32_t wave, uint32_t number) const {
    const std::vector<ScalarSlot>& places = kernel_->translation.slot_of_register;
    if (number == lanewise::si::scc.code() && !places.empty())
        return &wave_at(wave).scalars[slots::scc];
    return number < places.size() ? &wave_at(wave).scalars[places[number]] : nullptr;
}

LaneMask Stepper::undefined_lanes(uint32_t wave, uint32_t number) const {
    const Wave& state = wave_at(wave);
    const Row* row = vector(wave, number);
    return row && !state.shadow.lanes.empty() ? state.shadow.lanes[size_t(row - state.vectors.data())] : 0;
}

uint32_t Stepper::undefined_bits(uint32_t wave, uint32_t number) const {
    const Wave& state = wave_at(wave);
    const uint32_t* place = scalar(wave, number);
    return place && !state.shadow.scalars.empty() ? state.shadow.scalars[size_t(place - state.scalars.data())] : 0;
}

LaneMask Stepper::valid_pixels(uint32_t wave) const {
    return read_unaligned<LaneMask>(&wave_at(wave).scalars[slots::valid_pixels]);
}

void Stepper::set_vector(uint32_t wave, uint32_t number, LaneMask lanes, uint32_t bits) {
    Row& row = *kernel_->start_row_of(group().waves[wave], number, lanes);
    for (const unsigned lane : EachLane{lanes})
        row[lane] = bits;
}

void Stepper::set_scalar(uint32_t wave, uint32_t number, uint32_t bits) {
    Wave& state = group().waves[wave];
    const auto slot = size_t(scalar(wave, number) - state.scalars.data());
    state.scalars[slot] = bits;
    if (!state.shadow.scalars.empty())
        state.shadow.scalars[slot] = 0;
}

std::string_view Stepper::lds() const {
    const std::vector<char>& lds = runner_->group.lds;
    return {lds.data(), lds.empty() ? 0 : lds.size() - Region::slack};
}

std::unique_ptr<Stepper> make_stepper(const Program& program, const Launch& launch, Memory& memory,
                                      const Options& options, Fidelity fidelity) {
    return std::make_unique<Stepper>(
        std::make_shared<Kernel>(program, launch, options, translate(program, launch, memory, options, fidelity)),
        memory);
}

}
