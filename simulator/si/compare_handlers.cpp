// Instantiates the handlers of isa/si/table/compare.inc for each vector path.

#include "simulator/lanes/per_path.hpp"
#include "simulator/si/vector_handlers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/si/compare_handlers.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/si/vector_handlers-inl.hpp"

#define ARITH(...) FunctionTag<arith::__VA_ARGS__>()
#define DOES(behaviour) nullptr
#define OP LANEWISE_VECTOR_CASE

namespace lanewise::sim::si::HWY_NAMESPACE {
namespace {

VectorHandlers handlers_of(Opcode opcode) {
    switch (opcode) {
#include "isa/si/table/compare.inc"
    default: return {};
    }
}

}
}

#if HWY_ONCE
namespace lanewise::sim::si {

VectorHandlers compare_handlers(VectorPath path, Opcode opcode) { return LANEWISE_ON_PATH(path, handlers_of)(opcode); }

}
#endif
