#include "driver/debugger/replay/debuggee.hpp"

#include "driver/graphics/draw.hpp"
#include "driver/launch/dispatch.hpp"
#include "driver/timing/chips.hpp"
#include "simulator/dispatch.hpp"

#include <algorithm>
#include <utility>

namespace lanewise::debugger {
namespace {

using Failures = std::vector<driver::Failure>;

void drop_register_expectations(std::vector<driver::Expectation>& expectations) {
    std::erase_if(expectations, [](const driver::Expectation& each) { return each.registers.has_value(); });
}

const driver::Draw* draw_of(const driver::PreparedStep& step) {
    return dynamic_cast<const driver::Draw*>(step.command.get());
}

bool has_finished(const sim::Result& result) { return result.ending == sim::Ending::finished; }

}

driver::PreparedJob prepare(const std::string& path, const OpenOptions& options) {
    driver::PrepareOptions preparing = options.preparing;
    preparing.compiler.debuggable = !options.optimised;
    preparing.compiler.explains = true;
    return driver::prepare_file(path, preparing);
}

bool PlannedDraw::draws_to(uint64_t image_address) const {
    return (pipeline.depth && pipeline.depth->address == image_address) ||
           std::ranges::any_of(pipeline.colours,
                               [&](const sim::ColourTarget& each) { return each.image.address == image_address; });
}

Debuggee::Debuggee(const std::string& job_path, OpenOptions given, sim::Memory& memory, Control& control)
    : options_(std::move(given)), job_(prepare(job_path, options_)) {
    memory = std::move(job_.memory);
    memory.provide_gds(); // the simulator would add it later, and all snapshots must have the same buffers
    drop_register_expectations(job_.expectations);
    sim::Options unchecked = control.following(options_.simulator);
    unchecked.check = sim::CheckLevel::none;
    std::optional<sim::Memory> ahead;
    if (std::ranges::any_of(job_.steps, draw_of))
        ahead = memory;
    bool goes_on = true;
    for (size_t index = 0; goes_on && index < job_.steps.size(); ++index) {
        drop_register_expectations(job_.steps[index].expectations);
        const bool leads_to_draw = std::ranges::any_of(std::span(job_.steps).subspan(index), draw_of);
        goes_on = blaming(job_.steps[index].where,
                          [&] { return add_job_step(index, leads_to_draw ? &*ahead : nullptr, unchecked); });
        control.throw_if_interrupted();
    }
    if (steps_.empty())
        throw InputError({job_path}, "this job starts no wave, so there is nothing to step through");
    first_failures_ = do_chores(0, memory);
}

// Returns false if the run is known to stop in it.
bool Debuggee::add_job_step(size_t index, sim::Memory* ahead, const sim::Options& options) {
    const driver::PreparedStep& step = job_.steps[index];
    if (draw_of(step) && !add_draw(index, *ahead, options))
        return false;
    if (const driver::Dispatch* dispatch = dispatch_of(step))
        add_step({.launch = &dispatch->launch,
                  .group_count = dispatch->launch.group_count(),
                  .shader = job_.job.steps[index].shaders.data(),
                  .index = index},
                 dispatch->program);
    else if (!draw_of(step))
        add_chore(index, true, [&step](sim::Memory& memory) { return step.command->run(memory, {}).failures; });
    add_chore(index, false,
              [this, &step](sim::Memory& memory) { return check_expectations(step.expectations, job_, memory); });
    return !ahead || draw_of(step) || std::ranges::all_of(step.command->run(*ahead, options).results, has_finished);
}

bool Debuggee::add_draw(size_t index, sim::Memory& ahead, const sim::Options& options) {
    const driver::Draw& draw = *draw_of(job_.steps[index]);
    const auto plan = std::make_shared<PlannedDraw>(draw.pipeline, draw.vertices);
    const auto add_stage = [&](const driver::Draw::Shader& shader, uint64_t waves) {
        add_step({.launch = &shader.launch,
                  .group_count = waves,
                  .shader = &job_.job.steps[index].shaders[size_t(&shader - draw.shaders.data())],
                  .index = index,
                  .draw = plan},
                 shader.program);
    };
    draw.clear(ahead);
    add_chore(index, true, [&draw](sim::Memory& memory) {
        draw.clear(memory);
        return Failures();
    });
    if (const driver::Draw::Shader* shader = draw.shader_of(Stage::vertex)) {
        const bool goes_on = has_finished(draw.shade(plan->vertices, ahead, options));
        add_stage(*shader, plan->vertices.wave_count());
        if (!goes_on)
            return false;
        draw.capture(plan->vertices, ahead);
        add_chore(index, true, [&draw, plan](sim::Memory& memory) {
            draw.capture(plan->vertices, memory);
            return Failures();
        });
    }
    first_editable_group_ = steps_.empty() ? 0 : group_count();
    const driver::Draw::Shader* shader = draw.shader_of(Stage::fragment);
    if (!shader)
        return true;
    add_stage(*shader, plan->pixels.emplace(plan->vertices, draw.pipeline, ahead).count());
    const bool is_last = std::ranges::none_of(std::span(job_.steps).subspan(index + 1), draw_of);
    return is_last || has_finished(sim::draw_primitives(*shader->program, shader->launch, plan->vertices, draw.pipeline,
                                                        ahead, options));
}

void Debuggee::add_step(Step step, const std::shared_ptr<const Program>& program) {
    if (step.group_count == 0)
        return;
    const auto listed = std::ranges::find(steps_, program, [](const Step& each) { return each.code->program; });
    step.code = listed != steps_.end() ? listed->code : list_code(program);
    step.first_group = steps_.empty() ? 0 : group_count();
    if (step.stage() == Stage::fragment) {
        step.first_pixel_wave = std::exchange(pixel_wave_count_, pixel_wave_count_ + step.group_count);
        step.is_independent = std::ranges::none_of(step.code->instructions, &Instruction::stores);
    }
    steps_.push_back(std::move(step));
}

void Debuggee::add_chore(size_t index, bool writes, std::function<Failures(sim::Memory&)> run) {
    const bool counts = !job_.job.steps[index].is_meant_to_fail;
    chores_.push_back({steps_.size(), writes, [counts, run = std::move(run)](sim::Memory& memory) {
                           const Failures failures = run(memory);
                           return counts ? failures : Failures();
                       }});
}

Failures Debuggee::do_chores(size_t after_steps, sim::Memory& memory) const {
    Failures failures;
    for (const Chore& chore : std::ranges::equal_range(chores_, after_steps, {}, &Chore::after_steps))
        std::ranges::move(chore.run(memory), std::back_inserter(failures));
    return failures;
}

Failures Debuggee::finish_step(const Step& step, sim::Memory& memory) const {
    const size_t done = size_t(&step - steps_.data()) + 1;
    const bool is_last = done == steps_.size();
    const auto writes_at_end = [&](const Chore& chore) { return chore.after_steps == done && chore.writes; };
    std::optional<sim::Memory> copy;
    sim::Memory& changing = is_last && std::ranges::any_of(chores_, writes_at_end) ? copy.emplace(memory) : memory;
    Failures failures = done == 1 ? first_failures_ : Failures();
    std::ranges::move(do_chores(done, changing), std::back_inserter(failures));
    if (is_last)
        std::ranges::move(check_expectations(job_.expectations, job_, changing), std::back_inserter(failures));
    return failures;
}

sim::timing::Chip Debuggee::chip() const { return chip_for(job_, options_.chip_changes); }

bool Debuggee::is_compiled() const {
    return std::ranges::all_of(steps_, [](const Step& step) { return is_source(step.shader->kind); });
}

bool Debuggee::can_keep_variables() const {
    return std::ranges::any_of(steps_,
                               [](const Step& step) { return step.shader->kind == driver::ShaderKind::source; });
}

const driver::Buffer* Debuggee::buffer_at(uint64_t address) const {
    const auto found = std::ranges::find_if(
        job_.buffers, [&](const driver::Buffer& each) { return address - each.address < each.size; });
    return found == job_.buffers.end() ? nullptr : &*found;
}

const driver::Buffer* Debuggee::picture() const { return job_.picture.empty() ? nullptr : &job_.buffer(job_.picture); }

const Debuggee::Step& Debuggee::step_of(uint64_t group) const {
    return *std::prev(std::ranges::upper_bound(steps_, group, {}, &Step::first_group));
}

Extent Debuggee::id_of(uint64_t group) const {
    const Step& step = step_of(group);
    const uint64_t number = group - step.first_group;
    if (step.stage() == Stage::compute)
        return sim::group_id(step.launch->groups, number);
    return step.stage() == Stage::vertex ? Extent{uint32_t(number)} : step.draw->pixels->id_of(number);
}

std::optional<uint64_t> Debuggee::group_of(const Step& step, const Extent& id) const {
    const Extent& size = step.launch->groups;
    uint64_t group = step.first_group + (step.draw ? 0 : (uint64_t{id[2]} * size[1] + id[1]) * size[0] + id[0]);
    while (step.draw && group < step.end_group() && id_of(group) != id)
        ++group;
    return group < step.end_group() && id_of(group) == id ? std::optional(group) : std::nullopt;
}

std::span<const sim::Quad> Debuggee::quads_of(uint64_t group) const {
    const Step& step = step_of(group);
    return step.stage() == Stage::fragment ? step.draw->pixels->quads_of(group - step.first_group)
                                           : std::span<const sim::Quad>();
}

std::string Debuggee::name_of(uint64_t group) const {
    const Step& step = step_of(group);
    if (!step.draw)
        return std::format("Workgroup {}", group);
    return std::format("{} wave {}", step.stage() == Stage::vertex ? "Vertex" : "Pixel", group - step.first_group);
}

std::unique_ptr<sim::Stepper> Debuggee::make_stepper(const Step& step, sim::Memory& memory, const sim::Options& options,
                                                     sim::Fidelity fidelity) const {
    return blaming({path()},
                   [&] { return sim::make_stepper(*step.code->program, *step.launch, memory, options, fidelity); });
}

void Debuggee::start_group(uint64_t group, sim::Stepper& stepper) const {
    const Step& step = step_of(group);
    if (step.stage() == Stage::fragment)
        step.draw->pixels->start(stepper, group - step.first_group);
    else if (step.stage() == Stage::vertex)
        sim::start_vertex_wave(stepper, step.draw->vertices, group - step.first_group);
    else
        stepper.start(id_of(group));
}

LaneMask Debuggee::finish_group(uint64_t group, const sim::Stepper& stepper, sim::Memory& memory) const {
    const Step& step = step_of(group);
    return step.stage() == Stage::fragment ? step.draw->pixels->finish(stepper, group - step.first_group, memory) : 0;
}

std::optional<uint64_t> Debuggee::constant_address(uint64_t group, unsigned bank, unsigned dword) const {
    for (const sim::BoundBuffer& bound : step_of(group).launch->constant_banks) {
        if (bound.slot == bank && 4 * dword < bound.bytes)
            return bound.address + uint64_t{4} * dword;
    }
    return std::nullopt;
}

std::vector<const driver::Expectation*> Debuggee::last_expectations_of(const driver::Buffer& image) const {
    std::vector<const driver::Expectation*> found;
    const auto add = [&](std::span<const driver::Expectation> expectations) {
        for (const driver::Expectation& each : expectations) {
            if (each.pixels && each.name == image.name)
                found.push_back(&each);
        }
    };
    for (size_t index = steps_.back().index; index < job_.steps.size(); ++index)
        add(job_.steps[index].expectations);
    add(job_.expectations);
    return found;
}

size_t Debuggee::expectation_count() const {
    size_t count = job_.expectations.size();
    for (const driver::PreparedStep& step : job_.steps)
        count += step.expectations.size();
    return count;
}

}
