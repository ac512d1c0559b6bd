// The workloads' OpenCL twins, through clang. Two are miscompiled for R600, and pass once their code is mended.
#include "driver/launch/dispatch.hpp"
#include "driver/run/report.hpp"
#include "isa/text.hpp"
#include "support/text.hpp"
#include "tests/harness/harness.hpp"

#include <set>

namespace lanewise::test {
namespace {

// The index of a global atomic counts dwords, and LLVM gives it bytes. It also leaves junk in R0.y, which says
// where the old value is returned.
std::string with_dword_index(std::string listing) {
    return listing.insert(listing.find("    MEM_RAT ADD_RTN RAT0[R1]"), "x: LSHR_INT R1.x, R1.x, 2\ny: MOV R0.y, 0\n");
}

// LLVM reads the array's registers back in the same group as the relative write, which they therefore miss.
// The hardware needs a group between the two.
std::string with_relative_writes_alone(const std::string& listing) {
    std::string mended;
    bool follows_write = false;
    for (const std::string_view line : split_lines(listing)) {
        follows_write = contains(line, "MOV R[AR+0].x,") || (follows_write && contains(line, "||"));
        mended.append(follows_write ? line.substr(line.find(':') + 1) : line).push_back('\n');
        if (contains(line, "MOV R[AR+0].x,"))
            mended += "x: NOP\n";
    }
    return mended;
}

std::string problems_of(const driver::PreparedJob& job) {
    sim::Memory memory = job.memory;
    driver::Report report = driver::run(job, memory);
    // LLVM leaves out Cayman's stack reserve.
    std::erase_if(report.findings, [](const driver::PlacedFinding& each) {
        return each.finding.rule == sim::Rule::stack_overflow && each.finding.severity == sim::Severity::warning;
    });
    CHECK(report.expectations > 0);
    return format_problems(report);
}

size_t source_lines_in(const Program& program) {
    std::set<unsigned> lines;
    for (const DebugInfo::Line& line : program.debug.lines) {
        if (program.debug.location_of(line.address).file.ends_with(".cl"))
            lines.insert(line.source.line);
    }
    return lines.size();
}

}

TEST_CASE("the OpenCL workloads pass on both machines, but for LLVM's two faults") {
    const std::vector<std::string> paths = source_files("samples/workloads", "opencl.yaml");
    REQUIRE(paths.size() >= 11);
    for (const std::string& path : paths) {
        for (const std::string target : {"tahiti", "cypress", "cayman"}) {
            INFO(path, " on ", target);
            driver::PreparedJob job = driver::prepare_file(path, {.target = find_target(target)});
            driver::Dispatch dispatch = *dispatch_of(job.steps[0]);
            CHECK(source_lines_in(*dispatch.program) >= 3);
            const bool is_histogram = path.ends_with("histogram/opencl.yaml");
            if (target != "tahiti" && (is_histogram || path.ends_with("median/opencl.yaml"))) {
                CHECK(problems_of(job) != "");
                const std::string listing = disassemble(*dispatch.program);
                dispatch.program = std::make_shared<Program>(
                    assemble(is_histogram ? with_dword_index(listing) : with_relative_writes_alone(listing), "mended.s",
                             job.target));
                job.steps[0].command = std::make_shared<driver::Dispatch>(dispatch);
            }
            CHECK(problems_of(job) == "");
        }
    }
}

}
