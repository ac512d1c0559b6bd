#pragma once

#include "simulator/simulator.hpp"

// A file that is compiled once for each vector path includes this first, and then follows Highway's foreach_target
// pattern. The three paths are Highway's AVX3, AVX2 and baseline targets.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_EMU128 | HWY_SCALAR))

// The copy of a function that was compiled for `path`.
#define LANEWISE_ON_PATH(path, function)                                                                               \
    ::lanewise::sim::on_path(path, HWY_CHOOSE_FALLBACK(function), HWY_CHOOSE_AVX2(function), HWY_CHOOSE_AVX3(function))

namespace lanewise::sim {

template <class Function>
Function on_path(VectorPath path, Function portable, std::type_identity_t<Function> avx2,
                 std::type_identity_t<Function> avx512) {
    return path == VectorPath::avx512 ? avx512 : path == VectorPath::avx2 ? avx2 : portable;
}

}
