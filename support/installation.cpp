#include "support/installation.hpp"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <climits>
#include <filesystem>

namespace lanewise {
namespace {

namespace fs = std::filesystem;

// The executable or shared library that holds this code.
struct LoadedModule {
    fs::path directory;
    bool is_library;
};

LoadedModule find_own_module() {
    Dl_info symbol{};
    link_map* module = nullptr;
    dladdr1(reinterpret_cast<void*>(find_own_module), &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
    if (module->l_name[0] == '\0')
        return {fs::canonical("/proc/self/exe").parent_path(), false};
    // l_name may be relative to an earlier working directory, but the origin is absolute.
    std::array<char, PATH_MAX> origin{};
    dlinfo(module, RTLD_DI_ORIGIN, origin.data());
    return {fs::canonical(fs::path(origin.data()) / fs::path(module->l_name).filename()).parent_path(), true};
}

// `build_path` is relative to a build directory, and `installed_path` to the installation prefix.
fs::path locate_file(const fs::path& build_path, const fs::path& installed_path) {
    const auto [directory, is_library] = find_own_module();
    if (fs::exists(directory / "lanewise-data"))
        return directory / build_path;
    return directory / (is_library ? LANEWISE_PREFIX_FROM_LIBDIR : LANEWISE_PREFIX_FROM_BINDIR) / installed_path;
}

}

std::string_view get_version() { return LANEWISE_VERSION; }

std::string program_path(std::string_view name) { return find_own_module().directory / name; }

std::string data_path(std::string_view relative) {
    return fs::weakly_canonical(locate_file("lanewise-data", LANEWISE_DATADIR) / relative);
}

std::string get_helper_path() { return (locate_file(".", LANEWISE_HELPERDIR) / "lanewise-helper").lexically_normal(); }

}
