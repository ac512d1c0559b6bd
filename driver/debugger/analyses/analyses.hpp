// What takes a whole run or a compilation to find out. Each is worked out when it is first asked for, from the job's
// files and on a thread of its own, so that stepping never waits for it.

#pragma once

#include "driver/debugger/analyses/compilation.hpp"
#include "driver/debugger/analyses/profile.hpp"
#include "driver/tools/diff/diff.hpp"

#include <thread>
#include <utility>

namespace lanewise::debugger {

class AnyTask {
public:
    using Work = std::function<std::shared_ptr<const void>(Control&)>;

    AnyTask(Work work, std::function<void()> on_done);
    ~AnyTask() { control_.interrupt = true; }

    bool is_done() const { return is_done_; }
    uint64_t groups_done() const { return control_.group; }
    std::string problem() const { return is_done_ ? problem_ : ""; } // why it has no result

protected:
    std::shared_ptr<const void> any_result() const { return is_done_ ? result_ : nullptr; }

private:
    Control control_;
    std::shared_ptr<const void> result_; // these two belong to the thread until it is done
    std::string problem_;
    std::atomic<bool> is_done_ = false;
    std::jthread thread_;
};

template <class Result>
class Task : public AnyTask {
public:
    using AnyTask::AnyTask;
    std::shared_ptr<const Result> result() const { return std::static_pointer_cast<const Result>(any_result()); }
};

class Analyses {
public:
    // `on_done` is called on a task's thread.
    explicit Analyses(std::function<void()> on_done) : on_done_(std::move(on_done)) {}

    // Drops what is known of another job. The profile and the comparison are always of the optimised code, so they
    // stay if that is all that has changed.
    void turn_to(std::shared_ptr<const Debuggee> debuggee, bool is_same_job);
    bool is_busy() const;
    bool take_start() { return std::exchange(has_started_, false); } // whether any has started since the last call

    const Task<Profile>& profile();
    std::optional<Cycle> earlier_cycles() const { return earlier_cycles_; } // before the job last changed
    const Task<Compilation>& passes(const Debuggee::Step& step);
    const Task<Compilation>& compiled_for(const Debuggee::Step& step, const Target& target);

    const Task<FrameValues>& errors(const driver::Buffer& image, const Survey& complete);

    // These are null until they are started.
    const Task<Profile>* started_profile() const { return profile_.get(); }
    void start_diff();
    const Task<driver::DiffReport>* diff() const { return diff_.get(); }
    void start_frame_values(const FrameQuery& query);
    const Task<FrameValues>* frame_values() const { return frame_values_.get(); }
    uint64_t frame_value_starts() const { return frame_value_starts_; }

private:
    const Task<Compilation>& compile(const Debuggee::Step& step, const Target& target, bool keeps_runs);

    template <class Result>
    void start(std::unique_ptr<Task<Result>>& task, AnyTask::Work work) {
        task = std::make_unique<Task<Result>>(std::move(work), on_done_);
        has_started_ = true;
    }

    std::function<void()> on_done_;
    bool has_started_ = false;
    uint64_t frame_value_starts_ = 0;
    std::shared_ptr<const Debuggee> debuggee_;
    std::optional<Cycle> earlier_cycles_;
    std::unique_ptr<Task<Profile>> profile_;
    std::unique_ptr<Task<driver::DiffReport>> diff_;
    std::unique_ptr<Task<FrameValues>> frame_values_;
    std::unique_ptr<Task<FrameValues>> errors_;
    std::pair<const driver::Buffer*, std::shared_ptr<const Snapshot>> errors_of_;
    std::map<std::tuple<const Code*, std::string_view, bool>, std::unique_ptr<Task<Compilation>>> compilations_;
};

}
