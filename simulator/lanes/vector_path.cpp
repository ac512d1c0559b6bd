#include "simulator/lanes/per_path.hpp"

#include <hwy/targets.h>

#include <algorithm>

namespace lanewise::sim {

// Highway's own test is in its shared library, which spends 3 ms timing its clock when it is loaded.
std::vector<VectorPath> supported_vector_paths() {
    std::vector<VectorPath> paths{VectorPath::portable};
#if HWY_ARCH_X86
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                          __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                            __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    if ((HWY_TARGETS & HWY_AVX2) != 0 && has_avx2)
        paths.push_back(VectorPath::avx2);
    if ((HWY_TARGETS & HWY_AVX3) != 0 && has_avx2 && has_avx512)
        paths.push_back(VectorPath::avx512);
#endif
    return paths;
}

VectorPath chosen_vector_path(const Options& options) {
    const std::vector<VectorPath> paths = supported_vector_paths();
    if (options.vector_path && !std::ranges::contains(paths, *options.vector_path))
        throw InputError({}, "this processor cannot run the {} path", name_of(*options.vector_path));
    return options.vector_path.value_or(paths.back());
}

std::string_view name_of(VectorPath path) {
    constexpr std::string_view names[] = {"portable", "avx2", "avx512"};
    return names[size_t(path)];
}

}
