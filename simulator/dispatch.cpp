// Threads take batches of consecutive workgroups, lowest first, and the batches are committed in that order. A batch
// that stops ends the dispatch and all later ones are thrown away, so the figures are those of a run on one thread.

#include "simulator/dispatch.hpp"

#include "simulator/check/wave_log.hpp"
#include "simulator/engine/runner.hpp"
#include "simulator/timing/timer.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>

namespace lanewise::sim {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds progress_interval{5};
constexpr uint64_t instructions_between_polls = 1 << 16;
constexpr uint64_t lone_batch = 64;
constexpr uint64_t largest_batch = 1024; // enough short waves for handing in to cost little
constexpr uint64_t large_grid = 4096;
constexpr unsigned most_threads = 256;

struct Batch {
    uint64_t first = 0;
    uint64_t end = 0;
    Tally tally;
    bool stopped = false;
    std::exception_ptr failure;
};

unsigned thread_count(uint64_t groups, const Kernel& kernel) {
    const Options& options = kernel.options;
    if (options.timer || kernel.translation.checks.finds_global_races || !options.log.choices.empty())
        return 1;
    return unsigned(std::clamp<uint64_t>(groups, 1, std::min(options.thread_count(), most_threads)));
}

// What the threads share.
class Schedule {
public:
    Schedule(uint64_t groups, const Kernel& kernel)
        : threads(thread_count(groups, kernel)), options_(kernel.options), groups_(groups),
          batch_size_(threads == 1 ? lone_batch : std::clamp<uint64_t>(groups_ / threads / 16, 1, largest_batch)),
          wanted_end_(groups_) {}

    const unsigned threads;

    Batch take_batch() {
        const uint64_t first = next_.fetch_add(batch_size_);
        return {first, std::min(first + batch_size_, groups_)};
    }

    bool wants(uint64_t first_group) const { return first_group < wanted_end_; }

    bool is_going_well() const { return !stopped_ && !cancelled_; }
    const Statistics& statistics() const { return total_.statistics; }

    void hand_in(Batch batch) {
        const std::scoped_lock lock(mutex_);
        if (batch.stopped)
            wanted_end_ = std::min<uint64_t>(wanted_end_, batch.end);
        early_.emplace(batch.first, std::move(batch));
        while (wants(committed_) && early_.contains(committed_))
            commit(early_.extract(committed_).mapped());
        changed_.notify_all();
        if (!wants(committed_))
            ended_.notify_all();
    }

    // Waits for all wanted workgroups below `end`.
    void wait_for(uint64_t end) {
        while (committed_ < std::min<uint64_t>(end, wanted_end_)) {
            report_progress();
            std::unique_lock lock(mutex_);
            (end == groups_ ? ended_ : changed_).wait_for(lock, progress_interval, [&] {
                return committed_ >= end || !wants(committed_);
            });
        }
    }

    void report_progress() {
        if (!options_.progress || std::this_thread::get_id() != caller_ || cancelled_ || Clock::now() < next_report_)
            return;
        next_report_ = Clock::now() + progress_interval;
        if (!options_.progress(committed_, groups_))
            cancel();
    }

    void cancel() {
        const std::scoped_lock lock(mutex_);
        cancelled_ = true;
        wanted_end_ = 0;
        changed_.notify_all();
    }

    Result result() const {
        if (failure_)
            std::rethrow_exception(failure_);
        const Ending ending = cancelled_ ? Ending::cancelled : stopped_ ? Ending::stopped : Ending::finished;
        return {ending, total_.statistics, total_.findings.all(), std::nullopt, chosen_vector_path(options_)};
    }

private:
    void commit(const Batch& batch) {
        total_.statistics += batch.tally.statistics;
        total_.findings.merge(batch.tally.findings);
        stopped_ = batch.stopped;
        failure_ = batch.failure;
        committed_ = batch.end;
    }

    const Options& options_;
    const uint64_t groups_;
    const uint64_t batch_size_;
    const std::thread::id caller_ = std::this_thread::get_id();
    Clock::time_point next_report_ = Clock::now() + progress_interval;

    std::atomic<uint64_t> next_ = 0;
    std::atomic<uint64_t> committed_ = 0;
    std::atomic<uint64_t> wanted_end_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::condition_variable ended_;   // so that the caller is not woken for every batch
    std::map<uint64_t, Batch> early_; // finished before a lower one
    Tally total_;
    bool stopped_ = false;
    bool cancelled_ = false;
    std::exception_ptr failure_;
};

// One thread's part.
class alignas(64) Worker final : public Turn, public Host {
public:
    Worker(Schedule& schedule, const Kernel& kernel, Memory& memory, const Task& task)
        : schedule_(schedule), task_(task), kernel_(kernel), groups_(kernel.launch.groups),
          timer_(kernel.options.timer), runner_(kernel, memory, this) {
        runner_.keep_logs_in(&buffer_logs_);
    }

    // The turn of a batch that is thrown away never comes. If it went on, its atomics would race with others'.
    void wait_for_earlier_groups() override {
        schedule_.wait_for(batch_.first);
        if (!schedule_.wants(batch_.first))
            throw std::runtime_error("the dispatch has ended");
    }

    bool is_shared() const override { return schedule_.threads > 1; }

    Workgroup& start(const Extent& id) override {
        runner_.start(id);
        return runner_.group;
    }

    bool finish() override {
        const bool has_finished = run_group();
        runner_.restore_host();
        return has_finished;
    }

    const Workgroup& last_group() const { return runner_.group; }
    Coverage coverage() const { return runner_.coverage(); }

    void work() {
        for (batch_ = schedule_.take_batch(); schedule_.wants(batch_.first); batch_ = schedule_.take_batch()) {
            try {
                batch_.stopped = task_ ? !run_tasks() : !run_grid();
            } catch (...) {
                batch_.stopped = true;
                batch_.failure = std::current_exception();
            }
            batch_.tally = runner_.take_tally();
            schedule_.hand_in(std::move(batch_));
            schedule_.report_progress();
        }
    }

private:
    bool run_tasks() {
        for (uint64_t number = batch_.first; number < batch_.end; ++number) {
            if (!task_(number, *this))
                return false;
        }
        return true;
    }

    bool run_grid() {
        Extent id = group_id(groups_, batch_.first);
        for (uint64_t number = batch_.first; number < batch_.end; ++number, increment(id, groups_)) {
            runner_.start(id);
            if (!run_group())
                return false;
        }
        return true;
    }

    bool run_group() {
        while (schedule_.wants(batch_.first)) {
            const GroupStatus status = timer_ ? timer_->advance(runner_, instructions_between_polls)
                                       : kernel_.options.log.choices.empty()
                                           ? runner_.advance(instructions_between_polls)
                                           : advance_with_log(kernel_, runner_, instructions_between_polls);
            if (status != GroupStatus::running)
                return status == GroupStatus::finished;
            schedule_.report_progress();
        }
        return false;
    }

    Schedule& schedule_;
    const Task& task_;
    const Kernel& kernel_;
    const Extent groups_;
    timing::Timer* const timer_;
    BufferLogs buffer_logs_;
    Batch batch_;
    Runner runner_;
};

Result run_workers(const Kernel& kernel, Memory& memory, uint64_t count, const Task& task) {
    Schedule schedule(count, kernel);
    std::vector<std::unique_ptr<Worker>> workers(schedule.threads);
    const auto work = [&](std::unique_ptr<Worker>& worker) {
        worker = std::make_unique<Worker>(schedule, kernel, memory, task);
        worker->work();
    };

    timing::Timer* const timer = kernel.options.timer;
    if (timer)
        timer->begin(kernel);

    std::vector<std::jthread> threads;
    try {
        // What the caller's thread allocates lies among the kernel's data, so writing it slows the other threads. Over
        // a large grid, that costs more than starting one more.
        const bool caller_works = workers.size() == 1 || task || count < large_grid;
        for (size_t i = caller_works ? 1 : 0; i < workers.size(); ++i)
            threads.emplace_back(work, std::ref(workers[i]));
        if (caller_works)
            work(workers[0]);
        schedule.wait_for(count);
    } catch (...) {
        schedule.cancel();
        throw;
    }
    threads.clear();
    while (timer && schedule.is_going_well() && !timer->drain(schedule.statistics()))
        schedule.report_progress();

    Result result = schedule.result();
    drop_consequences(result.findings);
    for (size_t i = 0; result.ending == Ending::finished && i < workers.size(); ++i)
        result.coverage |= workers[i]->coverage();
    if (!task && kernel.launch.is_one_wave())
        result.registers = kernel.registers_of(workers[0]->last_group().waves[0]);
    return result;
}

}

Extent group_id(const Extent& groups, uint64_t number) {
    return {uint32_t(number % groups[0]), uint32_t(number / groups[0] % groups[1]),
            uint32_t(number / groups[0] / groups[1])};
}

Result dispatch(const Kernel& kernel, Memory& memory) {
    return run_workers(kernel, memory, kernel.launch.group_count(), {});
}

Result dispatch(const Kernel& kernel, Memory& memory, uint64_t count, const Task& task) {
    Result result = run_workers(kernel, memory, count, task);
    Findings findings;
    for (const std::vector<Finding>* some : {&kernel.translation.findings, &std::as_const(result.findings)})
        std::ranges::for_each(*some, [&](const Finding& finding) { findings.note(finding); });
    result.findings = findings.all();
    return result;
}

}
