#include "isa/elf.hpp"
#include "isa/object/metadata.hpp"
#include "support/process.hpp"
#include "tests/harness/harness.hpp"

#include <random>

namespace lanewise {
namespace {

Program example() {
    const Field array{.name = "items",
                      .kind = Field::Kind::array,
                      .offset = 16,
                      .stride = 4,
                      .children = {{.scalar = ScalarType::f32}}};
    const Block block{.name = "Data",
                      .instance = "data",
                      .set = 1,
                      .binding = 2,
                      .has_binding = true,
                      .layout = {.kind = Field::Kind::structure, .children = {array}},
                      .member_used = {true},
                      .written = true};
    return {.target = find_target("verde"),
            .code = {0xbf800000, 0xbf810000},
            .header = {.vgprs = 4, .sgprs = 16, .lds_bytes = 0, .scratch_bytes = 8, .group_size = Extent{8, 1, 2}},
            .interface = ShaderInterface{{block}, {{"size", 3, ScalarType::i32, 7}}},
            .debug = {{"a \"b\".comp"}, {{0, {0, 3}}}, {{4, "end"}}, {{0, "why"}}}};
}

TEST_CASE("an object holds the whole program") {
    CHECK(read_object(write_object(example()), "a.o") == example());
    CHECK(read_object(write_object({}), "a.o") == Program{});
}

TEST_CASE("metadata of version 1 stays readable") {
    constexpr std::string_view stored = R"({"version": 1, "target": "verde",
        "header": {"vgprs": 4, "sgprs": 16, "lds": 0, "scratch": 8, "group_size_x": 8, "group_size_z": 2},
        "debug": {"files": ["a \"b\".comp"], "lines": [{"address": 0, "source": {"file": 0, "line": 3}}],
                  "labels": [{"address": 4, "text": "end"}], "remarks": [{"address": 0, "text": "why"}]},
        "interface": {"constants": [{"name": "size", "id": 3, "type": "i32", "bits": 7}], "blocks": [
            {"kind": "storage", "name": "Data", "instance": "data", "set": 1, "binding": 2, "has_binding": true,
             "member_used": [true], "written": true, "defaults": [], "member_has_default": [], "layout":
            {"name": "", "kind": "structure", "scalar": "u32", "offset": 0, "count": 0, "stride": 0, "children": [
            {"name": "items", "kind": "array", "scalar": "u32", "offset": 16, "count": 0, "stride": 4, "children": [
            {"name": "", "kind": "scalar", "scalar": "f32", "offset": 0, "count": 0, "stride": 0, "children": []}
        ]}]}}]}})";
    Program program{.code = example().code};
    read_metadata(stored, program, "a.o");
    Program expected = example();
    expected.header.predates_errata = true;
    CHECK(program == expected);
    CHECK(test::contains(test::input_error_of([&] { read_metadata(R"({"version": 3})", program, "a.o"); }).what(),
                         "version 3"));
}

TEST_CASE("an object for another chip is taken, or told which to build for") {
    const test::ScratchFolder folder;
    const auto read_for = [&](const std::string& triple, const std::string& chip) {
        const std::string source = folder.write("k.ll", "define amdgpu_kernel void @k() { ret void }");
        return read_object(
            run_program({"llc-22", "-mtriple=" + triple, "-mcpu=" + chip, "-filetype=obj", source, "-o", "-"}).out,
            "k.o");
    };
    const auto refusal = [&](const std::string& triple, const std::string& chip) -> std::string {
        return test::input_error_of([&] { read_for(triple, chip); }).what();
    };
    CHECK(read_for("amdgcn", "hainan").target.generation == Generation::gfx6);
    CHECK(refusal("amdgcn", "bonaire").ends_with("-mcpu=tahiti"));
    CHECK(refusal("r600", "redwood").ends_with("-mcpu=cypress"));
    CHECK(refusal("r600", "rv730").ends_with("-mcpu=rv770"));
    CHECK(refusal("r600", "rv670").ends_with("-mcpu=r600"));
}

TEST_CASE("a damaged object is read or refused, and nothing worse") {
    const std::string good = write_object(example());
    for (size_t size = 0; size < good.size(); size += 7)
        CHECK(test::input_error_of([&] { read_object(good.substr(0, size), "a.o"); }).where().file == "a.o");
    std::mt19937 random(4);
    unsigned refused = 0;
    for (int round = 0; round < 3000; ++round) {
        std::string bytes = good;
        bytes[random() % bytes.size()] = static_cast<char>(random());
        try {
            read_object(bytes, "a.o");
        } catch (const InputError&) {
            ++refused;
        }
    }
    CHECK(refused > 1000);
}

}
}
