// Holds our assembler against clang's own, on all that clang makes of the tahiti list.
#include "driver/job/job.hpp"
#include "driver/job/load.hpp"
#include "driver/opencl/clang.hpp"
#include "driver/paths.hpp"
#include "isa/elf.hpp"
#include "isa/object/code_object.hpp"
#include "isa/text.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/harness/harness.hpp"
#include "tests/isa/same_object.hpp"

namespace lanewise::test {

TEST_CASE("clang -S assembles to the bytes of clang -c, and so does our listing of those") {
    const std::string list = read_text(source_path("tests/conformance/opencl-tahiti.txt"));
    size_t files = 0;
    for (const std::string_view name : split_lines(trim(list))) {
        if (name.contains("/program/build/"))
            continue; // these launch no kernel
        INFO(name);
        const driver::Job job = driver::load_job(driver::path_in(LANEWISE_PIGLIT, std::string(name)));
        const driver::ShaderSpec& shader = job.steps.at(0).shaders.at(0);
        const Program theirs = read_object(clang_output(shader, {}, driver::ClangOutput::object), "clang.o");
        check_same_object(assemble(clang_output(shader, {}, driver::ClangOutput::assembly), "clang.s"), theirs);
        check_same_object(assemble(disassemble(theirs), "listing.s"), theirs);
        ++files;
    }
    CHECK(files == 616);
}

}
