#include "driver/opencl/libclc.hpp"

#include "driver/paths.hpp"

#include <cstdlib>

namespace lanewise::driver {
namespace {

// Southern Islands links the library for amdhsa, although the triple is mesa3d. It is the one that follows mesa3d's
// ABI: it reads the sizes from the dispatch packet, and the dimension count and global offset from Mesa's implicit
// arguments. The library named for mesa3d reads the sizes where that ABI has the kernel's own arguments.
std::string get_library_name(const Target& target) {
    return target.generation == Generation::gfx6 ? "amdgcn-amd-amdhsa.bc" : std::format("{}-r600--.bc", target.name);
}

}

std::vector<std::string> get_target_options(const Target& target) {
    // clang 22 makes this warning an error by default, but existing kernels, piglit's among them, rely on it.
    std::vector<std::string> options{std::format("-mcpu={}", target.name), "-nogpulib",
                                     "-Wno-error=incompatible-pointer-types"};
    // LLVM 22's SLP vectorizer makes under-aligned loads, which R600's back end miscompiles, and subvector inserts,
    // which it cannot select.
    if (target.generation == Generation::gfx6)
        options.emplace_back("--target=amdgcn-mesa-mesa3d");
    else
        options.insert(options.end(), {"--target=r600--", "-fno-slp-vectorize"});
    return options;
}

std::string find_libclc(const Target& target, const Location& location) {
    const char* directory = std::getenv("LANEWISE_LIBCLC");
    std::string path = full_path(path_in(directory ? directory : "/usr/lib/clc", get_library_name(target)));
    if (!is_file(path))
        throw InputError(location,
                         "OpenCL C needs libclc, but there is no '{}'; install Debian's {}, or name its directory in "
                         "LANEWISE_LIBCLC",
                         path, libclc_package);
    return path;
}

}
