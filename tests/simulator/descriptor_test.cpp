// The fields of SI's buffer, image and sampler descriptors. Bit positions are those of Mesa's gfx6.json.

#include "tests/simulator/rig.hpp"

namespace lanewise::test {
namespace {

constexpr uint32_t xyzw = 0xfac;
constexpr uint32_t float32_buffer = 7 << 12 | 4 << 15;
constexpr uint32_t data_format_32 = 4 << 20, data_format_32_32 = 11 << 20, float_image = 7 << 26, uint_image = 4 << 26;
constexpr uint32_t type_2d = 9U << 28, type_3d = 10U << 28;
constexpr uint32_t clamp_to_edge = 2 | 2 << 3 | 2 << 6, trunc_coord = 1 << 27, point_mip_filter = 1 << 26;

// The descriptor is in s[0:3], and word 3 is `last_word`.
Rig make_buffer_rig(std::string_view assembly, uint32_t last_word, uint64_t& address) {
    Rig rig(std::format("{}\n s_waitcnt 0", assembly));
    address = rig.bind(0, {f(1), f(2), f(3), f(4)});
    rig.set_scalars(3, {last_word});
    rig.set_vector(2, {0});
    rig.set_vector(3, {0});
    rig.set_vector(4, {7});
    return rig;
}

Words get_first_lanes(const Rig& rig, unsigned first_vgpr, unsigned count) {
    return tabulate(count, [&](uint32_t index) { return rig.vector(first_vgpr + index)[0]; });
}

// A 2x2 image with one more mip level in s[0:7], and a point sampler in s[8:11].
struct ImageRig : Rig {
    explicit ImageRig(std::string_view assembly, const Words& texels = {f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8)})
        : Rig(std::format("{}\n s_waitcnt 0", assembly)), address(bind(20, texels)) {
        launch.group_size = {1, 1, 1};
        words[0] = uint32_t(address >> 8);
        words[1] |= uint32_t(address >> 40);
    }

    // The address VGPRs start at v0, and the result is at v8.
    Words execute(const Words& address_vgprs, unsigned result_count = 1) {
        set_scalars(0, words);
        for (unsigned index = 0; index < address_vgprs.size(); ++index)
            set_vector(index, {address_vgprs[index]});
        run_clean();
        return get_first_lanes(*this, 8, result_count);
    }

    uint64_t address;
    Words words{0,
                data_format_32 | float_image,
                1 | 1 << 14,
                xyzw | 1 << 16 | 8 << 20 | type_2d,
                1 << 13,
                0,
                0,
                0,
                clamp_to_edge | trunc_coord,
                0xfff << 12,
                point_mip_filter,
                0};
};

constexpr std::string_view sample = "image_sample_l v8, v[0:3], s[0:7], s[8:11] dmask:1";

TEST_CASE("a buffer descriptor with DATA_FORMAT 0 is unbound for every vector instruction") {
    for (const std::string_view access :
         {"buffer_load_dword v4, off, s[0:3], 0", "buffer_load_ubyte v4, off, s[0:3], 0 offset:3",
          "buffer_load_dword v4, v[2:3], s[0:3], 0 addr64", "buffer_atomic_add v4, off, s[0:3], 0 glc",
          "buffer_store_dword v4, off, s[0:3], 0",
          "tbuffer_load_format_x v4, off, s[0:3], 0 format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]"}) {
        INFO(access);
        uint64_t address = 0;
        Rig rig = make_buffer_rig(access, xyzw, address);
        rig.run();
        CHECK(rig.vector(4)[0] == (contains(access, "store") ? 7 : 0));
        CHECK(rig.buffer(address) == Words{f(1), f(2), f(3), f(4)});
        CHECK(contains(rig.finding().message, "DATA_FORMAT 0"));
    }
}

TEST_CASE("a buffer descriptor's cache fields change nothing, and HEAP and TYPE are rejected") {
    uint64_t address = 0;
    constexpr std::string_view load = "buffer_load_dword v4, off, s[0:3], 0 offset:4";
    Rig rig = make_buffer_rig(load, float32_buffer | 1 << 24 | 1 << 25 | 7 << 27, address);
    rig.run_clean();
    CHECK(rig.vector(4)[0] == f(2));
    for (const auto& [bit, name] : {std::pair{26, "HEAP"}, {30, "TYPE"}, {31, "TYPE"}}) {
        Rig rejected = make_buffer_rig(load, float32_buffer | 1U << bit, address);
        CHECK(contains(input_error_of([&] { rejected.run(); }).what(), name));
    }
}

TEST_CASE("DST_SEL wraps around the format's components, and MTBUF loads 0 for absent ones") {
    const auto load = [](std::string_view assembly, uint32_t last_word) {
        uint64_t address = 0;
        Rig rig = make_buffer_rig(assembly, last_word, address);
        rig.run_clean();
        return get_first_lanes(rig, 4, 4);
    };
    constexpr std::string_view formatted = "buffer_load_format_xyzw v[4:7], off, s[0:3], 0";
    CHECK(load(formatted, float32_buffer | xyzw) == Words(4, f(1)));
    CHECK(load(formatted, 7 << 12 | 11 << 15 | xyzw) == Words{f(1), f(2), f(1), f(2)});
    CHECK(load(formatted, float32_buffer | 4 | 1 << 9) == Words{f(1), 0, 0, f(1)});
    CHECK(load("tbuffer_load_format_xyzw v[4:7], off, s[0:3], 0 format:[BUF_DATA_FORMAT_32_32,BUF_NUM_FORMAT_FLOAT]",
               float32_buffer | xyzw) == Words{f(1), f(2), 0, 0});
    CHECK(contains(input_error_of([&] { load(formatted, float32_buffer | 2); }).what(), "DST_SEL"));
    CHECK(contains(input_error_of([&] { load("buffer_store_format_x v4, off, s[0:3], 0", float32_buffer | 1); }).what(),
                   "DST_SEL"));
}

TEST_CASE("an access that is out of range only through its SGPR offset names the erratum") {
    uint64_t address = 0;
    Rig rig = make_buffer_rig("buffer_load_dword v4, off, s[0:3], 16", float32_buffer, address);
    rig.run();
    CHECK(rig.vector(4)[0] == 0);
    CHECK(contains(rig.finding().message, "SGPR offset"));
}

TEST_CASE("each image and sampler field that is not simulated is rejected by name") {
    struct FieldValue {
        unsigned word; // the sampler starts at 8
        uint32_t bits;
        const char* name;
    };
    constexpr FieldValue fields[] = {{1, 8 << 26, "NUM_FORMAT"},
                                     {1, 32 << 20, "DATA_FORMAT"},
                                     {2, 1U << 31, "INTERLACED"},
                                     {3, 6 << 20, "TILING_INDEX"},
                                     {6, 1, "MIN_LOD_WARN"},
                                     {6, 1 << 12, "COUNTER_BANK_ID"},
                                     {6, 1 << 20, "LOD_HDW_CNT_EN"},
                                     {8, 1 << 9, "MAX_ANISO_RATIO"},
                                     {8, 1 << 19, "MC_COORD_TRUNC"},
                                     {8, 1 << 20, "FORCE_DEGAMMA"},
                                     {8, 1 << 29, "FILTER_MODE"},
                                     {9, 1 << 24, "PERF_MIP"},
                                     {9, 1 << 28, "PERF_Z"},
                                     {10, 1 << 14, "LOD_BIAS_SEC"},
                                     {10, 3 << 24, "Z_FILTER"},
                                     {10, 3 << 26, "MIP_FILTER"},
                                     {10, 1 << 28, "MIP_POINT_PRECLAMP"},
                                     {11, 3U << 30, "BORDER_COLOR_TYPE"}};
    for (const FieldValue& field : fields) {
        INFO(std::string(field.name));
        ImageRig rig(sample);
        rig.words[field.word] |= field.bits;
        CHECK(contains(input_error_of([&] { rig.execute({0, 0, 0}); }).what(), field.name));
    }
    ImageRig padded(sample);
    padded.words[3] |= 1 << 25;
    padded.words[4] = 2 << 13;
    CHECK(contains(input_error_of([&] { padded.execute({0, 0, 0}); }).what(), "POW2_PAD"));
}

TEST_CASE("the fields that Mesa sets in every image and sampler are accepted") {
    ImageRig rig(sample);
    rig.words[2] |= 4 << 28;            // PERF_MOD
    rig.words[3] |= 1 << 25;            // POW2_PAD
    rig.words[7] = UINT32_MAX;          // a mask for the shader
    rig.words[10] |= 1 << 29 | 1 << 30; // DISABLE_LSB_CEIL and FILTER_PREC_FIX
    CHECK(rig.execute({f(0.75), f(0.75), 0}) == Words{f(4)});
}

TEST_CASE("an image's MIN_LOD counts from level 0, and may lie between levels") {
    const auto sample_with = [](uint32_t min_lod, uint32_t base_level, uint32_t mip_filter) {
        ImageRig rig(sample);
        rig.words[1] |= min_lod << 8;
        rig.words[3] |= base_level << 12;
        rig.words[10] = mip_filter << 26;
        return rig.execute({0, 0, 0})[0];
    };
    CHECK(sample_with(0x100, 0, 1) == f(5));
    CHECK(sample_with(0x100, 0, 0) == f(5));
    CHECK(sample_with(0x100, 1, 2) == f(5));
    CHECK(sample_with(0x040, 0, 2) == f(2));
    CHECK(sample_with(0xfff, 0, 2) == f(5));
}

TEST_CASE("without TRUNC_COORD, a point sample rounds its position to a 256th of a texel") {
    for (const bool truncates : {false, true}) {
        ImageRig rig(sample);
        rig.words[8] = clamp_to_edge | (truncates ? trunc_coord : 0);
        CHECK(rig.execute({f(0.4999), 0, 0}) == Words{truncates ? f(1) : f(2)});
    }
}

TEST_CASE("Z_FILTER overrides the XY filter between the slices of a 3D image") {
    const auto sample_with = [](uint32_t xy_filter, uint32_t z_filter) {
        ImageRig rig("image_sample_lz v8, v[0:3], s[0:7], s[8:11] dmask:1");
        rig.words[3] = xyzw | type_3d;
        rig.words[4] |= 1;
        rig.words[10] = xy_filter << 20 | xy_filter << 22 | z_filter << 24;
        return rig.execute({f(0.25), f(0.25), f(0.375)})[0];
    };
    CHECK(sample_with(0, 0) == f(1));
    CHECK(sample_with(1, 0) == f(2));
    CHECK(sample_with(1, 1) == f(1));
    CHECK(sample_with(0, 2) == f(2));
}

TEST_CASE("image loads and queries") {
    CHECK(ImageRig("image_load v[8:11], v[0:1], s[0:7] dmask:15").execute({1, 1}, 4) == Words(4, f(4)));
    CHECK(ImageRig("image_load v8, v[0:2], s[0:7] dmask:1 da").execute({1, 0, 5}) == Words{f(2)});
    CHECK(ImageRig("v_mov_b32 v9, 7\n image_load v[8:9], v[0:1], s[0:7] dmask:1 tfe").execute({0, 1}, 2) ==
          Words{f(3), 0});
    CHECK(ImageRig("image_load_mip v8, v[0:2], s[0:7] dmask:1").execute({0, 0, 1}) == Words{f(5)});
    CHECK(ImageRig("image_get_resinfo v[8:10], v0, s[0:7] dmask:11").execute({1}, 3) == Words{1, 1, 2});
    for (const auto& [mnemonic, expected] : {std::pair{"image_load_pck", 0xfeU},
                                             {"image_load_pck_sgn", 0xfffffffe},
                                             {"image_load_mip_pck", 0x85},
                                             {"image_load_mip_pck_sgn", 0xffffff85}}) {
        ImageRig rig(std::format("{} v8, v[0:2], s[0:7] dmask:1", mnemonic), {0x040302fe, 0x85});
        rig.words[1] = (rig.words[1] & 0xff) | 1 << 20; // 8-bit unorm
        CHECK(rig.execute({0, 0, 1}) == Words{expected});
    }
}

TEST_CASE("image stores") {
    const auto store = [](std::string_view mnemonic, uint32_t format, uint32_t value) {
        ImageRig rig(std::format("{} v4, v[0:2], s[0:7] dmask:1", mnemonic), Words(10, 9));
        rig.words[1] = (rig.words[1] & 0xff) | format;
        rig.execute({0, 0, 1, 0, value});
        return rig.buffer(rig.address);
    };
    CHECK(store("image_store", data_format_32_32 | uint_image, 5) == Words{5, 0, 9, 9, 9, 9, 9, 9, 9, 9});
    CHECK(store("image_store_mip", data_format_32_32 | uint_image, 5) == Words{9, 9, 9, 9, 9, 9, 9, 9, 5, 0});
    constexpr uint32_t rgba8 = 10 << 20;
    CHECK(store("image_store_pck", rgba8, 0x12345678)[0] == 0x12345678);
    CHECK(store("image_store_mip_pck", rgba8, 0x12345678)[4] == 0x12345678);
}

TEST_CASE("image atomics") {
    struct Example {
        const char* operation;
        uint32_t old_value, operand, expected;
        uint32_t comparand = 0;
    };
    constexpr Example examples[] = {{"swap", 5, 3, 3},
                                    {"cmpswap", 5, 3, 3, 5},
                                    {"cmpswap", 5, 3, 5, 4},
                                    {"add", 5, 3, 8},
                                    {"sub", 5, 3, 2},
                                    {"rsub", 5, 7, 2},
                                    {"smin", 5, ~0U, ~0U},
                                    {"umin", ~0U, 5, 5},
                                    {"smax", ~0U, 5, 5},
                                    {"umax", 5, ~0U, ~0U},
                                    {"and", 5, 3, 1},
                                    {"or", 5, 3, 7},
                                    {"xor", 5, 3, 6},
                                    {"inc", 5, 5, 0},
                                    {"dec", 0, 3, 3},
                                    {"fmin", f(2), f(-1), f(-1)},
                                    {"fmax", f(-2), f(-1), f(-1)},
                                    {"fcmpswap", f(-0.0), f(3), f(3), 0}};
    for (const Example& example : examples) {
        INFO(std::string(example.operation));
        const bool compares = contains(example.operation, "cmp");
        ImageRig rig(std::format("image_atomic_{} {}, v[0:1], s[0:7] dmask:{} glc", example.operation,
                                 compares ? "v[8:9]" : "v8", compares ? 3 : 1),
                     {0, example.old_value, 0, 0, 0});
        CHECK(rig.execute({1, 0, 0, 0, 0, 0, 0, 0, example.operand, example.comparand}) == Words{example.old_value});
        CHECK(rig.buffer(rig.address)[1] == example.expected);
    }
}

}
}
