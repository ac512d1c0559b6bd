// Arrays and data files against the types and layouts that shaders declare.
#include "driver/data/npy.hpp"
#include "support/files.hpp"
#include "tests/driver/workspace.hpp"

namespace lanewise::test {
namespace {

class ArrayWorkspace : public Workspace {
public:
    // `descriptor` and `shape` are as in a .npy header, such as "<f4" and "(16, 3)".
    void write_array(std::string_view name, std::string_view descriptor, std::string_view shape,
                     std::string_view data) const {
        const std::string header =
            std::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}\n", descriptor, shape);
        write(name, std::format("\x93NUMPY\x01{0}{1}{0}{2}{3}", '\0', static_cast<char>(header.size()), header, data));
    }

    // Holds 1, 2, 3 and so on.
    void write_ramp(std::string_view shape, size_t count) const {
        std::string data;
        for (size_t index = 1; index <= count; ++index)
            data += bytes_of<float>({static_cast<float>(index)});
        write_array("a.npy", "<f4", shape, data);
    }

    // A job whose shader has the block `A` with these members, and does nothing.
    std::string create_job(std::string_view members, std::string_view contents = "{file: a.npy}",
                           std::string_view packing = "std430") const {
        write("a.comp",
              std::format("#version 450\nlayout(local_size_x = 1) in;\nstruct Pair {{ vec3 position; uint id; }};\n"
                          "layout({}, binding = 0) buffer A {{ {}; }};\nvoid main() {{}}\n",
                          packing, members));
        return std::format("shader: a.comp\nbuffers: {{A: {}}}\n", contents);
    }

    std::string load_buffer(const std::string& job) const {
        const driver::PreparedJob prepared = prepare(job);
        return std::string(prepared.memory.view(prepared.buffer("A").address));
    }

    driver::NpyArray save_buffer(const std::string& job) const {
        run(job + "save: {A: out.npy}");
        return driver::parse_npy(read_bytes(path("out.npy")), "out.npy");
    }
};

TEST_CASE("an array of another element type is rejected, unless the job gives its type") {
    const ArrayWorkspace workspace;
    const std::string data = bytes_of<int32_t>({1, -2});
    for (const auto& [descriptor, shape, type] :
         {std::tuple{"<f2", "(4,)", "f16"}, {"<i4", "(2,)", "i32"}, {"|u1", "(8,)", "u8"}}) {
        workspace.write_array("a.npy", descriptor, shape, data);
        CHECK(contains(workspace.error(workspace.create_job("float a[]")),
                       std::format("holds {} values, but the shader reads f32", type)));
        CHECK(workspace.load_buffer(
                  workspace.create_job("float a[]", std::format("{{file: a.npy, type: {}}}", type))) == data);
    }
    workspace.write_array("a.npy", "<i8", "(1, 2)", bytes_of<int64_t>({1, 2}));
    CHECK(contains(workspace.error(workspace.create_job("ivec2 a[]")), "holds i64 values, but the shader reads i32"));
    workspace.write_ramp("(1, 4)", 4);
    CHECK(contains(workspace.error(workspace.create_job("Pair a[]")), "holds f32 values, but the shader reads u32"));
}

TEST_CASE("integers of the other signedness are accepted only if their values are preserved") {
    const ArrayWorkspace workspace;
    workspace.write_array("a.npy", "<i4", "(2,)", bytes_of<int32_t>({1, INT32_MAX}));
    CHECK(workspace.load_buffer(workspace.create_job("uint a[]")) == bytes_of<uint32_t>({1, INT32_MAX}));
    workspace.write_array("a.npy", "<i4", "(2,)", bytes_of<int32_t>({1, -1}));
    CHECK(contains(workspace.error(workspace.create_job("uint a[]")), "cannot represent all of them"));
}

TEST_CASE("an array gets the padding of the shader's layout") {
    const ArrayWorkspace workspace;
    const std::string two_vectors = bytes_of<float>({1, 2, 3, 0, 4, 5, 6, 0});
    for (const char* shape : {"(2, 3)", "(1, 2, 3)", "(6,)"}) {
        workspace.write_ramp(shape, 6);
        CHECK(workspace.load_buffer(workspace.create_job("vec3 a[]")) == two_vectors);
        CHECK(workspace.load_buffer(workspace.create_job("vec3 a[2]")) == two_vectors);
    }
    workspace.write_ramp("(2, 3)", 6);
    for (const char* contents :
         {"{file: a.npy, type: f32}", "{file: a.npy, count: 2}", "{type: f32, values: [[1, 2, 3], [4, 5, 6]]}"})
        CHECK(workspace.load_buffer(workspace.create_job("vec3 a[]", contents)) == two_vectors);
    CHECK(workspace.load_buffer(workspace.create_job("mat2x3 a")) == two_vectors.substr(0, 28));
    CHECK(workspace.load_buffer(workspace.create_job("mat2x3 a[]")) == two_vectors);
    workspace.write_ramp("(2,)", 2);
    CHECK(workspace.load_buffer(workspace.create_job("float a[]", "{file: a.npy}", "std140")) ==
          bytes_of<float>({1, 0, 0, 0, 2, 0, 0, 0}));
}

TEST_CASE("an array that includes the padding is taken as it is") {
    const ArrayWorkspace workspace;
    const std::string padded = bytes_of<float>({1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0});
    for (const char* shape : {"(3, 4)", "(12,)"}) {
        workspace.write_array("a.npy", "<f4", shape, padded);
        CHECK(workspace.load_buffer(workspace.create_job("vec3 a[]")) == padded);
    }
}

TEST_CASE("a shape that does not match the elements is rejected") {
    const ArrayWorkspace workspace;
    for (const auto& [members, shape] : {std::pair{"vec3 a[]", "(48,)"},
                                         {"vec3 a[]", "(3, 16)"},
                                         {"vec3 a[]", "(24, 2)"},
                                         {"vec4 a[]", "(16, 3)"},
                                         {"vec4 a[]", "(24, 2)"},
                                         {"vec4 a[]", "(4, 12)"},
                                         {"mat4 a[]", "(12, 4)"},
                                         {"float scale; vec4 a[]", "(12, 4)"}}) {
        workspace.write_ramp(shape, 48);
        CHECK(contains(workspace.error(workspace.create_job(members)), std::format("has the shape {}", shape)));
    }
    workspace.write_ramp("(6, 8)", 48);
    CHECK(workspace.load_buffer(workspace.create_job("vec4 a[]")).size() == 192);
}

TEST_CASE("an expected array follows the same rules") {
    const ArrayWorkspace workspace;
    const auto expect_file = [&](std::string_view members, std::string_view contents) {
        return workspace.create_job(members, contents) + "expect: {A: {file: a.npy, tolerance: 1e-6}}";
    };
    workspace.write_ramp("(2, 3)", 6);
    CHECK(workspace.problems(expect_file("vec3 a[]", "{type: f32, values: [1, 2, 3, 9, 4, 5, 6, 9]}")) == "");
    CHECK(contains(workspace.problems(expect_file("vec3 a[]", "[[1, 2, 3], [4, 5, 7]]")), "A[1].z  expected 6  got 7"));
    // As floats, these integers would be within the tolerance of zero.
    workspace.write_array("a.npy", "<f4", "(2,)", bytes_of<float>({0, 0}));
    CHECK(contains(workspace.error(expect_file("int a[]", "[5, 6]")), "holds f32 values"));
}

TEST_CASE("save keeps an array's shape, or takes the layout's") {
    const ArrayWorkspace workspace;
    workspace.write_ramp("(2, 1, 3)", 6);
    for (const char* members : {"float a[]", "vec3 a[]"}) {
        const driver::NpyArray saved = workspace.save_buffer(workspace.create_job(members));
        CHECK(saved.shape == driver::Shape{2, 1, 3});
        CHECK(saved.bytes == bytes_of<float>({1, 2, 3, 4, 5, 6}));
    }
    for (const auto& [members, shape] : {std::pair{"float a[]", driver::Shape{2}},
                                         {"vec3 a[]", {2, 3}},
                                         {"mat2x3 a[]", {2, 2, 3}},
                                         {"Pair a[]", {8}}}) {
        const std::string job = workspace.create_job(members, "{count: 2, ramp: [1, 1]}");
        CHECK(workspace.save_buffer(job).shape == shape);
        CHECK(workspace.problems(job + "expect: {A: {file: out.npy}}") == "");
    }
}

TEST_CASE("a file whose extension names another format is neither read nor written as raw bytes") {
    const ArrayWorkspace workspace;
    for (const std::string name :
         {"a.obj", "a.CSV", "a.txt", "a.wav", "a.tiff", "a.ply", "a.npy.gz", "a.safetensors"}) {
        workspace.write(name, "1 2 3 4\n");
        for (const std::string& job : {workspace.create_job("float a[]", "{file: " + name + "}"),
                                       workspace.create_job("float a[]", "{type: f32, file: " + name + "}"),
                                       workspace.create_job("float a[]", "[1]") + "save: {A: out" + name + "}",
                                       "shader: idle.s\nimages: {a: {size: [2, 1], format: rgba8, file: " + name + "}}",
                                       "shader: idle.s\nimages: {a: {size: [2, 1]}}\nsave: {a: out" + name + "}"})
            CHECK(contains(workspace.error(job), "files are not supported"));
    }
    for (const std::string name : {"a.raw", "a.bin", "a.dat", "a.f32", "a"}) {
        workspace.write(name, "abcd");
        CHECK(workspace.load_buffer(workspace.create_job("float a[]", "{file: " + name + "}")) == "abcd");
    }
}

TEST_CASE("a tolerance on integers counts units, for buffers as for images") {
    const Workspace workspace;
    for (const char* resource :
         {"buffers: {a: {type: u32, values: [1002]}}", "images: {a: {size: 1, format: r32ui, values: [1002]}}"}) {
        const auto create_job = [&](int tolerance) {
            return std::format("shader: idle.s\n{}\nexpect: {{a: {{values: [1000], tolerance: {}}}}}", resource,
                               tolerance);
        };
        CHECK(workspace.problems(create_job(1)) != "");
        CHECK(workspace.problems(create_job(2)) == "");
    }
}

TEST_CASE("a decimal is rounded once to the buffer's type") {
    const ArrayWorkspace workspace;
    // Each is just above a midpoint, by less than the next wider type can hold.
    CHECK(workspace.load_buffer(workspace.create_job("uint a[]", "{type: f16, values: [1.00048828126, 0]}")) ==
          bytes_of<uint16_t>({0x3c01, 0}));
    CHECK(workspace.load_buffer(workspace.create_job("float a[]", "[-1.00000005960464477539063]")) ==
          bytes_of<uint32_t>({0xbf80'0001}));
}

TEST_CASE("an image's array must have its axes in order and its integers in range") {
    const ArrayWorkspace workspace;
    const auto create_job = [](std::string_view keys) {
        return std::format("shader: idle.s\nimages: {{A: {{file: a.npy, {}}}}}", keys);
    };
    workspace.write_ramp("(2, 3)", 6);
    CHECK(workspace.load_buffer(create_job("size: [3, 2]")) == bytes_of<float>({1, 2, 3, 4, 5, 6}));
    CHECK(contains(workspace.error(create_job("size: [2, 3]")), "has the shape (2, 3)"));
    workspace.write_array("a.npy", "<i8", "(1, 2)", bytes_of<int64_t>({0, 200}));
    CHECK(workspace.load_buffer(create_job("format: r8ui")) == bytes_of<uint8_t>({0, 200}));
    CHECK(contains(workspace.error(create_job("format: r8")), "holds 200, but a component of r8 ranges from 0 to 1"));
    CHECK(contains(workspace.error(create_job("format: r8i")), "ranges from -128 to 127"));
}

TEST_CASE("a vertex buffer's rows must be whole vertices") {
    const ArrayWorkspace workspace;
    workspace.write("a.vert",
                    "#version 450\nlayout(location = 0) in vec4 position;\nvoid main() { gl_Position = position; }\n");
    workspace.write_ramp("(4, 3)", 12);
    const std::string job = "shader: a.vert\nbuffers: {position: {file: a.npy}, out: {type: f32, count: 16}}\n"
                            "draw: {topology: points, exports: {gl_Position: out}";
    CHECK(contains(workspace.error(job + "}"), "takes 16 bytes for each vertex"));
    CHECK(workspace.problems(job +
                             ", inputs: {position: {format: rgb32f}}}\nexpect: {out: [1, 2, 3, 1, 4, 5, 6, 1]}") == "");
}

TEST_CASE("an array must match the type that a kernel's parameter points to") {
    const ArrayWorkspace workspace;
    workspace.write("k.cl", "kernel void integers(global int* a) {}\nkernel void triples(global float3* a) {}\n");
    const auto create_job = [](std::string_view entry, std::string_view type = "") {
        return std::format("shader: k.cl\nentry: {}\nargs: [a]\nbuffers: {{a: {{file: a.npy{}}}}}", entry, type);
    };
    workspace.write_ramp("(8, 3)", 24);
    CHECK(contains(workspace.error(create_job("integers")), "holds f32 values, but 'int* a' reads i32"));
    CHECK(workspace.problems(create_job("integers", ", type: f32")) == "");
    CHECK(contains(workspace.error(create_job("triples")), "has the shape (8, 3)"));
    workspace.write_ramp("(6, 4)", 24);
    CHECK(workspace.problems(create_job("triples")) == "");
}

}
}
