#pragma once

#include "driver/debugger/session.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace lanewise::debugger {

// Keeps a Session on a thread of its own, so that a window never waits for it. With no command to do, it surveys the
// run, and then it sleeps.
class Worker {
public:
    using Command = std::function<void(Session&)>;

    struct Status {
        std::shared_ptr<const View> view;     // null if no job is open
        std::string complaint;                // why the last command could not be done
        std::optional<InputError> open_error; // why the last job could not be opened
        bool is_busy = false;                 // with commands
        bool is_surveying = false;
        Time progress;
    };

    // `on_change` is called on the worker's thread.
    explicit Worker(std::function<void()> on_change);
    ~Worker();

    // Ends what is under way. If the job cannot be opened, any that is open stays so.
    void open(const std::string& path, const OpenOptions& options, bool resumes = false);
    void close();

    void post(Command command);
    void pause(); // also drops the commands that wait
    void dismiss_open_error();

    Status status() const;
    void wait_until_idle() const;
    void wait_for_survey(std::chrono::seconds patience) const;

private:
    void enqueue(std::function<void()> task);
    void work();
    void attempt(const std::function<void()>& task, Status& outcome);

    std::function<void()> on_change_;
    Control control_;
    std::unique_ptr<Session> session_; // only the worker's thread touches it

    mutable std::mutex mutex_; // guards the next three
    std::deque<std::function<void()>> tasks_;
    Status status_;
    bool is_closing_ = false;
    mutable std::condition_variable changed_;
    std::jthread thread_;
};

}
