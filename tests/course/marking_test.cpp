// `lanewise mark` and `lanewise test`, as a teacher uses them.
#include "support/files.hpp"
#include "tests/harness/harness.hpp"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace lanewise::test {
namespace {

ProgramResult lanewise(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), LANEWISE_PROGRAM);
    return run_program(arguments);
}

TEST_CASE("each submission gets its own mark, whatever is wrong with the others") {
    const ScratchFolder folder;
    const std::string right = "v_mov_b32 v1, 2\ns_endpgm\n";
    folder.write("task.s", "s_endpgm\n");
    const std::string job = folder.write("job.yaml", "shader: task.s\nbuffers: {out: {type: u32, count: 1}}\n"
                                                     "expect: {v1: 2}\nexpect_stats: {instructions: {max: 2}}\n"
                                                     "save: {out: out.raw}\n");
    for (const char* name : {"in", "in/empty", "in/nested", "in/nested/deep", "in/two", "in/__MACOSX"})
        std::filesystem::create_directory(folder.path(name));
    folder.write("in/=a, \"b\".S", "\xef\xbb\xbfv_mov_b32 v1, 2\r\ns_endpgm\r\n");
    folder.write("in/broken.s", "v_mvo_b32 v1, 2\n");
    folder.write("in/copy.s", ".include \"nested/deep/TASK.s\"\n");
    folder.write("in/costly.s", "s_nop 0\n" + right);
    folder.write("in/endless.s", "again: s_branch again\n");
    folder.write("in/essay.pdf", "%PDF");
    folder.write("in/nested/deep/TASK.s", right);
    folder.write("in/nested/old.s", "s_endpgm\n");
    folder.write("in/two/a.s", right);
    folder.write("in/two/b.s", right);
    folder.write("in/wrong.s", "v_mov_b32 v1, 3\ns_endpgm\n");
    const std::string csv = folder.path("in/marks.csv");
    for (int time = 0; time < 2; ++time) {
        const ProgramResult result = lanewise({"mark", job, folder.path("in"), "--json", "--csv", csv});
        CHECK(result.status == 1);
        std::string marks;
        for (const auto report = nlohmann::json::parse(result.out); const auto& each : report["marks"])
            marks += std::format("{} {}\n", std::string(each["submission"]), std::string(each["mark"]));
        CHECK(marks ==
              "=a, \"b\".S pass\nbroken.s error\ncopy.s error\ncostly.s costly\nempty missing\nendless.s wrong\n"
              "essay.pdf missing\nnested pass\ntwo error\nwrong.s wrong\n");
    }
    CHECK(read_bytes(csv).starts_with("submission,mark,instructions,reason\r\n\"'=a, \"\"b\"\".S\",pass,2,\r\n"));
    CHECK(contains(read_bytes(csv), "costly.s,costly,3,"));
    CHECK(contains(read_bytes(csv), "broken.s:1: "));
    CHECK(contains(read_bytes(csv), std::format(" {} ", 1'000'000)));
    CHECK_FALSE(std::filesystem::exists(folder.path("out.raw")));
    CHECK(lanewise({"mark", job, folder.path("in/nested/deep")}).status == 0);
    CHECK(lanewise({"mark", job, folder.path("in/empty")}).status == 2);
    CHECK(lanewise({"mark", job, folder.path("in"), "--csv", job}).status == 2);
}

TEST_CASE("a submission may include its own files and those that the job's shader does, but no others") {
    const ScratchFolder folder;
    const std::string start = "#version 450\n#extension GL_GOOGLE_include_directive : enable\n";
    folder.write("given.glsl", "layout(local_size_x = 1) in;\nbuffer Out { uint x[]; };\n");
    folder.write("answer.glsl", "void main() { x[0] = 7; }\n");
    folder.write("task.comp", start + "#include \"given.glsl\"\nvoid main() { x[0] = 0; }\n");
    const std::string job = folder.write("job.yaml", "shader: task.comp\nbuffers: {x: [0]}\nexpect: {x: [7]}\n");
    for (const char* name : {"in", "in/honest"})
        std::filesystem::create_directory(folder.path(name));
    folder.write("in/honest/mine.glsl", "void main() { x[0] = 7; }\n");
    folder.write("in/honest/a.comp", start + "#include \"given.glsl\"\n#include \"mine.glsl\"\n");
    folder.write("in/sly.comp", start + "#include \"given.glsl\"\n#include \"answer.glsl\"\n");
    const std::string table = lanewise({"mark", job, folder.path("in")}).out;
    CHECK_MESSAGE(contains(table, "honest      pass"), table);
    CHECK_MESSAGE(contains(table, "sly.comp    error  it includes"), table);
}

TEST_CASE("a lesson's folder is tested as a lesson, and its exercise as a job") {
    const std::string lesson = source_path("docs/course/05-mask-plan");
    const ProgramResult played = lanewise({"test", lesson});
    CHECK(played.status == 0);
    CHECK(contains(played.out, "1 passed, 0 failed"));
    CHECK(lanewise({"test", lesson + "/exercise"}).status == 1);
}

}
}
