// The job's files, as the user changes them: in the debugger, or outside it.

#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <thread>

namespace lanewise::debugger {

// A text file that is being edited. It is saved with the line endings and byte-order mark that it had.
class Draft {
public:
    explicit Draft(std::string path); // throws an InputError, as save() does

    const std::string& path() const { return path_; }
    bool is_modified() const { return text != saved_text_; }
    bool has_changed_on_disk() const; // since it was read or saved
    void save();

    std::string text;

private:
    std::string path_;
    std::string saved_text_;
    std::string saved_bytes_;
};

// Notices when files change. An editor may take several writes to save one, so a change counts once it has settled.
class FileWatch {
public:
    // `on_change` is called on a thread of its own.
    explicit FileWatch(std::function<void()> on_change);

    void watch(std::span<const std::string> paths); // as they are now, and no others
    bool take_change();

private:
    using Stamp = std::pair<int64_t, uint64_t>; // the time and the size
    using Stamps = std::map<std::string, Stamp>;

    void look(const std::stop_token& stop);

    std::function<void()> on_change_;
    std::mutex mutex_; // guards the next three
    Stamps known_;
    Stamps last_seen_;
    bool has_changed_ = false;
    std::jthread thread_;
};

}
