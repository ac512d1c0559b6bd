#pragma once

#include "simulator/si/listing.hpp"

namespace lanewise::sim::si {

// Tahiti, Pitcairn and Verde test only the X bit of the enable mask in a color or depth export.
bool is_dropped_export(const Listing& listing, const Instruction& instruction);

// Warns of each instruction whose result depends on an erratum of docs/errata.md, whatever its data.
std::vector<Finding> find_errata(const Listing& listing);

}
