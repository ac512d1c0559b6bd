#include "driver/job/job.hpp"

#include "support/text.hpp"

namespace lanewise::driver {

Extent read_extent(const Node& node, uint32_t max, uint32_t least) {
    const std::span<const Node> sizes = node.one_or_more();
    if (sizes.empty() || sizes.size() > 3)
        node.fail_expecting("a number, or a list of up to three");
    Extent extent{least, least, least};
    for (size_t axis = 0; axis < sizes.size(); ++axis)
        extent[axis] = static_cast<uint32_t>(read_count(sizes[axis], least, max));
    return extent;
}

sim::Rule read_rule(std::string_view name, const Location& where) {
    if (const std::optional<sim::Rule> rule = sim::find_rule(lower_case(name)))
        return *rule;
    throw InputError(where, "'{}' is not a rule that is checked; those are {}", name, join(sim::rule_names(), ", "));
}

}
