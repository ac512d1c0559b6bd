#pragma once

#include "isa/object/code_object.hpp"

#include <doctest/doctest.h>

#include <algorithm>

namespace lanewise::test {

// The same code as it is stored, the same kernels, and the same code and data once they are loaded.
inline void check_same_object(const Program& ours, const Program& theirs) {
    constexpr uint64_t address = 0x1234'5678'0000;
    CHECK((ours.code == theirs.code));
    REQUIRE((ours.object != nullptr) == (theirs.object != nullptr));
    if (!theirs.object)
        return;
    CHECK((object::load(ours, address).image == object::load(theirs, address).image));
    const auto launch_of = [](const object::Kernel& kernel) {
        return std::tuple(kernel.name, kernel.os, kernel.header, kernel.rsrc2, kernel.user_sgprs,
                          kernel.argument_bytes);
    };
    CHECK(std::ranges::equal(ours.object->kernels, theirs.object->kernels, {}, launch_of, launch_of));
}

}
