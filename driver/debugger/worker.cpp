#include "driver/debugger/worker.hpp"

namespace lanewise::debugger {

Worker::Worker(std::function<void()> on_change) : on_change_(std::move(on_change)), thread_([this] { work(); }) {}

Worker::~Worker() {
    const std::scoped_lock lock(mutex_);
    is_closing_ = control_.interrupt = true;
    changed_.notify_all();
}

void Worker::open(const std::string& path, const OpenOptions& options, bool resumes) {
    pause();
    enqueue([=, this] {
        std::optional<InputError> error;
        try {
            auto opened = std::make_unique<Session>(path, options, control_);
            if (resumes && session_)
                opened->resume_from(*session_->view());
            session_ = std::move(opened);
        } catch (const InputError& refusal) {
            error = refusal;
        }
        const std::scoped_lock lock(mutex_);
        status_.open_error = error;
    });
}

void Worker::close() {
    pause();
    enqueue([this] { session_.reset(); });
}

void Worker::post(Command command) {
    enqueue([this, command = std::move(command)] {
        if (session_)
            command(*session_);
    });
}

void Worker::enqueue(std::function<void()> task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    if (!status_.is_busy)
        control_.interrupt = true; // of the survey
    status_.is_busy = true;
    changed_.notify_all();
}

void Worker::pause() {
    const std::scoped_lock lock(mutex_);
    tasks_.clear();
    if (status_.is_busy)
        control_.interrupt = true;
    changed_.notify_all();
}

void Worker::dismiss_open_error() {
    const std::scoped_lock lock(mutex_);
    status_.open_error.reset();
}

Worker::Status Worker::status() const {
    const std::scoped_lock lock(mutex_);
    Status status = status_;
    status.progress = {control_.group, control_.tick};
    return status;
}

void Worker::wait_until_idle() const {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !status_.is_busy; });
}

void Worker::wait_for_survey(std::chrono::seconds patience) const {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience, [&] { return !status_.is_busy && !status_.is_surveying; });
}

void Worker::attempt(const std::function<void()>& task, Status& outcome) {
    outcome.complaint = complaint_of(task);
    outcome.view = session_ ? session_->view() : nullptr;
    outcome.is_surveying = outcome.view && !outcome.view->survey.is_complete;
}

void Worker::work() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return is_closing_ || status_.is_busy || status_.is_surveying; });
        if (is_closing_)
            return;
        const bool is_command = !tasks_.empty();
        std::function<void()> task = [this] { session_ ? session_->survey() : void(); };
        if (is_command) {
            task = std::move(tasks_.front());
            tasks_.pop_front();
        }
        status_.is_busy = is_command;
        control_.interrupt = false;
        changed_.notify_all();
        lock.unlock();
        Status outcome;
        attempt(task, outcome);
        lock.lock();
        status_.view = outcome.view;
        status_.is_busy = !tasks_.empty();
        status_.is_surveying = outcome.is_surveying && (is_command || outcome.complaint.empty());
        if (is_command || !outcome.complaint.empty())
            status_.complaint = outcome.complaint;
        changed_.notify_all();
        on_change_();
    }
}

}
