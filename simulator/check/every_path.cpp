#include "simulator/check/every_path.hpp"

#include "simulator/r600/listing.hpp"
#include "simulator/si/watch_plan.hpp"

namespace lanewise::sim {

PathReport check_every_path(const Program& program, std::span<const uint32_t> functions) {
    if (program.target.generation == Generation::gfx6) {
        const si::Listing listing(program, functions);
        return {si::check_every_path(listing).all(), listing.instruction_positions().size(),
                listing.has_computed_jumps()};
    }
    const r600::Listing listing(program);
    PathReport report{.instructions = listing.instruction_positions().size()};
    for (const lanewise::r600::Violation& violation : listing.violations())
        report.findings.push_back(r600::finding_for(violation));
    for (const uint32_t position : listing.instruction_positions()) {
        if (std::optional<Finding> finding = r600::beyond_allocation(listing, position))
            report.findings.push_back(std::move(*finding));
    }
    return report;
}

}
