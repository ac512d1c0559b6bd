#include "driver/run/coverage.hpp"

#include <algorithm>

namespace lanewise::driver {

Location location_in(const Program& program, uint32_t address, const std::string& file) {
    const Location where = program.debug.location_of(address);
    return where.line == 0 ? Location{file} : where;
}

void JobCoverage::add(const Program& program, const std::string& file, const sim::Coverage& coverage) {
    auto known = std::ranges::find_if(programs_, [&](const Covered& each) {
        return each.program == &program ||
               (each.program->header.entry == program.header.entry && each.program->code == program.code);
    });
    if (known == programs_.end())
        known = programs_.insert(known, {&program, file});
    known->coverage |= coverage;
}

size_t JobCoverage::instructions() const {
    size_t count = 0;
    for (const Covered& covered : programs_)
        count += covered.coverage.addresses.size();
    return count;
}

std::vector<Unexecuted> JobCoverage::unexecuted() const {
    std::vector<Unexecuted> runs;
    for (const Covered& covered : programs_) {
        const auto& [addresses, executed] = covered.coverage;
        for (size_t i = 0; i < addresses.size(); ++i) {
            if (executed[i])
                continue;
            const Location where = location_in(*covered.program, addresses[i], covered.file);
            if (i == 0 || executed[i - 1] || runs.back().where.line != where.line)
                runs.push_back({where, addresses[i]});
            ++runs.back().count;
        }
    }
    return runs;
}

}
