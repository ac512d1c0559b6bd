// An entry holds its whole key, so two keys with one hash cannot be confused, and a hash of its value against damage.
#include "driver/opencl/cache.hpp"

#include "support/error.hpp"
#include "support/files.hpp"

#include <chrono>
#include <filesystem>
#include <optional>

namespace lanewise::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view entry_ending = ".lanewise-cache";
constexpr std::chrono::days longest_unused{30};
constexpr size_t stores_for_each_sweep = 64;

fs::path cache_folder() {
    if (const char* chosen = std::getenv("LANEWISE_CACHE"))
        return chosen;
    if (const char* caches = std::getenv("XDG_CACHE_HOME"); caches && *caches != '\0')
        return fs::path(caches) / "lanewise";
    const char* home = std::getenv("HOME");
    return home ? fs::path(home) / ".cache/lanewise" : fs::path();
}

size_t hash_of(std::string_view bytes) { return std::hash<std::string_view>{}(bytes); }

std::string entry_of(const std::string& key, std::string_view value) {
    return std::format("{:016x}{}{}", hash_of(value), key, value);
}

std::optional<std::string> look_up(const fs::path& file, const std::string& key) {
    try {
        const std::string entry = read_bytes(file);
        std::string value = entry.substr(std::min(entry.size(), entry_of(key, "").size()));
        return entry == entry_of(key, value) ? std::optional(std::move(value)) : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void sweep(const fs::path& folder) {
    const auto oldest = fs::file_time_type::clock::now() - longest_unused;
    std::error_code failure;
    for (fs::directory_iterator each(folder, failure), end; !failure && each != end; each.increment(failure)) {
        if (each->path().extension() == entry_ending && each->last_write_time(failure) < oldest)
            fs::remove(each->path(), failure);
    }
}

}

std::string cached(const std::string& key, const std::function<std::string()>& make) {
    const fs::path folder = cache_folder();
    if (folder.empty())
        return make();
    const fs::path file = folder / std::format("{:016x}{}", hash_of(key), entry_ending);
    std::error_code ignored;
    if (std::optional<std::string> value = look_up(file, key)) {
        fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
        return std::move(*value);
    }
    const std::string value = make();
    if (hash_of(key) % stores_for_each_sweep == 0)
        sweep(folder);
    try {
        fs::create_directories(folder, ignored);
        write_file(file, entry_of(key, value));
    } catch (const InputError&) {
    }
    return value;
}

}
