// Timing as a user meets it: options, chip files, JSON and the files that are written.
#include "support/files.hpp"
#include "support/png.hpp"
#include "support/text.hpp"
#include "tests/harness/harness.hpp"

#include <nlohmann/json.hpp>

namespace lanewise::test {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

auto lanewise(const std::string& job, Words options) {
    options.insert(options.begin(), {LANEWISE_PROGRAM, "run", job, "--json"});
    return run_program(options);
}

Json json_of(const std::string& job, const Words& options = {}) { return Json::parse(lanewise(job, options).out); }

const std::string loads = source_path("docs/course/08-wait-counters/loads.yaml");

}

TEST_CASE("--json has the figures, the bottleneck and the profile, the same every time") {
    Json json = json_of(loads, {"--profile"}), again = json_of(loads, {"--profile", "--threads", "2"});
    CHECK(json["clock_mhz"].get<int>() == 925);
    CHECK(json["microseconds"].get<double>() == json["cycles"].get<double>() / 925);
    const Json& shader = json["timing"]["shaders"][0];
    CHECK(shader["origin"].get<std::string>() == "assembly");
    CHECK(shader["bottleneck"].get<std::string>() == "too_few_waves");
    int cycles = 0;
    for (const Json& row : shader["profile"]["instructions"]) {
        for (const Json& spent : row["spent_on"])
            cycles += spent.get<int>();
    }
    CHECK(cycles == json["wave_cycles"].get<int>());
    CHECK(json["timing"].dump() == again["timing"].dump());
    CHECK(!json_of(loads).contains("cycles"));
}

TEST_CASE("--set comes after --machine, and that after the job's own machine") {
    const ScratchFolder folder;
    folder.write("a.s", "s_endpgm");
    const std::string job = folder.write("job.yaml", "shader: a.s\nmachine: {clock_mhz: 1, compute_units: 3}");
    const std::string file = folder.write("my chip.yaml", "\xef\xbb\xbf"
                                                          "clock_mhz: 2\r\n");
    CHECK(json_of(job)["clock_mhz"].get<int>() == 1);
    CHECK(json_of(job, {"--machine", file})["clock_mhz"].get<int>() == 2);
    const Json json = json_of(job, {"--set", "clock_mhz=3", "--machine", file});
    CHECK(json["clock_mhz"].get<int>() == 3);
    CHECK(json["timing"]["compute_units"].get<int>() == 3);
    CHECK(json["timing"]["chip"].get<std::string>() == "a changed tahiti");
    CHECK(json_of(job, {"--machine", source_path("chips/verde.yaml")})["timing"]["compute_units"].get<int>() == 10);
}

TEST_CASE("what cannot be timed is refused with its cause") {
    const ScratchFolder folder;
    const std::pair<Words, const char*> cases[] = {{{"--set", "compute_unit=4"}, "did you mean 'compute_units'"},
                                                   {{"--set", "compute_units=2.5"}, "whole number from 1 to 256"},
                                                   {{"--set", "clock_mhz=nan"}, "nan"},
                                                   {{"--set", "lds_banks=24"}, "power of two"},
                                                   {{"--set", "l1_bytes=5000"}, "256 times a power of two"},
                                                   {{"--set", "gprs=100"}, "R600 chips only"},
                                                   {{"--set", "base=cypress"}, "--target cypress"},
                                                   {{"--set", "vgprs=4", "--set", "sgprs=8"}, "cannot launch"},
                                                   {{"--machine", folder.write("list.yaml", "[1]")}, "chip parameters"},
                                                   {{"--machine", folder.path("none.yaml")}, "none.yaml"},
                                                   {{"--trace", loads}, "loads.yaml"},
                                                   {{"--pixel-costs", folder.path("a.png")}, "needs a draw"}};
    for (const auto& [options, cause] : cases) {
        const auto result = lanewise(loads, options);
        CHECK(result.status == 2);
        CHECK_MESSAGE(contains(result.out, cause), result.out);
    }
}

TEST_CASE("a bound on a figure of timing turns timing on, and a runaway is still a finding") {
    const ScratchFolder folder;
    folder.write("a.s", "s_nop 7\ns_endpgm");
    folder.write("b.s", "again: s_branch again");
    CHECK(lanewise(folder.write("job.yaml", "shader: a.s\nexpect_stats: {cycles: 36}"), {}).status == 0);
    CHECK(lanewise(folder.write("job.yaml", "shader: a.s\nexpect_stats: {cycles: {max: 35}}"), {}).status == 1);
    const Json json =
        json_of(folder.write("job.yaml", "shader: b.s\nexpect_stats: {cycles: 1}"), {"--max-steps", "1e5"});
    CHECK(json["findings"][0]["rule"].get<std::string>() == "runaway");
}

TEST_CASE("a trace has every wave, with its waits inside it, and a draw has a picture of costs") {
    const ScratchFolder folder;
    const Json report = json_of(source_path("samples/pictures/mesh.yaml"),
                                {"--trace", folder.path("t.json"), "--pixel-costs", folder.path("c.png")});
    const Json trace = Json::parse(read_bytes(folder.path("t.json")));
    std::map<int, int> wave_ends;
    int waves = 0, cycles = 0, misplaced = 0;
    for (const Json& event : trace["traceEvents"]) {
        if (event["ph"] != "X")
            continue;
        const int start = event["args"]["cycle"], length = event["args"]["cycles"];
        int& end = wave_ends[event["tid"]];
        const bool is_wave = event["name"] == "wave";
        misplaced += is_wave ? start < end : start + length > end;
        end = is_wave ? start + length : end;
        waves += is_wave;
        cycles += is_wave ? length : 0;
    }
    CHECK(misplaced == 0);
    CHECK(waves == report["waves"].get<int>());
    CHECK(cycles == report["wave_cycles"].get<int>());

    const Picture picture = read_png(folder.path("c.png"));
    const std::array<size_t, 2> costliest = report["timing"]["pixel_costs"]["max_at"];
    CHECK(picture.rgba.substr(4 * (costliest[1] * picture.width + costliest[0]), 2) == "\xff\xff");
}

TEST_CASE("every value of every chip says where it is from") {
    for (const std::string& path : source_files("chips", ".yaml")) {
        const std::string text = read_text(path);
        for (const std::string_view line : split_lines(text)) {
            if (!line.empty() && !line.starts_with('#') && !line.starts_with("base:"))
                CHECK_MESSAGE(
                    (contains(line, "# vendor") || contains(line, "# measured") || contains(line, "# assumed")),
                    std::string(line));
        }
    }
}

}
