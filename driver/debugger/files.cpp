#include "driver/debugger/files.hpp"

#include "support/error.hpp"
#include "support/files.hpp"

#include <filesystem>
#include <utility>

namespace lanewise::debugger {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr std::chrono::milliseconds time_between_looks{200};

// All files that are missing have the same.
std::pair<int64_t, uint64_t> stamp_of(const std::string& path) {
    std::error_code ignored;
    return {fs::last_write_time(path, ignored).time_since_epoch().count(), fs::file_size(path, ignored)};
}

}

Draft::Draft(std::string path)
    : text(read_text(path)), path_(std::move(path)), saved_text_(text), saved_bytes_(read_bytes(path_)) {}

bool Draft::has_changed_on_disk() const {
    try {
        return read_bytes(path_, max_text_bytes) != saved_bytes_;
    } catch (const InputError&) {
        return true;
    }
}

void Draft::save() {
    const bool has_crlf = saved_bytes_.contains("\r\n");
    std::string bytes(saved_bytes_.starts_with(byte_order_mark) ? byte_order_mark : "");
    for (const char c : text)
        bytes.append(c == '\n' && has_crlf ? "\r" : "").push_back(c);
    std::error_code error;
    const fs::perms permissions = fs::status(path_, error).permissions();
    write_file(path_, bytes);
    if (!error)
        fs::permissions(path_, permissions, error);
    saved_text_ = text;
    saved_bytes_ = std::move(bytes);
}

FileWatch::FileWatch(std::function<void()> on_change)
    : on_change_(std::move(on_change)), thread_([this](const std::stop_token& stop) { look(stop); }) {}

void FileWatch::watch(std::span<const std::string> paths) {
    const std::scoped_lock lock(mutex_);
    known_.clear();
    for (const std::string& path : paths)
        known_[path] = stamp_of(path);
    has_changed_ = false;
}

bool FileWatch::take_change() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(has_changed_, false);
}

void FileWatch::look(const std::stop_token& stop) {
    std::condition_variable_any sleeper;
    std::unique_lock lock(mutex_);
    while (!sleeper.wait_for(lock, stop, time_between_looks, [&] { return stop.stop_requested(); })) {
        Stamps seen = known_;
        for (auto& [path, stamp] : seen)
            stamp = stamp_of(path);
        if (std::exchange(last_seen_, seen) == seen && std::exchange(known_, seen) != seen) {
            has_changed_ = true;
            on_change_();
        }
    }
}

}
