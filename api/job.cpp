#include "api/state.hpp"
#include "driver/job/load.hpp"
#include "driver/job/yaml_job.hpp"
#include "driver/launch/dispatch.hpp"
#include "driver/run/report.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::api {

struct Result::State {
    driver::PreparedJob job; // its memory is as the run left it
};

namespace {

using driver::Node;

const std::string settings_name = "(settings)";

Node number_node(double value) {
    const std::string text = std::isnan(value)   ? ".nan"
                             : std::isinf(value) ? (value < 0 ? "-.inf" : ".inf")
                                                 : format_real(value);
    return driver::scalar_node(text);
}

void set_uniform(std::vector<Node::Entry>& uniforms, const std::string& name, Node value) {
    const auto old = std::ranges::find(uniforms, name, &Node::Entry::name);
    if (old != uniforms.end())
        old->value = std::move(value);
    else
        uniforms.push_back({driver::scalar_node(name), std::move(value)});
}

}

Finding public_form(const driver::PlacedFinding& placed) {
    const sim::Finding& found = placed.finding;
    return {.rule = std::string(name_of(found.rule)),
            .is_error = found.severity == sim::Severity::error,
            .message = found.message,
            .fix = found.fix,
            .file = placed.where.file,
            .line = placed.where.line,
            .pc = found.address,
            .workgroup = found.workgroup,
            .wave = found.wave,
            .lanes = found.lanes};
}

driver::RunOptions private_form(const RunOptions& options) {
    return {.simulator = {.check = options.checks ? sim::CheckLevel::standard : sim::CheckLevel::none,
                          .max_steps = options.max_steps,
                          .threads = options.threads},
            .warnings_are_errors = options.warnings_are_errors,
            .timing = {.is_on = options.timing}};
}

std::string_view Result::bytes(std::string_view name) const {
    if (!state_)
        throw std::logic_error("this result is not that of a run");
    return guarded([&] { return state_->job.memory.view(state_->job.buffer(name).address); });
}

Job::Job(State state) : state_(std::make_shared<State>(std::move(state))) {}

Job::Job(const Code& code, std::string_view settings)
    : Job(guarded([&] {
          driver::Job job =
              read_job_for(code.state_->shader, driver::parse_document(std::string(settings), settings_name));
          if (job.target && job.target->generation != code.state_->program.target.generation)
              throw InputError({settings_name}, "this code is for {}, which {} cannot run", code.target(),
                               job.target->name);
          job.target = job.target.value_or(code.state_->program.target);
          return State{std::move(job)};
      })) {}

Job Job::open(const std::string& path, std::string_view target) {
    return Job(guarded([&] {
        const std::optional<Target> chosen = target.empty() ? std::nullopt : std::optional(find_target(target));
        return State{driver::load_job(path, chosen), {.target = chosen}};
    }));
}

// Copies of a job share their state until one of them changes.
Job::State& Job::own_state() {
    if (state_.use_count() > 1)
        state_ = std::make_shared<State>(*state_);
    return *state_;
}

Job& Job::set_buffer(const std::string& name, std::span<const std::byte> bytes, const std::string& type) {
    std::vector<driver::BufferSpec>& buffers = own_state().job.buffers;
    const std::optional<driver::NumberType> number = driver::find_number_type(type);
    guarded([&] {
        if (!number)
            throw InputError({}, "a buffer cannot hold numbers of the type {}", type);
        if (bytes.size() > driver::max_buffer_bytes)
            throw InputError({}, "'{}' is larger than the limit of {} GiB", name, driver::max_buffer_bytes >> 30);
    });
    auto spec = std::ranges::find(buffers, name, &driver::BufferSpec::name);
    if (spec == buffers.end())
        spec = buffers.insert(spec, {name, {state_->job.path}});
    spec->contents = driver::Contents{.bytes = {reinterpret_cast<const char*>(bytes.data()), bytes.size()},
                                      .type = number,
                                      .array = {{*number, {bytes.size() / number->bytes}, type == "u8"}}};
    return *this;
}

Job& Job::uniform(const std::string& name, double value) {
    set_uniform(own_state().options.uniforms, name, number_node(value));
    return *this;
}

Job& Job::uniform(const std::string& name, const std::vector<double>& vector) {
    Node list{Node::Kind::list};
    std::ranges::transform(vector, std::back_inserter(list.list), number_node);
    set_uniform(own_state().options.uniforms, name, std::move(list));
    return *this;
}

Job& Job::groups(uint32_t x, uint32_t y, uint32_t z) {
    guarded([&] {
        if (x == 0 || y == 0 || z == 0)
            throw InputError({}, "a grid has at least one workgroup along each axis");
    });
    for (driver::Step& step : own_state().job.steps) {
        if (const auto* old = dynamic_cast<const driver::DispatchSpec*>(step.action.get())) {
            auto dispatch = std::make_shared<driver::DispatchSpec>(*old);
            dispatch->groups = {x, y, z};
            dispatch->dimensions = std::max(old->dimensions, z > 1 ? 3U : y > 1 ? 2U : 1U);
            step.action = dispatch;
        }
    }
    return *this;
}

Result Job::run(const RunOptions& options) const {
    return guarded([&] {
        auto state = std::make_shared<Result::State>(Result::State{prepare(state_->job, state_->options)});
        const driver::Report report = driver::run(state->job, state->job.memory, private_form(options));
        Result result;
        result.passed = report.status == driver::Status::pass;
        result.report = format_report(report);
        std::ranges::transform(report.findings, std::back_inserter(result.findings), public_form);
        for (const auto& [name, value] : report.figures)
            result.figures.emplace(name, value);
        result.state_ = std::move(state);
        return result;
    });
}

}
