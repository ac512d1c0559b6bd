// The workloads' expected values are PoCL's, from their OpenCL twins.
#include "driver/job/load.hpp"
#include "driver/run/report.hpp"
#include "tests/harness/harness.hpp"

#include <algorithm>

namespace lanewise::test {
namespace {

constexpr std::array targets{"tahiti", "cypress", "cayman"};

std::vector<std::string> workloads() {
    const std::vector<std::string> jobs = source_files("samples/workloads", "glsl.yaml");
    REQUIRE(jobs.size() >= 11);
    return jobs;
}

driver::Report run(const driver::Job& job, const char* target, compiler::Options options,
                   const sim::Options& simulator = {}) {
    options.validate = true;
    const driver::PreparedJob prepared = prepare(job, {.target = find_target(target), .compiler = options});
    sim::Memory memory = prepared.memory;
    return driver::run(prepared, memory, {simulator});
}

void check_passes(const driver::Job& job, const compiler::Options& options) {
    for (const char* target : targets) {
        INFO(job.path, " on ", std::string(target));
        const driver::Report report = run(job, target, options);
        CHECK(format_problems(report) == "");
        CHECK(report.expectations > 0);
    }
}

bool finds(const driver::Report& report, sim::Rule rule) {
    return std::ranges::any_of(report.findings, [&](const auto& each) { return each.finding.rule == rule; });
}

driver::Job workload(std::string_view name) {
    return driver::load_job(source_path(std::format("samples/workloads/{}/glsl.yaml", name)));
}

}

TEST_CASE("the workloads pass, optimised and not") {
    for (const std::string& path : workloads())
        for (const bool optimise : {true, false})
            check_passes(driver::load_job(path), {.optimise = optimise});
}

TEST_CASE("the workloads pass from SPIR-V that spirv-opt has been through") {
    const ScratchFolder scratch;
    for (const std::string& path : workloads()) {
        driver::Job job = driver::load_job(path);
        const std::string plain = scratch.path("plain.spv"), optimised = scratch.path("optimised.spv");
        REQUIRE(run_program({"glslangValidator", "-V", job.steps[0].shaders[0].path, "-o", plain}).status == 0);
        REQUIRE(run_program({"spirv-opt", "-O", plain, "-o", optimised}).status == 0);
        job.steps[0].shaders[0].path = optimised;
        check_passes(job, {});
    }
}

TEST_CASE("without insert-waits, every workload reads a register too early") {
    for (const std::string& path : workloads()) {
        CAPTURE(path);
        const driver::Report report = run(driver::load_job(path), "tahiti", {.without = {"insert-waits"}});
        CHECK(report.status == driver::Status::fail);
        CHECK(finds(report, sim::Rule::missing_wait));
    }
}

TEST_CASE("without choose-bank-swizzles, groups want two registers from one bank in the same cycle") {
    const driver::Report report = run(workload("convolve"), "cypress", {.without = {"choose-bank-swizzles"}});
    CHECK(report.status == driver::Status::fail);
    CHECK(finds(report, sim::Rule::illegal_group));
}

TEST_CASE("without the mask plan, lanes take branches that they should not") {
    const driver::Report report = run(workload("mandelbrot"), "tahiti", {.without = {"mask-plan"}});
    CHECK(report.findings.empty());
    CHECK(!report.failures.empty());
}

TEST_CASE("without indirect addressing, an array is in scratch and the results are the same") {
    const compiler::Options options{.without = {"indirect-addressing"}};
    CHECK(prepare(workload("median"), {.compiler = options}).steps[0].command->programs()[0]->header.scratch_bytes ==
          48);
    CHECK(prepare(workload("median")).steps[0].command->programs()[0]->header.scratch_bytes == 0);
    check_passes(workload("median"), options);
}

TEST_CASE("every vector path and thread count gives the same bits") {
    for (const std::string& path : workloads()) {
        for (const char* target : targets) {
            INFO(path, " on ", std::string(target));
            const driver::PreparedJob job = driver::prepare(driver::load_job(path), {.target = find_target(target)});
            sim::Memory usual = job.memory;
            driver::run(job, usual);
            for (const sim::VectorPath vector_path : sim::supported_vector_paths()) {
                sim::Memory memory = job.memory;
                driver::run(job, memory, {{.threads = 1, .vector_path = vector_path}});
                CHECK((memory == usual));
            }
        }
    }
}

}
