#include "api/state.hpp"
#include "driver/launch/machine.hpp"
#include "isa/object/object_file.hpp"
#include "simulator/stepper.hpp"

#include <algorithm>

namespace lanewise::api {

struct Workgroup::State {
    driver::PreparedJob job;
    driver::RunOptions options;
    const driver::Dispatch* dispatch = nullptr;
    std::unique_ptr<sim::Stepper> stepper;
    sim::Findings found;
    std::vector<Finding> findings;

    void note(const std::vector<sim::Finding>& more) {
        if (more.empty())
            return;
        for (const sim::Finding& finding : more)
            found.note(finding);
        std::vector<sim::Finding> causes = found.all();
        drop_consequences(causes);
        findings.clear();
        for (const sim::Finding& finding : causes) {
            findings.push_back(
                public_form(driver::place(finding, *dispatch->program, job.job.steps[0].shaders[0].path)));
            findings.back().is_error |= options.warnings_are_errors;
        }
    }

    uint32_t checked(uint32_t wave) const {
        return guarded([&] {
            if (const uint32_t count = dispatch->launch.waves_per_group(); wave >= count)
                throw InputError({}, "there is no wave {}; the workgroup has {}", wave, count);
            return wave;
        });
    }

    uint32_t read(driver::RegisterName name, uint32_t index, uint32_t wave, unsigned lane) const {
        const sim::Row* row = name.is_vector ? stepper->vector(wave, name.first + index) : nullptr;
        const uint32_t* scalar =
            name.is_vector ? nullptr
                           : stepper->scalar(wave, name.is_condition_code ? si::scc.code() : name.first + index);
        if (!row && !scalar)
            throw InputError({}, "the code does not use this register, so it has no value");
        return row ? (*row)[lane] : *scalar;
    }
};

Workgroup Job::start(std::array<uint32_t, 3> workgroup, const RunOptions& options) const {
    return guarded([&] {
        auto state = std::make_unique<Workgroup::State>();
        state->job = prepare(state_->job, state_->options);
        state->options = private_form(options);
        const driver::Dispatch* dispatch = state->dispatch = dispatch_of(state->job.steps.at(0));
        if (!dispatch)
            throw InputError({state_->job.path}, "only a job that starts with a dispatch can be stepped");
        if (!std::ranges::equal(workgroup, dispatch->launch.groups, std::less()))
            throw InputError({state_->job.path}, "the grid has no workgroup {},{},{}", workgroup[0], workgroup[1],
                             workgroup[2]);
        state->stepper = make_stepper(*dispatch->program, dispatch->launch, state->job.memory, state->options.simulator,
                                      sim::Fidelity::every_step);
        state->stepper->start(workgroup);
        state->note(state->stepper->findings_in_code());
        return Workgroup(std::move(state));
    });
}

Workgroup::Workgroup(std::unique_ptr<State> state) : state_(std::move(state)) {}
Workgroup::Workgroup(Workgroup&&) noexcept = default;
Workgroup& Workgroup::operator=(Workgroup&&) noexcept = default;
Workgroup::~Workgroup() = default;

bool Workgroup::step(uint64_t count) {
    if (is_running() && count != 0) {
        guarded([&] { state_->stepper->advance(count); });
        state_->note(state_->stepper->take_findings());
    }
    return is_running();
}

void Workgroup::finish() {
    while (step(UINT32_MAX)) {
    }
}

bool Workgroup::is_running() const { return state_->stepper->status() == sim::GroupStatus::running; }
uint32_t Workgroup::wave_count() const { return state_->dispatch->launch.waves_per_group(); }
uint32_t Workgroup::current_wave() const { return state_->stepper->current_wave(); }
uint32_t Workgroup::pc(uint32_t wave) const { return state_->stepper->progress(state_->checked(wave)).pc; }
unsigned Workgroup::line(uint32_t wave) const { return state_->dispatch->program->debug.location_of(pc(wave)).line; }
uint64_t Workgroup::exec(uint32_t wave) const { return state_->stepper->exec(state_->checked(wave)); }
std::string_view Workgroup::lds() const { return state_->stepper->lds(); }
const std::vector<Finding>& Workgroup::findings() const { return state_->findings; }

std::string_view Workgroup::bytes(std::string_view name) const {
    return guarded([&] { return state_->job.memory.view(state_->job.buffer(name).address); });
}

std::string Workgroup::register_bytes(std::string_view name, uint32_t wave) const {
    state_->checked(wave);
    return guarded([&] {
        const std::optional<driver::RegisterName> found = driver::machine_of(state_->job.target).find_registers(name);
        if (!found)
            throw InputError({}, "{} has no register '{}'", state_->job.target.name, name);
        std::vector<uint32_t> words;
        for (unsigned lane = 0; lane < (found->is_vector ? wave_size : 1); ++lane) {
            for (uint32_t index = 0; index < found->count; ++index)
                words.push_back(state_->read(*found, index, wave, lane));
        }
        return std::string(object::bytes_of(words));
    });
}

}
