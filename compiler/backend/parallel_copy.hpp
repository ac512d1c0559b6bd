#pragma once

#include "compiler/ir/ir.hpp"

#include <functional>

namespace lanewise::backend {

struct Copy {
    ir::Value to;
    ir::Value from;
};

// A terminator hands over all its operands at once, so `continue %b, %a` swaps a loop's parameters. This orders such
// copies so that none overwrites what a later one reads. To break a cycle it asks for a spare value like a given one.
std::vector<Copy> sequence_copies(std::span<const ir::Value> receivers, std::span<const ir::Value> operands,
                                  const std::function<ir::Value(ir::Value)>& make_spare);

}
