#include "driver/opencl/kernel_statistics.hpp"

#include "isa/object/code_object.hpp"
#include "isa/r600/encoding.hpp"
#include "isa/si/encoding.hpp"
#include "isa/si/object_listing.hpp"

#include <algorithm>

namespace lanewise::driver {
namespace {

using Statistics = std::vector<compiler::Statistic>;

template <class Count>
double most(const Program& program, Count ProgramHeader::* member) {
    uint32_t found = 0;
    for (const object::Kernel& kernel : program.object->kernels)
        found = std::max(found, std::optional<uint32_t>(kernel.header.*member).value_or(0));
    return found;
}

Statistics si_statistics(const Program& program) {
    const si::ObjectListing object = si::list_object(program);
    double instructions = 0;
    for (uint32_t address = 0; address / 4 < program.code.size();) {
        const uint32_t end = object.end_of_data_at(address);
        instructions += end == address ? 1 : 0;
        address = end == address ? address + 4 * si::decode(std::span(program.code).subspan(address / 4)).words : end;
    }
    return {{"instructions", instructions},
            {"vgprs", most(program, &ProgramHeader::vgprs)},
            {"sgprs", most(program, &ProgramHeader::sgprs)}};
}

Statistics r600_statistics(const Program& program) {
    size_t instructions = 0, groups = 0;
    for (const object::Kernel& kernel : program.object->kernels) {
        for (const r600::CfInstruction& cf :
             r600::decode(kernel_program(program, kernel).code, program.target.generation).code) {
            instructions += 1 + cf.fetches.size();
            groups += cf.groups.size();
            for (const r600::Group& group : cf.groups)
                instructions += group.instructions.size();
        }
    }
    return {{"instructions", static_cast<double>(instructions)},
            {"gprs", most(program, &ProgramHeader::gprs)},
            {"groups", static_cast<double>(groups)},
            {"stack_entries", most(program, &ProgramHeader::stack_entries)}};
}

}

Statistics kernel_statistics(const Program& program) {
    if (!program.object)
        return {};
    Statistics statistics =
        program.target.generation == Generation::gfx6 ? si_statistics(program) : r600_statistics(program);
    statistics.push_back({"code_bytes", 4 * static_cast<double>(program.code.size())});
    statistics.push_back({"scratch_bytes", most(program, &ProgramHeader::scratch_bytes)});
    return statistics;
}

}
