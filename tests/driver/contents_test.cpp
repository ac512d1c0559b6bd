#include "driver/data/npy.hpp"
#include "support/files.hpp"
#include "tests/driver/workspace.hpp"

#include <cmath>
#include <random>

namespace lanewise::test {
namespace {

using namespace driver;

std::string contents_of(const Workspace& folder, const std::string& contents) {
    const PreparedJob job = folder.prepare("shader: idle.s\nbuffers: {data: " + contents + "}");
    return std::string(job.memory.view(job.buffer("data").address));
}

std::string npy(const std::string& header, const std::string& data) {
    return std::string("\x93NUMPY\x01\0", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

TEST_CASE("typed contents have the bytes that the host gives those numbers") {
    const Workspace folder;
    CHECK(contents_of(folder, "{type: f32, values: [1, -2.5, 1e-3, -.inf]}") ==
          bytes_of<float>({1, -2.5, 1e-3F, -INFINITY}));
    CHECK(contents_of(folder, "{type: F64, values: [[0.1], [+2]]}") == bytes_of<double>({0.1, 2}));
    CHECK(contents_of(folder, "{type: f16, values: [1.5, -2]}") == bytes_of<uint16_t>({0x3e00, 0xc000}));
    CHECK(contents_of(folder, "{type: i8, values: [-128, 127, 0xff]}") == bytes_of<int8_t>({-128, 127, -1}));
    CHECK(contents_of(folder, "{type: u32, values: [010, 0b11, 1_000, 1e3], count: 5}") ==
          bytes_of<uint32_t>({10, 3, 1000, 1000, 0}));
    CHECK(contents_of(folder, "{type: u64, values: [18446744073709551615]}") == bytes_of<uint64_t>({UINT64_MAX}));
    CHECK(contents_of(folder, "{type: u16, count: 3, ramp: [1, -1]}") == bytes_of<uint16_t>({1, 0, 65535}));
    CHECK(contents_of(folder, "{type: f32, count: 3, ramp: [0.5, 0.25]}") == bytes_of<float>({0.5, 0.75, 1}));
    CHECK(contents_of(folder, "{type: i32, count: 2, fill: -7}") == bytes_of<int32_t>({-7, -7}));
    CHECK(contents_of(folder, "{type: u8, count: 3}") == std::string(3, '\0'));
}

TEST_CASE("random contents follow the standard's 64-bit Mersenne Twister, so a seed means the same everywhere") {
    const Workspace folder;
    CHECK(load(contents_of(folder, "{type: u64, count: 10000, random: 5489}"), size_t{8} * 9999, u64_type) ==
          9981545732273789042U);
    const float first = static_cast<float>(std::mt19937_64(3)() >> 40) / 0x1p24F;
    CHECK(contents_of(folder, "{type: f32, count: 1, random: 3}") == bytes_of({first}));
}

TEST_CASE("arrays are read as NumPy writes them") {
    const Workspace folder;
    const auto read = [&](const std::string& header, const std::string& data) {
        folder.write("a b.npy", npy(header, data));
        return contents_of(folder, "{file: a b.npy}");
    };
    const auto refusal = [&](const std::string& header, const std::string& data) {
        return std::string(input_error_of([&] { read(header, data); }).what());
    };
    CHECK(read("{'descr': '>i2', 'fortran_order': False, 'shape': (1, 2), }", "\1\2\3\4") == "\2\1\4\3");
    CHECK(read("{'descr': '|b1', 'fortran_order': True, 'shape': (2,), }", "\1\1") == "\1\1");
    CHECK(read("{'descr': '<u4', 'fortran_order': False, 'shape': (), }", "abcd") == "abcd");
    CHECK(contains(refusal("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 2), }", "abcd"), "Fortran"));
    CHECK(contains(refusal("{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }", "abcd"), "needs 8 bytes"));
    CHECK(contains(refusal("{'descr': '<c8', 'fortran_order': False, 'shape': (0,), }", ""), "plain integers"));
    CHECK(contains(refusal("{}", "abcd"), "no 'descr'"));
}

TEST_CASE("a saved array is the file that NumPy wrote for it") {
    const std::string original = read_bytes(source_path("samples/workloads/saxpy/x.npy"));
    const Workspace folder;
    folder.write("x.npy", original);
    folder.run(
        "shader: idle.s\nbuffers: {x: {file: x.npy}, y: {type: u8, values: [97]}}\nsave: {x: out.npy, y: out.raw}");
    CHECK((read_bytes(folder.path("out.npy")) == original));
    CHECK(read_bytes(folder.path("out.raw")) == "a");
}

constexpr std::string_view particles_job = R"(shader: particles.comp
buffers:
  World:
    values:
      particles:
        - {position: [1, 2, 3], alive: true, cell: [1, 10]}
        - {position: [4, 5, 6]}
uniforms:
  scene:
    wind: {direction: [1, 0, -1], gusts: [9, 2]}
  scene.turn: [[1, 2], [3, 4]]
)";

TEST_CASE("structures are packed by std430 and std140, and shown by their members") {
    const Workspace folder;
    const PreparedJob job = folder.prepare(particles_job);
    CHECK(job.memory.view(job.buffer("World").address) ==
          bytes_of<uint32_t>({0, 0, 0,          0,          0x3f800000, 0x40000000, 0x40400000, 1, 1, 10,
                              0, 0, 0x40800000, 0x40a00000, 0x40c00000, 0,          0,          0, 0, 0}));
    const std::string report = format_report(folder.run(particles_job));
    CHECK(contains(report, "World.moved         1\n"));
    CHECK(contains(report, "World.particles[0]  {position: [3, 2, 1], alive: true, cell: [31, 42]}\n"));
}

TEST_CASE("an expectation of structures checks the members that it names, and says which differ") {
    const Workspace folder;
    const std::string job = std::string(particles_job) + "expect:\n  World:\n    values: ";
    CHECK(folder.problems(job + "{moved: 1, particles: [{cell: [31, 42]}, {alive: false}]}") == "");
    const std::string problems = folder.problems(job + "{particles: [{}, {position: [4, 7, 6]}]}");
    CHECK(contains(problems, "in 1 of 3 values"));
    CHECK(contains(problems, "World.particles[1].position.y  expected 7  got 5"));
}

TEST_CASE("uniforms come whole from a file") {
    const Workspace folder;
    folder.write("parameters.raw", bytes_of<float>({3, 0}));
    CHECK(folder.problems(R"(shader: scale.comp
buffers: {source: [1, 2, 3, 4], result: {count: 4}}
uniforms: {Parameters: {file: parameters.raw}}
expect: {result: [3, 6, 9, 12]})") == "");
}

TEST_CASE("floats are compared by value, within a tolerance that is relative above 1") {
    const Workspace folder;
    const auto passes = [&](const std::string& actual, const std::string& expected) {
        return folder
            .problems("shader: idle.s\nbuffers: {a: {type: f32, values: " + actual + "}}\nexpect: {a: " + expected +
                      "}")
            .empty();
    };
    CHECK(passes("[.nan, -0.0, .inf]", "[-.nan, 0, .inf]"));
    CHECK(!passes("[1.0000001]", "[1]"));
    CHECK(passes("[0.09, 1099]", "{values: [0, 1000], tolerance: 0.1}"));
    CHECK(!passes("[0.11]", "{values: [0], tolerance: 0.1}"));
    CHECK(!passes("[1101]", "{values: [1000], tolerance: 0.1}"));
    CHECK(!passes("[.nan]", "{values: [1], tolerance: 1e30}"));
    CHECK(!passes("[1]", "{values: [.inf], tolerance: 1}"));
    CHECK(!passes("[-0.0]", "{type: u32, values: [0]}"));
    CHECK(passes("[1, 2, 3]", "{start: 1, ramp: [2, 1]}"));
    CHECK(!passes("[1, 1, 3]", "1"));
}

}
}
