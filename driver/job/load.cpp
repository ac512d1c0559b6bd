#include "driver/job/load.hpp"

#include "driver/job/bare_job.hpp"
#include "driver/job/program_test/program_test.hpp"
#include "driver/job/shader_test/shader_test.hpp"
#include "driver/job/yaml_job.hpp"
#include "driver/paths.hpp"

#include <algorithm>

namespace lanewise::driver {
namespace {

struct Format {
    std::string_view ending;
    Job (*read)(const std::string& path, const std::optional<Target>& target);
    bool (*is_job)(const std::string& path) = nullptr; // if other files have this ending too
};

constexpr std::array formats{
    Format{".yaml", read_yaml_job, resembles_yaml_job}, Format{".yml", read_yaml_job, resembles_yaml_job},
    Format{".shader_test", read_shader_test},           Format{".program_test", read_program_test},
    Format{".cl", read_program_test, has_program_test},
};

const Format* format_of(const std::string& path) {
    const auto* found = std::ranges::find(formats, extension_of(path), &Format::ending);
    return found == formats.end() ? nullptr : found;
}

}

Job load_job(const std::string& path, const std::optional<Target>& target) {
    if (is_folder(path))
        throw InputError({path}, "this is a folder; `lanewise test` runs the jobs in one");
    if (const std::optional<ShaderKind> kind = shader_kind(path); kind && !resembles_job(path))
        return bare_job(path, *kind);
    if (const Format* format = format_of(path))
        return format->read(path, target);
    if (const std::string extension = extension_of(path); extension != ".json" && !extension.empty())
        throw InputError({path}, "expected a job (.yaml), a piglit test or a shader ({})", shader_endings);
    return read_yaml_job(path, target);
}

bool is_named_like_job(const std::string& path) { return format_of(path) && !shader_kind(path); }

bool may_be_job(const std::string& path) { return is_named_like_job(path) || (is_file(path) && resembles_job(path)); }

bool resembles_job(const std::string& path) {
    const Format* format = format_of(path);
    return format && (!format->is_job || format->is_job(path));
}

}
