#pragma once

// Debian's abseil includes <ciso646>, which C++20 removed. InlinedVector also copies its unused storage, which GCC
// reports as an uninitialized read.
#pragma GCC diagnostic push
#ifdef __clang__
#pragma clang diagnostic ignored "-W#warnings"
#else
#pragma GCC diagnostic ignored "-Wcpp"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <absl/container/inlined_vector.h>
#pragma GCC diagnostic pop

namespace lanewise {

// A vector that keeps its first few items inside itself. Most lists in a compiler are this short, and going to the heap
// for each would take a third of its time.
template <class T, size_t Usual>
using ShortList = absl::InlinedVector<T, Usual>;

}
