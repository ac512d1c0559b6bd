#include "driver/debugger/analyses/analyses.hpp"

#include <algorithm>

namespace lanewise::debugger {

AnyTask::AnyTask(Work work, std::function<void()> on_done)
    : thread_([this, work = std::move(work), on_done = std::move(on_done)] {
          problem_ = complaint_of([&] { result_ = work(control_); });
          is_done_ = true;
          on_done();
      }) {}

void Analyses::turn_to(std::shared_ptr<const Debuggee> debuggee, bool is_same_job) {
    compilations_.clear();
    frame_values_.reset();
    errors_.reset();
    if (!debuggee || !debuggee_ || debuggee->path() != debuggee_->path() || debuggee->target() != debuggee_->target())
        earlier_cycles_.reset();
    else if (!is_same_job && profile_ && profile_->result())
        earlier_cycles_ = profile_->result()->cycles;
    if (!is_same_job) {
        profile_.reset();
        diff_.reset();
    }
    debuggee_ = std::move(debuggee);
}

bool Analyses::is_busy() const {
    const auto is_running = [](const AnyTask* task) { return task && !task->is_done(); };
    return is_running(profile_.get()) || is_running(diff_.get()) || is_running(frame_values_.get()) ||
           is_running(errors_.get()) ||
           std::ranges::any_of(compilations_, [&](const auto& each) { return is_running(each.second.get()); });
}

const Task<Profile>& Analyses::profile() {
    const auto work = [job = debuggee_](Control& control) {
        return std::make_shared<Profile>(job->path(), job->options(), control);
    };
    if (!profile_)
        start(profile_, work);
    return *profile_;
}

const Task<Compilation>& Analyses::compile(const Debuggee::Step& step, const Target& target, bool keeps_runs) {
    const auto work = [=, job = debuggee_](Control& /*control*/) {
        return std::make_shared<Compilation>(step, job->options(), target, keeps_runs);
    };
    std::unique_ptr<Task<Compilation>>& task = compilations_[{step.code.get(), target.name, keeps_runs}];
    if (!task)
        start(task, work);
    return *task;
}

const Task<Compilation>& Analyses::passes(const Debuggee::Step& step) {
    return compile(step, debuggee_->target(), true);
}

const Task<Compilation>& Analyses::compiled_for(const Debuggee::Step& step, const Target& target) {
    return compile(step, target, false);
}

const Task<FrameValues>& Analyses::errors(const driver::Buffer& image, const Survey& complete) {
    const auto work = [job = debuggee_, &image, memory = complete.memory](Control& control) {
        return std::make_shared<FrameValues>(errors_in(*job, *memory, image, control));
    };
    if (const std::pair wanted(&image, complete.memory); std::exchange(errors_of_, wanted) != wanted || !errors_)
        start(errors_, work);
    return *errors_;
}

void Analyses::start_diff() {
    const auto work = [job = debuggee_](Control& control) {
        driver::DiffOptions options{control.following(job->options().simulator)};
        options.simulator.check = sim::CheckLevel::none;
        return std::make_shared<driver::DiffReport>(driver::diff_file(job->path(), job->options().preparing, options));
    };
    start(diff_, work);
}

void Analyses::start_frame_values(const FrameQuery& query) {
    const auto work = [query, job = debuggee_](Control& control) {
        return std::make_shared<FrameValues>(values_over_frame(job->path(), job->options(), query, control));
    };
    start(frame_values_, work);
    ++frame_value_starts_;
}

}
