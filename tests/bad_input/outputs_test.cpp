// What a job from someone else can and cannot do to its reader's files.
#include "support/files.hpp"
#include "tests/bad_input/command.hpp"

#include <filesystem>

namespace lanewise::test {
namespace {

namespace fs = std::filesystem;

class Visitor : public ScratchFolder {
public:
    Visitor() {
        write("theirs/idle.s", "s_endpgm\n");
        write("theirs/input.raw", "new");
        write("mine/notes.txt", "old");
    }

    void write_job(const std::string& saved, const std::string& name = "job") const {
        write("theirs/" + name + ".yaml",
              "shader: idle.s\nbuffers: {a: {file: input.raw, type: u8}}\nsave: {a: '" + saved + "'}");
    }

    ProgramResult save(const std::string& saved, std::vector<std::string> options = {}) const {
        write_job(saved);
        options.insert(options.begin(), {"run", "theirs/job.yaml"});
        return capped_lanewise(*this, options);
    }
};

TEST_CASE("a job saves only inside its own folder") {
    const Visitor folder;
    fs::create_directory_symlink("../mine", folder.path("theirs/door"));
    fs::create_symlink("../mine/notes.txt", folder.path("theirs/link.raw"));
    fs::create_symlink("../mine/absent.txt", folder.path("theirs/dangling.raw"));
    for (const std::string& name : {std::string("../mine/notes.txt"), folder.path("mine/notes.txt"),
                                    std::string("door/notes.txt"), std::string("link.raw")}) {
        check_refusal(folder.save(name), "leads outside");
        check_refusal(folder.save(name, {"--output-dir", "theirs"}), "leads outside");
    }
    folder.save("dangling.raw");
    CHECK(!fs::exists(folder.path("mine/absent.txt")));
    CHECK(read_bytes(folder.path("mine/notes.txt")) == "old");
    check_refusal(folder.save(".git/config"), "hidden");
    check_refusal(folder.save("other.comp"), "named like a job or a shader");
    check_refusal(folder.save("./input.raw"), "would overwrite the input");
    CHECK(folder.save("out.raw").status == 0);
    CHECK(read_bytes(folder.path("theirs/out.raw")) == "new");
}

TEST_CASE("--output-dir takes what jobs save") {
    const Visitor folder;
    CHECK(folder.save("deep/out.raw", {"--output-dir", "results"}).status == 0);
    CHECK(read_bytes(folder.path("results/deep/out.raw")) == "new");
    folder.write_job("deep/out.raw", "second");
    CHECK(capped_lanewise(folder, {"test", "theirs", "--output-dir", "all"}).status == 0);
    CHECK(read_bytes(folder.path("all/theirs/job/deep/out.raw")) == "new");
    CHECK(read_bytes(folder.path("all/theirs/second/deep/out.raw")) == "new");
    CHECK(!fs::exists(folder.path("theirs/deep")));
}

TEST_CASE("an included file is an input, even if no code comes from it") {
    const ScratchFolder folder;
    folder.write("size.h", "#define SIZE 1\n");
    folder.write("a.comp", "#version 450\n#include \"size.h\"\nvoid main() {}");
    folder.write("a.hlsl", "#include \"size.h\"\n[numthreads(SIZE, 1, 1)] void main() {}");
    folder.write("a.cl", "#include \"size.h\"\nkernel void k() {}");
    for (const char* shader : {"a.comp", "a.hlsl", "a.cl"})
        check_refusal(run_program({LANEWISE_PROGRAM, "compile", folder.path(shader), "-o", folder.path("size.h")}),
                      "would overwrite the input");
    CHECK(read_bytes(folder.path("size.h")) == "#define SIZE 1\n");
}

TEST_CASE("options cannot make clang load, run or write anything") {
    const ScratchFolder folder;
    folder.write("k.cl", "kernel void k() {}");
    folder.write("more", "X");
    for (const char* options : {"-fplugin=x.so", "-Xclang -load", "-Wp,-MD,out", "-o out", "-B.", "@more", "-D@more",
                                "-U @more", "-cl-std=@more", "-fno-integrated-as"}) {
        folder.write("job.yaml", std::format("shader: k.cl\noptions: '{}'", options));
        const ProgramResult result = capped_lanewise(folder, {"run", "job.yaml"});
        check_refusal(result, contains(result.err, "macro") ? "cannot be the name of a macro" : "is not supported");
    }
}

TEST_CASE("a write that fails leaves the old file, and no other") {
    const ScratchFolder folder;
    folder.write("long.s", ".fill 100000, 4, 0xbf800000\n");
    folder.write("out.bin", "old");
    check_refusal(
        run_program({"sh", "-c", "trap '' XFSZ; ulimit -f 64; exec \"$0\" asm long.s -o out.bin", LANEWISE_PROGRAM},
                    {.folder = folder.path("")}),
        "cannot write");
    CHECK(read_bytes(folder.path("out.bin")) == "old");
    CHECK(std::distance(fs::directory_iterator(folder.path("")), {}) == 2);
}

}
}
