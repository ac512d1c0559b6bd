#include "tests/hlsl/run_hlsl.hpp"

#include "compiler/ir/ir.hpp"
#include "driver/job/load.hpp"
#include "driver/run/report.hpp"

namespace lanewise::test {

Numbers run_hlsl(std::string_view source, std::string_view settings, std::string_view file_name) {
    const ScratchFolder directory;
    directory.write(file_name, source);
    const std::string job = directory.write("job.yaml", std::format("shader: {}\n{}\n", file_name, settings));
    driver::PreparedJob prepared;
    try {
        prepared = driver::prepare(driver::load_job(job), {});
    } catch (const InputError& error) {
        FAIL(render(error));
    }
    const driver::Report report = driver::run(prepared, prepared.memory, {.warnings_are_errors = true});
    CHECK_MESSAGE(report.status == driver::Status::pass, driver::format_problems(report));
    const std::string_view bytes = prepared.memory.view(prepared.buffer("results").address);
    Numbers results(bytes.size() / sizeof(double));
    bytes.copy(reinterpret_cast<char*>(results.data()), bytes.size());
    return results;
}

void check_outputs(std::string_view declarations, std::string_view body, const Numbers& expected,
                   std::string_view settings, std::string_view buffers) {
    constexpr std::string_view prologue = R"(
        RWStructuredBuffer<double> results;
        StructuredBuffer<int> zeros;
        static const int zero = zeros[0];
        static uint output_count;
        void put(double x) { results[1 + output_count++] = x; }
    )";
    const Numbers results = run_hlsl(
        std::format("{}{}\n[numthreads(1, 1, 1)] void main() {{\n{}\nresults[0] = output_count; }}", prologue,
                    declarations, body),
        std::format("buffers: {{results: {{count: {}}}, zeros: [0], {}}}\n{}", expected.size() + 1, buffers, settings));
    REQUIRE(results[0] == double(expected.size()));
    for (size_t index = 0; index < expected.size(); ++index) {
        CAPTURE(index);
        CHECK(results[index + 1] == expected[index]);
    }
}

InputError get_compile_error(std::string_view source) {
    return input_error_of(
        [&] { compiler::translate(compiler::compile_hlsl({"shader.hlsl", std::string(source)}, {}, {}), {}); });
}

}
