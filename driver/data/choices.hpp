#pragma once

#include "driver/data/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lanewise::driver {

// One of a list of words, in any letter case. Its place in the list is its value.
template <class Enum>
Enum read_choice(const Node& node, std::initializer_list<std::string_view> words) {
    const std::string wanted = "one of " + join(words, ", ");
    const auto* found = std::ranges::find(words, lower_case(node.text(wanted)));
    if (found == words.end())
        node.fail_expecting(wanted);
    return static_cast<Enum>(found - words.begin());
}

}
