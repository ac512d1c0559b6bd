#include "simulator/timing/timer.hpp"

#include "simulator/engine/kernel.hpp"
#include "simulator/engine/runner.hpp"

namespace lanewise::sim::timing {
namespace {

constexpr Cycle cycles_between_polls = 1 << 13;

std::unique_ptr<Model> make_model(const Chip& chip, const Kernel& kernel, Surroundings around) {
    if (chip.generation != kernel.program.target.generation)
        throw InputError({}, "{} cannot run code for {}", chip.name, kernel.program.target.name);
    return (chip.generation == Generation::gfx6 ? make_si_model : make_evergreen_model)(chip, kernel,
                                                                                        std::move(around));
}

size_t room_beside(const Model& model) { return most_recorded_bytes - model.recorded_bytes(); }

// The part of DecodedCode::name that is the instruction itself.
std::string text_of(const DecodedCode& code, uint32_t position) {
    const std::string name = code.name(position);
    return name.starts_with('`') ? name.substr(1, name.rfind('`') - 1) : name;
}

bool is_launch_of(const Shader& shader, const Kernel& kernel) {
    const Program& program = kernel.program;
    return shader.group_waves == kernel.launch.waves_per_group() && shader.program->code == program.code &&
           shader.program->header == program.header && shader.program->debug.files == program.debug.files;
}

}

Timer::Timer(Chip given_chip, Wanted wanted)
    : chip(std::move(given_chip)), recorder(chip), wanted_(wanted), around_(chip) {
    around_.keeps_spans = wanted.spans;
    around_.trace = wanted.trace;
}

void Timer::begin(const Kernel& kernel) {
    const auto found = std::ranges::find_if(shaders_, [&](const Shader& each) { return is_launch_of(each, kernel); });
    around_.shader = uint32_t(found - shaders_.begin());
    if (found == shaders_.end()) {
        Shader& shader = shaders_.emplace_back(Shader{&kernel.program, kernel.launch.waves_per_group()});
        for (const Entry& entry : kernel.translation.entries)
            shader.instructions.push_back(
                {.address = entry.address,
                 .next = entry.next,
                 .uses_lanes = entry.uses_lanes,
                 .text = wanted_.details ? text_of(*kernel.translation.code, entry.position) : ""});
    }
    recorder.active_lanes.assign(wanted_.details ? kernel.translation.entries.size() : 0, 0);
    recorder.begin(kernel);
    kernel_ = &kernel;
    model_ = make_model(chip, kernel, std::move(around_));
}

void Timer::run_model() { model_->run_until(model_->around.now + cycles_between_polls); }

GroupStatus Timer::advance(Runner& runner, uint64_t budget) {
    run_model();
    if (!model_->wants_group())
        return GroupStatus::running;
    const GroupStatus status = recorder.advance(runner, *kernel_, budget, room_beside(*model_));
    runner.restore_host();
    if (status == GroupStatus::finished)
        model_->submit(recorder.take(runner.group, model_->take_spent()));
    return status;
}

bool Timer::drain(const Statistics& statistics) {
    model_->close();
    run_model();
    if (!model_->is_done())
        return false;
    model_->finish();
    around_ = std::move(model_->around);
    Shader& shader = shaders_[around_.shader];
    ++shader.launches;
    shader.statistics += statistics;
    shader.occupancy = model_->occupancy;
    shader.counters.events += model_->counters.events;
    shader.counters.busy += model_->counters.busy;
    for (size_t position = 0; position < shader.instructions.size(); ++position) {
        shader.instructions[position].counters += model_->instructions[position];
        shader.instructions[position].active_lanes += wanted_.details ? recorder.active_lanes[position] : 0;
    }
    model_.reset();
    return true;
}

void Timer::set_picture(uint32_t width, uint32_t height, bool is_bottom_up) {
    PixelCosts& costs = around_.pixel_costs;
    if (costs.width != width || costs.height != height)
        costs = {width, height, is_bottom_up, std::vector<float>(size_t{width} * height)};
}

}

namespace lanewise::sim {

AccessWatcher& watcher_of(const Context& context) {
    const Options& options = context.kernel.options;
    return options.timer ? options.timer->recorder : *options.watcher;
}

}
