// OpenCL C and LLVM's objects. Expected values follow from the kernels' source.
#include "driver/launch/dispatch.hpp"
#include "driver/tools/job_template.hpp"
#include "isa/elf.hpp"
#include "isa/text.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/driver/workspace.hpp"

#include <elf.h>

#include <filesystem>

namespace lanewise::test {
namespace {

constexpr std::array targets{"target: tahiti\n", "target: cypress\n"};

// Sets a variable of the environment for as long as it lives.
class Setting {
public:
    Setting(const char* name, const std::string& value) : name_(name) { setenv(name, value.c_str(), 1); }
    Setting(const Setting&) = delete;
    Setting& operator=(const Setting&) = delete;
    ~Setting() { unsetenv(name_); }

private:
    const char* name_;
};

class Kernels : public Workspace {
public:
    Kernels() {
        write("mix.cl", R"(typedef struct { char c; long l; } Pair;
constant int table[4] = {5, 6, 7, 8};
kernel void mix(global int* out, char c, float3 v, local int* l, Pair pair, short s) {
    local int own[2];
    own[get_local_id(0)] = table[get_local_id(0) + c];
    l[get_local_id(0)] = s;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_id(0)] = own[1 - get_local_id(0)] + l[0] + (int)v.z + pair.c + (int)(pair.l >> 32);
}
kernel void sizes(global int* out) {
    if (get_group_id(0) != 2 || get_group_id(1) != 1)
        return;
    out[0] = get_work_dim();
    out[1] = get_global_offset(1);
    out[2] = get_num_groups(0);
    out[3] = get_local_size(1);
    out[4] = get_global_size(1);
})");
    }

    void tool(const std::vector<std::string>& command) const {
        const ProgramResult result = run_program(command, {.folder = path(".")});
        REQUIRE_MESSAGE(result.status == 0, result.err);
    }

private:
    Setting cache_{"LANEWISE_CACHE", path("cache")};
};

const std::string mix_job = "entry: mix\ngroup_size: 2\nbuffers: {out: {type: i32, count: 2}}\n"
                            "args: [out, {i8: 1}, {f32: [0, 0, 100]}, {local: 8},"
                            " {struct: [{i8: 20}, {i64: 0x3e800000000}]}, {i16: -3}]\nexpect: {out: [1124, 1123]}\n";

}

TEST_CASE_FIXTURE(Kernels, "a kernel gets values, vectors, structures, local memory, constants and its range") {
    for (const std::string target : targets) {
        CHECK(problems(target + "shader: mix.cl\n" + mix_job) == "");
        CHECK(problems(target + "shader: mix.cl\nentry: sizes\ngroups: [3, 2]\ngroup_size: [1, 4]\n"
                                "global_offset: [0, 9]\nbuffers: {out: {type: i32, count: 5}}\nargs: [out]\n"
                                "expect: {out: [2, 9, 3, 4, 8]}") == "");
    }
}

TEST_CASE_FIXTURE(Kernels, "structure arguments keep their values when they are large, nested or over-aligned") {
    write("structures.cl", R"(typedef struct __attribute__((aligned(16))) { int a, b, c, d; } Aligned;
typedef struct { Aligned inner; int values[20]; } Large;
kernel void k(global int* out, char c, Aligned aligned, Large large) {
    out[0] = c, out[1] = aligned.a, out[2] = aligned.d, out[3] = large.inner.b, out[4] = large.values[19];
})");
    for (const std::string target : targets) {
        CHECK(problems(target + "shader: structures.cl\nbuffers: {out: {type: i32, count: 5}}\n"
                                "args: [out, 1, {struct: [{i32: [2, 3, 4, 5]}]}, {struct: [{i32: [6, 7, 8, 9]},"
                                " {i32: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 10]}]}]\n"
                                "expect: {out: [1, 2, 5, 7, 10]}") == "");
    }
}

TEST_CASE_FIXTURE(Kernels, "an object with no list of parameters takes them by their alignment") {
    for (const char* target : {"tahiti", "cypress"}) {
        tool({LANEWISE_PROGRAM, "compile", "mix.cl", "--target", target, "-o", "mix.o"});
        CHECK(problems("shader: mix.o\n" + mix_job) == "");
        CHECK(contains(error("shader: mix.o\nentry: sizes\nargs: [1]"), "does not say what type"));
    }
}

TEST_CASE_FIXTURE(Kernels, "code from libclc 22's library for mesa3d is rejected in every form") {
    for (const char* mode : {"-c", "-S"})
        tool({"clang-22", "-O2", "-nogpulib", "-target", "amdgcn-mesa-mesa3d", "-mcpu=tahiti", "-Xclang",
              "-mlink-builtin-bitcode", "-Xclang", "/usr/lib/clc/tahiti-amdgcn-mesa-mesa3d.bc", mode, "mix.cl"});
    write("listing.s", disassemble(read_object(read_bytes(path("mix.o")), "mix.o")));
    for (const std::string file : {"mix.o", "mix.s", "listing.s"})
        CHECK(contains(error("shader: " + file + "\n" + mix_job), "mesa3d ABI of clang 22 is not supported"));
}

TEST_CASE_FIXTURE(Kernels, "an ABI or a code object version that is not implemented is rejected by name") {
    const auto get_error = [&](size_t identification_byte, char value) {
        std::string object = read_bytes(source_path("tests/stored/0.1.0/objects/hsa-v5.o"));
        object[identification_byte] = value;
        write("patched.o", object);
        return error("shader: patched.o\nargs: [null, {i32: 0}]");
    };
    CHECK(contains(get_error(EI_ABIVERSION, 1), "code object version 3 is not supported"));
    CHECK(contains(get_error(EI_ABIVERSION, 5), "code object version 7 is not supported"));
    CHECK(contains(get_error(EI_OSABI, 65), "amdpal ABI is not supported"));
    CHECK(contains(get_error(EI_OSABI, 67), "OS ABI 67 is not supported"));
}

TEST_CASE_FIXTURE(Kernels, "a kernel that cannot be compiled does not block the others in its file") {
    write("three.cl", R"(int twice(int x) { return 2 * x; }
kernel void first(global int* x) { x[0] = twice(1); }
kernel void second(global int* x) { x[1] = twice(x[0]); }
kernel void unsupported(global int* x) { BODY; })");
    for (const char* settings :
         {"target: cypress\noptions: ['-DBODY=x[1] = atomic_inc(x)']", "options: ['-DBODY=printf(\"%d\", *x)']",
          "options: ['-DBODY=int absent(void); *x = absent()', -O0]"}) {
        CAPTURE(settings);
        const std::string job =
            std::format("shader: three.cl\n{}\nbuffers: {{x: {{type: i32, count: 2}}}}\nargs: [x]\n", settings);
        CHECK(problems(job + "steps: [{entry: first}, {entry: second}]\nexpect: {x: [2, 4]}") == "");
        CHECK(error(job + "entry: unsupported") != "");
    }
}

TEST_CASE_FIXTURE(Kernels, "a job sizes the dynamic shared memory of a HIP kernel") {
    write("dynamic.hip", R"(extern "C" __attribute__((global)) void reverse(int* out) {
    __attribute__((shared)) int offsets[4];
    extern __attribute__((shared)) int tile[];
    const int id = __builtin_amdgcn_workitem_id_x();
    offsets[id] = 100 * id;
    tile[100 + id] = id;
    __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup");
    __builtin_amdgcn_s_barrier();
    out[id] = tile[103 - id] + offsets[3 - id];
})");
    tool({"clang-22", "-O2", "--offload-arch=gfx600", "--offload-device-only", "--no-gpu-bundle-output", "-nogpuinc",
          "-nogpulib", "-c", "dynamic.hip", "-o", "dynamic.o"});
    const std::string job = "shader: dynamic.o\ngroup_size: 4\nbuffers: {out: {type: i32, count: 4}}\nargs: [out]\n"
                            "expect: {out: [303, 202, 101, 0]}\n";
    CHECK(problems(job + "resources: {lds: 432}") == "");
    CHECK(contains(problems(job), "out-of-range"));
    CHECK(contains(error(job + "resources: {lds: 8}"), "16"));
}

TEST_CASE_FIXTURE(Kernels, "a profile names scratch traffic when it is a large part of the bottleneck") {
    const auto get_report = [&](const char* storage) {
        write("table.cl", std::format("kernel void k(global int* x) {{ volatile {} int table[64];\n"
                                      "for (int i = 0; i < 64; ++i) table[i] = i;\n"
                                      "x[get_local_id(0)] = table[get_local_id(0)]; }}",
                                      storage));
        return run_program({LANEWISE_PROGRAM, "run", "--timing", "--check", "none", path("table.cl")}).out;
    };
    CHECK(contains(get_report("private"), "register spills or private arrays in scratch"));
    CHECK(contains(get_report("local"), "bottleneck"));
    CHECK_FALSE(contains(get_report("local"), "register spills"));
}

TEST_CASE_FIXTURE(Kernels, "amdhsa's kernels run as objects, linked and as assembly, with calls and a stack") {
    write("hsa.cl", R"(#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
constant int table[2] = {1, 1};
constant int* constant pointers[2] = {table, table + 1};
__attribute__((noinline)) int fibonacci(int n) { return n < 2 ? *pointers[n] : fibonacci(n - 1) + fibonacci(n - 2); }
kernel void k(global int* out, local int* l, int first) {
    int id = __builtin_amdgcn_workitem_id_x();
    volatile __auto_type function = &fibonacci;
    l[id] = id == 0 ? fibonacci(first) : function(first + id);
    __builtin_amdgcn_s_barrier();
    out[4 * __builtin_amdgcn_workgroup_id_x() + id] =
        l[3 - id] + 100 * __builtin_amdgcn_workgroup_size_x() + 1000 * __builtin_amdgcn_grid_size_x();
})");
    const std::string job = "\ngroups: 2\ngroup_size: 4\nbuffers: {out: {type: i32, count: 8}}\n"
                            "args: [out, {local: 16}, 5]\n"
                            "expect: {out: [8434, 8421, 8413, 8408, 8434, 8421, 8413, 8408]}\n";
    for (const std::string options : {"-O2", "-O0", "-g", "-mcode-object-version=4", "-ffunction-sections"}) {
        CAPTURE(options);
        for (const char* mode : {"-c", "-S"})
            tool({"clang-22", "-O1", options, "-nogpulib", "-target", "amdgcn-amd-amdhsa", "-mcpu=tahiti", mode,
                  "hsa.cl"});
        tool({"ld.lld-22", "-shared", "hsa.o", "-o", "linked.hsaco"});
        for (const std::string file : {"hsa.o", "hsa.s", "linked.hsaco"}) {
            CAPTURE(file);
            CHECK(problems("shader: " + file + job) == "");
        }
    }
    // The call through a pointer made the stack dynamic, and without that the recursion has too little.
    CHECK(contains(problems("shader: hsa.s" + job + "resources: {scratch: 128}"), "outside this wave's scratch"));
}

TEST_CASE_FIXTURE(Kernels, "hand-written kernels run, and their arguments must fit the header") {
    const auto job = [](const char* name, const char* arguments) {
        return std::format("shader: {}\nbuffers: {{out: {{type: u32, count: 2}}}}\nargs: {}\nexpect: {{out: [20, 7]}}",
                           source_path(std::format("tests/isa/{}_kernel.s", name)), arguments);
    };
    CHECK(problems(job("mesa", "[out, {u32: 7}]")) == "");
    CHECK(problems(job("hsa", "[out, 7]")) == "");
    CHECK(contains(error(job("mesa", "[out]")), "take 8 bytes, but the header of 'copy' says 12"));
    CHECK(contains(error(job("hsa", "[out]")), "copy(uint* out, uint extra) takes 2 arguments, but is given 1"));
}

TEST_CASE_FIXTURE(Kernels, "what does not fit a kernel is refused at its place") {
    write("scale.cl", "kernel void scale(global float* x, float by, local int* l) {\n  x[0] *= by;\n}");
    write("atomic.cl", "kernel void k(global int* x) { x[1] = atomic_inc(x); }");
    write("extern.cl", "int absent(void);\nkernel void k(global int* x) { *x = absent(); }");
    const std::string scale = "shader: scale.cl\nbuffers: {x: {type: f32, count: 1}, y: {type: f64, count: 1}}\n";
    const std::pair<std::string, std::string> cases[] = {
        {scale + "args: [x, {u32: 2}, {local: 4}]", "3:17: 'float by' takes f32, not u32"},
        {scale + "args: [x, [1, 2], {local: 4}]", "3:11: 'float by' takes 1 number"},
        {scale + "args: [x, x, {local: 4}]", "3:11: 'float by' takes a value"},
        {scale + "args: [1, 2, {local: 4}]", "3:8: 'float* x' takes a buffer's name"},
        {scale + "args: [x, 2, x]", "3:14: 'int* l' points to local memory"},
        {scale + "args: [y, 2, {local: 4}]", "3:8: 'y' holds f64 values"},
        {scale + "args: [z, 2, {local: 4}]", "3:8: unknown buffer 'z'"},
        {scale + "group_size: 512", "1:9: 'scale' is compiled for workgroups of at most 256"},
        {scale + "entry: scal", "1:9: unknown kernel 'scal'; did you mean 'scale'?"},
        {scale + "options: -fplugin=x.so", "3:10: the option '-fplugin=x.so' is not supported"},
        {scale + "options: -Wp,-MD,out", "3:10: the option '-Wp,-MD,out' is not supported"},
        {scale + "options: -Dby=", "2:13: expected expression"},
        {"shader: atomic.cl\ntarget: cypress", "0:0: clang cannot compile this for cypress: error in backend"},
        {"shader: mix.cl", "1:9: there are several kernels"},
        {"shader: extern.cl", "0:0: the code uses 'absent', which is not defined"},
    };
    for (const auto& [job, start] : cases)
        CHECK(error(job).substr(0, start.size()) == start);
    const Setting clang("LANEWISE_CLANG", path("no clang"));
    CHECK(contains(error(scale), "install Debian's clang-22 and libclc-22"));
}

TEST_CASE_FIXTURE(Kernels, "code has the lines of its source and of what that includes") {
    const std::string header = write("my \"dir\"/twice.h", "\nint twice(int x) { return x * x; }");
    const std::string source =
        write("my \"dir\"/a b.cl", "\xef\xbb\xbf#include \"twice.h\"\r\nkernel void k(global int* x) {\r\n"
                                   "  *x = twice(*x);\r\n}");
    for (const std::string target : targets) {
        const driver::PreparedJob job = prepare(target + "shader: my \"dir\"/a b.cl\nargs: [null]");
        const Program& program = *dispatch_of(job.steps[0])->program;
        std::string places;
        for (uint32_t address = program.header.entry; address < 4 * program.code.size(); address += 4)
            places += std::format("{}:{}\n", program.debug.location_of(address).file,
                                  program.debug.location_of(address).line);
        CHECK(contains(places, header + ":2\n"));
        CHECK(contains(places, source + ":3\n"));
    }
}

TEST_CASE_FIXTURE(Kernels, "the cache spares clang, until the source, a header, an option or clang changes") {
    const std::string wrapper = write("clang", "#!/bin/sh\necho \"$@\" >> runs\nexec clang-22 \"$@\"\n");
    std::filesystem::permissions(wrapper, std::filesystem::perms::owner_all);
    const Setting clang("LANEWISE_CLANG", wrapper);
    const auto compiles = [&](const char* options, int expected) {
        write("runs", "");
        CHECK(problems(std::format("shader: k.cl\noptions: {}\nbuffers: {{x: {{type: i32, count: 1}}}}\nargs: [x]\n"
                                   "expect: {{x: [{}]}}",
                                   options, expected)) == "");
        return contains(read_text(path("runs")), " -c ");
    };
    write("k.cl", "kernel void k(global int* x) { *x = A; }");
    CHECK(compiles("-DA=1", 1));
    CHECK(!compiles("-DA=1", 1));
    CHECK(compiles("-DA=2", 2));
    write("k.cl", "#include \"a.h\"\nkernel void k(global int* x) { *x = A; }");
    write("far/a.h", "#define A 3");
    CHECK(compiles("-Ifar", 3));
    CHECK(!compiles("-Ifar", 3));
    write("a.h", "#define A 4");
    CHECK(compiles("-Ifar", 4));
    write("clang", read_text(wrapper) + "\n");
    std::filesystem::permissions(wrapper, std::filesystem::perms::owner_all);
    CHECK(compiles("-Ifar", 4));
    for (const auto& entry : std::filesystem::directory_iterator(path("cache")))
        std::filesystem::resize_file(entry.path(), entry.file_size() - 1);
    CHECK(compiles("-Ifar", 4));
}

TEST_CASE_FIXTURE(Kernels, "a bare kernel runs on zeros, and so does the job that init prints for it") {
    const driver::PrepareOptions options{.frontend = {.entry = "sizes"}};
    CHECK(driver::run_file(path("mix.cl"), options).status == driver::Status::pass);
    write("all.cl",
          "typedef struct { int a; char b; } S;\n"
          "kernel void k(global float4* x, local int* l, S s, uchar3 c) { x[get_global_id(0)] = s.b + c.z; }");
    driver::Seconds seconds;
    const std::array shaders{driver::NamedProgram{
        "all.cl", load_shader({{}, path("all.cl"), driver::ShaderKind::opencl}, {}, seconds).program}};
    CHECK(problems(driver::job_template(shaders, {}, "")) == "");
}

TEST_CASE_FIXTURE(Kernels, "piglit's tests pass, fail and skip as they say") {
    const auto test = [&](const std::string& config, const std::string& output) {
        return write("t.cl", "/*!\n[config]\nkernel_name: k # why\n" + config +
                                 "\n[test]\nglobal_size: 2 0 0\narg_in: 1 buffer float3[2] 1 2 3 \\\n 4 5 0x1.8p2\n"
                                 "arg_in: 2 int 010\narg_out: 0 buffer " +
                                 output +
                                 "\n!*/\nkernel void k(global float3* out, global float3* in, int n) {"
                                 " out[get_global_id(0)] = in[get_global_id(0)] + n; }");
    };
    const auto passes = [](const std::string& file) { return driver::run_file(file).status == driver::Status::pass; };
    CHECK(passes(test("", "float3[2] 9 10 11 12 13 14")));
    CHECK(!passes(test("", "float3[2] 9 10 11 12 13 14.000002")));
    CHECK(passes(test("", "float3[2] 9 10 11 12 13 14.000002 tolerance 2 ulp")));
    CHECK(!passes(test("", "float3[2] 9 10 11 12 13 14.000003 tolerance 2 ulp")));
    CHECK(passes(test("", "float3[2] repeat 10.5 11.5 12.5 tolerance 1.5")));
    CHECK(passes(test("expect_test_fail: true", "float3[2] repeat 0")));
    CHECK(!passes(test("expect_test_fail: true", "float3[2] 9 10 11 12 13 14")));
    CHECK_THROWS_AS(passes(test("require_device_extensions: cl_khr_fp16", "int[8] repeat 0")), driver::Skipped);
    CHECK(input_error_of([&] { passes(test("", "float3[2] 9")); }).where().line == 10);

    const std::string build = "[config]\nexpect_build_fail: true\n[program source]\nkernel void k() { ";
    CHECK(passes(write("t.program_test", build + "nonsense }")));
    CHECK(!passes(write("t.program_test", build + "}")));
    CHECK(driver::run_file(write("t.program_test", "[config]\n[program source]\n\noops")).failures.at(0).where.line ==
          4);
}

}
