// Loads, stores and atomics, against plain host arrays.

#include "simulator/descriptor.hpp"
#include "tests/simulator/rig.hpp"

#include <random>

namespace lanewise::test {
namespace {

constexpr uint32_t bound_format = 0xf000; // for word 3 of a descriptor: LLVM's nonzero DATA_FORMAT

using sim::Rule;
using sim::Severity;

Words numbered(size_t count) {
    return tabulate(count, [](uint32_t i) { return 1000 + i; });
}

// Dword indices below 400, in the shapes that have fast paths and those that just miss them.
Words random_indices(std::mt19937& random) {
    const uint32_t start = random() % 100;
    const uint32_t shape = random() % 8;
    Words indices = per_lane([&](uint32_t lane) {
        const uint32_t shapes[] = {lane,     0,        lane / 16 * 20,          lane ^ 5, std::min(lane, 41U),
                                   lane * 2, lane * 4, uint32_t(random() % 150)};
        return start + shapes[shape];
    });
    indices[random() % 64] += random() % 4 == 0 ? 8 : 0;
    return indices;
}

LaneMask random_lanes(std::mt19937& random) {
    const LaneMask bits = uint64_t{random()} << 32 | random();
    const LaneMask masks[] = {UINT64_MAX, UINT64_MAX, bits, 0, LaneMask{1} << bits % 64, UINT64_MAX << bits % 64};
    return masks[random() % 6];
}

// Loads `dwords` from v4 into v4 upwards, then stores from v10 upwards at the same address, kept in v1.
void check_random_accesses(const char* load, const char* store, unsigned dwords, unsigned apart) {
    constexpr const char* program = R"(
        s_mov_b32 m0, -1
        v_lshlrev_b32 v2, 4, v0
        buffer_load_dwordx4 v[20:23], v2, s[0:3], 0 offen
        buffer_load_dwordx4 v[24:27], v2, s[0:3], 0 offen offset:1024
        s_waitcnt vmcnt(0)
        ds_write2_b64 v2, v[20:21], v[22:23] offset1:1
        ds_write2_b64 v2, v[24:25], v[26:27] offset0:128 offset1:129
        s_mov_b64 exec, s[8:9]
        {}
        {}
        s_mov_b64 exec, -1
        ds_read2_b64 v[20:23], v2 offset1:1
        ds_read2_b64 v[24:27], v2 offset0:128 offset1:129
        s_waitcnt lgkmcnt(0)
        buffer_store_dwordx4 v[20:23], v2, s[4:7], 0 offen
        buffer_store_dwordx4 v[24:27], v2, s[4:7], 0 offen offset:1024)";
    std::mt19937 random(dwords);
    for (int trial = 0; trial < 150; ++trial) {
        INFO(std::string(load), ", trial ", trial);
        Rig rig(std::format(program, load, store));
        const uint64_t global = rig.bind(0, numbered(512));
        const uint64_t shared = rig.bind(4, Words(512));
        const Words indices = random_indices(random);
        const LaneMask lanes = random_lanes(random);
        const auto active = [&](uint32_t lane) { return (lanes >> lane & 1) != 0; };
        const Words addresses = per_lane([&](uint32_t lane) { return active(lane) ? indices[lane] * 4 : 0xdeadbeef; });
        rig.set_pair(8, lanes);
        rig.set_vector(1, addresses);
        rig.set_vector(4, addresses);
        for (unsigned i = 0; i < dwords; ++i)
            rig.set_vector(10 + i, per_lane([&](uint32_t lane) { return lane * 4 + i; }));
        rig.set_scalars(12, {uint32_t(global), uint32_t(global >> 32), 0, bound_format});
        rig.run_clean();

        Words stored = numbered(512);
        for (unsigned i = 0; i < dwords; ++i) {
            CHECK(rig.vector(4 + i) == per_lane([&](uint32_t lane) {
                      return active(lane) ? 1002 + indices[lane] + i * apart : i == 0 ? 0xdeadbeef : 0;
                  }));
            for (uint32_t lane = 0; lane < wave_size; ++lane)
                stored[2 + indices[lane] + i * apart] =
                    active(lane) ? lane * 4 + i : stored[2 + indices[lane] + i * apart];
        }
        CHECK(rig.buffer(contains(load, "ds_") ? shared : global) == stored);
    }
}

TEST_CASE("dword accesses are right for every shape of addresses and lanes") {
    check_random_accesses("ds_read_b32 v4, v4 offset:8", "ds_write_b32 v1, v10 offset:8", 1, 1);
    check_random_accesses("ds_read2_b32 v[4:5], v4 offset0:2 offset1:7",
                          "ds_write2_b32 v1, v10, v11 offset0:2 offset1:7", 2, 5);
    check_random_accesses("buffer_load_dword v4, v4, s[0:3], 4 offen offset:4",
                          "buffer_store_dword v10, v1, s[0:3], 8 offen", 1, 1);
    check_random_accesses("buffer_load_dwordx2 v[4:5], v4, s[0:3], 8 offen",
                          "buffer_store_dwordx2 v[10:11], v1, s[0:3], 8 offen", 2, 1);
    check_random_accesses("buffer_load_dwordx4 v[4:7], v4, s[0:3], 8 offen",
                          "buffer_store_dwordx4 v[10:13], v1, s[0:3], 8 offen", 4, 1);
    check_random_accesses("buffer_load_dwordx2 v[4:5], v[4:5], s[12:15], 8 addr64",
                          "v_mov_b32 v8, v1\n buffer_store_dwordx2 v[10:11], v[8:9], s[12:15], 0 addr64 offset:8", 2,
                          1);
}

TEST_CASE("byte and short accesses are right for every shape of addresses and lanes") {
    std::mt19937 random(1);
    for (int trial = 0; trial < 400; ++trial) {
        const uint32_t size = 1 + trial % 2;
        Rig rig(std::format("buffer_load_s{0} v2, v1, s[0:3], {1} offen\n buffer_store_{0} v0, v1, s[0:3], {1} offen",
                            size == 1 ? "byte" : "short", size));
        const Words before = tabulate(256, [&](uint32_t) { return uint32_t(random()); });
        const uint64_t address = rig.bind(0, before);
        const Words indices = random_indices(random);
        const LaneMask lanes = random_lanes(random);
        rig.set_pair(exec_code, lanes);
        rig.set_vector(1, per_lane([&](uint32_t lane) { return indices[lane] * size; }));
        rig.run_clean();
        const std::string bytes(reinterpret_cast<const char*>(before.data()), before.size() * 4);
        std::string stored = bytes;
        Words loaded(wave_size);
        for (const unsigned lane : sim::EachLane{lanes}) {
            const size_t at = size_t{indices[lane] + 1} * size;
            loaded[lane] = size == 1 ? int8_t(bytes[at]) : sim::read_unaligned<int16_t>(&bytes[at]);
            std::memcpy(&stored[at], &lane, size);
        }
        CHECK(rig.vector(2) == loaded);
        CHECK(std::memcmp(rig.buffer(address).data(), stored.data(), stored.size()) == 0);
    }
}

TEST_CASE("narrow loads extend, narrow stores leave their neighbours, and addresses align down") {
    Rig rig(R"(
        s_mov_b32 m0, -1
        s_mov_b64 exec, 1
        buffer_load_ubyte v1, off, s[0:3], 1
        buffer_load_sbyte v2, off, s[0:3], 1
        buffer_load_ushort v3, off, s[0:3], 3
        buffer_load_sshort v4, off, s[0:3], 2
        buffer_load_dword v5, off, s[0:3], 3
        s_waitcnt vmcnt(0)
        buffer_store_byte v2, off, s[0:3], 5
        buffer_store_short v4, off, s[0:3], 10
        ds_write_b32 v0, v5 offset:2
        ds_read_u8 v6, v0 offset:1
        ds_read_i8 v7, v0 offset:1
        ds_read_u16 v8, v0 offset:3
        ds_read_i16 v9, v0 offset:2
        ds_write_b8 v0, v2 offset:9
        ds_write_b16 v0, v4 offset:14
        ds_read_b64 v[10:11], v0 offset:12
        ds_write2st64_b32 v0, v1, v3 offset0:1 offset1:2
        ds_read_b32 v12, v0 offset:512)");
    const uint64_t address = rig.bind(0, {0xf0e0d0c0, 0x11111111, 0x22222222});
    rig.run_clean();
    CHECK(tabulate(12, [&](uint32_t i) { return rig.vector(i + 1)[0]; }) ==
          Words{0xd0, 0xffffffd0, 0xf0e0, 0xfffff0e0, 0xf0e0d0c0, 0xd0, 0xffffffd0, 0xf0e0, 0xfffff0e0, 0xd000,
                0xf0e00000, 0xf0e0});
    CHECK(rig.buffer(address) == Words{0xf0e0d0c0, 0x1111d011, 0xf0e02222});
}

struct Atomic {
    const char* shared; // its names among the DS and the buffer instructions, if it has one there
    const char* buffer;
    uint32_t old;
    uint32_t a;
    uint32_t b;
    uint32_t updated;
};

// clang-format off
constexpr Atomic atomics[] = {
    {"add_rtn_u32", "add", 5, 3, 0, 8},
    {"sub_rtn_u32", "sub", 5, 3, 0, 2},
    {"rsub_rtn_u32", nullptr, 5, 3, 0, 0xfffffffe},
    {"inc_rtn_u32", "inc", 5, 5, 0, 0},
    {"inc_rtn_u32", "inc", 5, 6, 0, 6},
    {"dec_rtn_u32", "dec", 0, 9, 0, 9},
    {"dec_rtn_u32", "dec", 10, 9, 0, 9},
    {"dec_rtn_u32", "dec", 9, 9, 0, 8},
    {"min_rtn_i32", "smin", 5, 0xffffffff, 0, 0xffffffff},
    {"min_rtn_u32", "umin", 5, 0xffffffff, 0, 5},
    {"max_rtn_i32", "smax", 5, 0xffffffff, 0, 5},
    {"max_rtn_u32", "umax", 5, 0xffffffff, 0, 0xffffffff},
    {"and_rtn_b32", "and", 12, 10, 0, 8},
    {"or_rtn_b32", "or", 12, 10, 0, 14},
    {"xor_rtn_b32", "xor", 12, 10, 0, 6},
    {"wrxchg_rtn_b32", "swap", 12, 10, 0, 10},
    {"min_rtn_f32", "fmin", 0xbf800000, 0xc0000000, 0, 0xc0000000},
    {"max_rtn_f32", "fmax", 0xbf800000, 0xc0000000, 0, 0xbf800000},
    {"mskor_rtn_b32", nullptr, 0xff, 0x0f, 0x100, 0x1f0},
    {"cmpst_rtn_b32", nullptr, 5, 5, 7, 7},
    {"cmpst_rtn_b32", nullptr, 5, 7, 6, 5},
    {"cmpst_rtn_f32", nullptr, 0, 0x80000000, 7, 7},
    {nullptr, "cmpswap", 5, 7, 5, 7},
    {nullptr, "cmpswap", 5, 6, 7, 5},
    {nullptr, "fcmpswap", 0x7fc00000, 6, 0x7fc00000, 0x7fc00000},
};
// clang-format on

void check_atomic(const Atomic& atomic, const std::string& text) {
    INFO(text);
    Rig rig("s_mov_b32 m0, -1\n s_mov_b64 exec, 1\n" + text);
    rig.bind(0, {atomic.old});
    rig.set_vector(3, {atomic.old});
    rig.set_vector(4, {atomic.a});
    rig.set_vector(5, {atomic.b});
    rig.run_clean();
    CHECK(Words{rig.vector(4)[0], rig.vector(6)[0], rig.vector(5)[0]} == Words{atomic.old, atomic.updated, atomic.b});
}

TEST_CASE("atomics update memory and return what they found") {
    for (const Atomic& atomic : atomics) {
        if (const char* name = atomic.shared) {
            const char* data = contains(name, "mskor") || contains(name, "cmpst") ? "v4, v5" : "v4";
            check_atomic(atomic,
                         std::format("ds_write_b32 v0, v3\n ds_{} v4, v0, {}\n ds_read_b32 v6, v0", name, data));
        }
        if (const char* name = atomic.buffer) {
            check_atomic(atomic,
                         std::format("buffer_atomic_{} {}, off, s[0:3], 0 glc\n buffer_load_dword v6, off, s[0:3], 0",
                                     name, contains(name, "cmpswap") ? "v[4:5]" : "v4"));
        }
    }
}

TEST_CASE("lanes take an atomic in order, on 64 bits too") {
    Rig rig(R"(
        s_mov_b32 m0, -1
        ds_add_rtn_u64 v[6:7], v1, v[4:5]
        buffer_atomic_add_x2 v[4:5], off, s[0:3], 0
        buffer_atomic_add v0, off, s[0:3], 8 glc)");
    const uint64_t address = rig.bind(0, {0, 0, 0});
    rig.set_vector(4, {0x80000000});
    rig.run_clean();
    CHECK(rig.vector(7) == per_lane([](uint32_t lane) { return lane / 2; }));
    CHECK(rig.vector(4) == Words(64, 0x80000000));
    CHECK(rig.vector(0) == per_lane([](uint32_t lane) { return lane * (lane - 1) / 2; }));
    CHECK(rig.buffer(address) == Words{0, 32, 2016});
}

TEST_CASE("a src2 atomic finds its operand at a signed distance, from the offset or from each lane's address") {
    Rig rig(R"(
        s_mov_b32 m0, -1
        s_mov_b64 exec, 1
        ds_sub_src2_u32 v1 offset:0x7fff
        ds_write_src2_b64 v2 offset:0x8000
        ds_read_b64 v[4:5], v0
        ds_read_b64 v[6:7], v0 offset:8)");
    rig.launch.lds = std::string("\3\0\0\0\12", 5);
    rig.set_vector(1, {4});
    rig.set_vector(2, {0xfffc0008});
    rig.run_clean();
    CHECK(tabulate(4, [&](uint32_t i) { return rig.vector(4 + i)[0]; }) == Words{3, 7, 3, 7});
}

TEST_CASE("append and consume count the active lanes, and give them all the old count") {
    Rig rig(R"(
        s_mov_b32 m0, -1
        ds_append v1 offset:8
        s_mov_b64 exec, 0x38
        ds_consume v2 offset:8
        ds_append v3 offset:8)");
    rig.run_clean();
    CHECK(rig.vector(1) == Words(64, 0));
    CHECK(Words{rig.vector(2)[0], rig.vector(2)[3], rig.vector(2)[5], rig.vector(3)[4]} == Words{0, 64, 64, 61});
}

TEST_CASE("the global data share is one for all workgroups, seen through M0's window") {
    Rig rig(R"(
        s_mov_b32 m0, 0x1000008
        v_mov_b32 v2, 1
        ds_add_rtn_u32 v3, v1, v2 offset:4 gds
        v_mad_u32_u24 v0, s4, 64, v0
        v_lshlrev_b32 v0, 2, v0
        s_waitcnt lgkmcnt(0)
        buffer_store_dword v3, v0, s[0:3], 0 offen)");
    const uint64_t tickets = rig.bind(0, Words(size_t{64} * 50));
    rig.set_group_id(4);
    rig.launch.groups = {50, 1, 1};
    rig.options.threads = 4;
    rig.run_clean();
    CHECK(rig.buffer(tickets) == tabulate(size_t{64} * 50, [](uint32_t i) { return i; }));
    CHECK(rig.buffer(sim::Memory::gds_address)[0x104 / 4] == 64 * 50);

    Rig outside("s_mov_b32 m0, 0x1000008\n s_nop 0\n ds_read_b32 v1, v1 offset:8 gds");
    outside.run();
    CHECK(contains(outside.finding().message, "global data share has 8 bytes"));
}

TEST_CASE("a buffer can be loaded straight into shared memory, and that read as an operand") {
    Rig rig(R"(
        s_mov_b32 m0, 16
        v_lshlrev_b32 v1, 2, v0
        buffer_load_dword v1, s[0:3], 0 offen lds
        s_waitcnt vmcnt(0)
        s_mov_b32 m0, 0x20018
        v_mov_b32 v2, lds_direct
        s_mov_b32 m0, 0x5001a
        v_mov_b32 v3, lds_direct
        s_mov_b32 m0, 0x1b
        v_or_b32 v4, lds_direct, v0)");
    rig.bind(0, per_lane([](uint32_t lane) { return 0x80010000 + lane; }));
    rig.run_clean();
    CHECK(Words{rig.vector(2)[9], rig.vector(3)[9], rig.vector(4)[9]} == Words{0x80010002, 0xffff8001, 0x89});
}

struct Typed {
    const char* format;
    Words memory;
    Words registers;
};

TEST_CASE("typed buffers convert each format both ways") {
    const Typed examples[] = {
        {"8_8_8_8, BUF_NUM_FORMAT_UNORM", {0xff330001}, {f(1 / 255.0F), 0, f(0.2F), f(1)}},
        {"8_8, BUF_NUM_FORMAT_SNORM", {0x817f}, {f(1), f(-1), 0, 0}},
        {"16_16, BUF_NUM_FORMAT_SINT", {0x8000ffff}, {0xffffffff, 0xffff8000, 0, 0}},
        {"16, BUF_NUM_FORMAT_USCALED", {0xffff}, {f(65535), 0, 0, 0}},
        {"2_10_10_10, BUF_NUM_FORMAT_UINT", {0x80300801}, {1, 2, 3, 2}},
        {"10_11_11, BUF_NUM_FORMAT_FLOAT", {0x702003c0}, {f(1), f(2), f(0.5), 0}},
        {"16_16_16_16, BUF_NUM_FORMAT_FLOAT", {0xc0003c00, 0x7c000001}, {f(1), f(-2), f(0x1p-24), 0x7f800000}},
        {"32_32_32, BUF_NUM_FORMAT_FLOAT", {1, 2, 3}, {1, 2, 3, 0}}};
    for (const Typed& example : examples) {
        Rig rig(std::format(R"(
            tbuffer_load_format_xyzw v[4:7], off, s[0:3], 0 format:[BUF_DATA_FORMAT_{0}]
            s_waitcnt vmcnt(0)
            tbuffer_store_format_xyzw v[4:7], off, s[4:7], 0 format:[BUF_DATA_FORMAT_{0}])",
                            example.format));
        rig.bind(0, example.memory);
        const uint64_t copy = rig.bind(4, Words(example.memory.size()));
        rig.run_clean();
        CHECK(tabulate(4, [&](uint32_t i) { return rig.vector(4 + i)[0]; }) == example.registers);
        CHECK(rig.buffer(copy) == example.memory);
    }
}

TEST_CASE("a descriptor's format picks components, saturates stores, and is in range only as a whole") {
    Rig rig(R"(
        s_mov_b64 exec, 3
        buffer_load_format_xyz v[4:7], v0, s[0:3], 0 idxen tfe
        s_mov_b32 s3, 0x50fac
        buffer_store_format_xyzw v[8:11], off, s[0:3], 0)");
    const uint64_t address = rig.bind(0, {0x04030201, 0x08070605});
    rig.set_scalars(1,
                    {uint32_t(address >> 32) | 4 << 16, 1, 0x5400e}); // one record of unsigned bytes, read as z, 1, 0
    rig.set_vector(7, {99});
    for (const unsigned i : {0, 1, 2, 3})
        rig.set_vector(8 + i, {std::array{f(-1), f(2), f(0.5), 0x7fc00000U}[i]});
    rig.run();
    CHECK(rig.finding().severity == sim::Severity::warning);
    CHECK(tabulate(8, [&](uint32_t i) { return rig.vector(4 + i % 4)[i / 4]; }) == Words{3, 1, 0, 0, 0, 1, 0, 0});
    CHECK(rig.buffer(address) == Words{0x0080ff00, 0x08070605});
}

TEST_CASE("ds_swizzle exchanges lanes, and an inactive one gives zero") {
    Rig rig("s_bitset0_b64 exec, 2\n ds_swizzle_b32 v1, v4 offset:0x801b\n ds_swizzle_b32 v2, v4 offset:0x403e");
    rig.set_vector(4, numbered(64));
    rig.run_clean();
    CHECK(rig.vector(1) == per_lane([](uint32_t lane) { return lane == 1 || lane == 2 ? 0 : 1000 + (lane ^ 3); }));
    CHECK(rig.vector(2) == per_lane([](uint32_t lane) { return lane == 2 ? 0 : 1000 + ((lane | 1) ^ 16); }));
}

TEST_CASE("scalar loads take their offset in dwords or, from an SGPR, in bytes") {
    Rig rig(R"(
        s_movk_i32 s6, 14
        s_load_dwordx16 s[16:31], s[0:1], 1
        s_load_dwordx2 s[8:9], s[0:1], s6
        s_buffer_load_dwordx4 s[12:15], s[0:3], 18
        s_buffer_load_dword s10, s[0:3], s6)");
    rig.bind(0, numbered(20));
    rig.run_clean();
    CHECK(tabulate(16, [&](uint32_t i) { return rig.scalar(16 + i) - 1; }) == numbered(16));
    CHECK(tabulate(8, [&](uint32_t i) { return rig.scalar(8 + i); }) == Words{1003, 1004, 1003, 0, 1018, 1019, 0, 0});
}

TEST_CASE("scalar loads of each width") {
    for (const unsigned dwords : {1, 2, 4, 8, 16}) {
        const std::string suffix = dwords == 1 ? "" : std::format("x{}", dwords);
        Rig rig(std::format("s_load_dword{0} s[16:{1}], s[0:1], 1\n s_buffer_load_dword{0} s[32:{2}], s[0:3], 2",
                            suffix, 15 + dwords, 31 + dwords));
        rig.bind(0, numbered(32));
        rig.run_clean();
        for (unsigned index = 0; index < dwords; ++index) {
            CHECK(rig.scalar(16 + index) == 1001 + index);
            CHECK(rig.scalar(32 + index) == 1002 + index);
        }
    }
}

TEST_CASE("typed accesses of one to three components") {
    for (const unsigned count : {1, 2, 3}) {
        const uint32_t data_format = std::array{4, 11, 13}[count - 1];
        const uint32_t uint_format = 4;
        for (const std::string_view prefix : {"", "t"}) {
            Rig rig(std::format("{0}buffer_load_format_{1} v[4:{2}], off, s[0:3], 0 {3}\n s_waitcnt 0\n"
                                "{0}buffer_store_format_{1} v[4:{2}], off, s[0:3], 0 {3} offset:16",
                                prefix, std::string_view("xyz").substr(0, count), 3 + count,
                                prefix.empty() ? "" : std::format("format:{}", data_format | uint_format << 4)));
            const uint64_t address = rig.bind(0, numbered(8));
            rig.set_scalars(3, {0xfac | uint_format << 12 | data_format << 15});
            rig.run_clean();
            CHECK(rig.buffer(address) == tabulate(8, [&](uint32_t i) { return 1000 + (i - 4 < count ? i - 4 : i); }));
        }
    }
}

TEST_CASE("a range check works dword by dword, gives zero, drops stores and warns") {
    Rig rig(R"(
        v_lshlrev_b32 v1, 3, v0
        buffer_load_dwordx2 v[2:3], v1, s[0:3], 4 offen
        buffer_store_dword v0, v1, s[0:3], 0 offen)");
    const uint64_t address = rig.bind(0, numbered(8));
    rig.set_scalars(2, {16});
    rig.set_vector(3, {77});
    rig.run();
    CHECK(rig.vector(2) == per_lane([](uint32_t lane) { return lane < 2 ? 1001 + 2 * lane : 0; }));
    CHECK(rig.vector(3) == per_lane([](uint32_t lane) { return lane < 1 ? 1002 : 0; }));
    CHECK(rig.buffer(address) == Words{0, 1001, 1, 1003, 1004, 1005, 1006, 1007});
    REQUIRE(rig.result.findings.size() == 2);
    CHECK(rig.result.findings[0].rule == Rule::out_of_range);
    CHECK(rig.result.findings[0].severity == Severity::warning);
    CHECK(rig.result.findings[0].lanes == UINT64_MAX << 1);
    CHECK(rig.result.findings[1].lanes == UINT64_MAX << 2);
}

TEST_CASE("a structured buffer checks the index and the offset within a record") {
    Rig rig("v_and_b32 v1, 12, v0\n buffer_load_dword v2, v[0:1], s[0:3], 0 idxen offen");
    const uint64_t address = rig.bind(0, numbered(90));
    rig.set_scalars(1, {uint32_t(address >> 32) | 12 << 16, 30});
    rig.run();
    CHECK(rig.vector(2) ==
          per_lane([](uint32_t lane) { return lane < 30 && (lane & 12) < 12 ? 1000 + 3 * lane + lane / 4 % 4 : 0; }));
}

TEST_CASE("a swizzled buffer interleaves its records") {
    Rig rig("buffer_load_dword v2, v0, s[0:3], 0 idxen offset:12");
    const uint64_t address = rig.bind(0, numbered(256));
    // Records of 16 bytes, in elements of 8, interleaved 16 at a time.
    rig.set_scalars(1, {uint32_t(address >> 32) | 16 << 16 | 1U << 31, 64, bound_format | 2 << 19 | 1 << 21});
    rig.run_clean();
    CHECK(rig.vector(2) == per_lane([](uint32_t lane) { return 1000 + lane / 16 * 64 + 32 + lane % 16 * 2 + 1; }));
}

Rig with_scratch(std::string_view assembly, uint32_t bytes) {
    Rig rig(assembly);
    const auto words = sim::BufferDescriptor::scratch().words;
    rig.set_scalars(8, {words.begin(), words.end()});
    rig.launch.scalars.push_back({15, 0, sim::ScalarStart::Source::scratch_offset});
    rig.program.header.scratch_bytes = bytes;
    return rig;
}

TEST_CASE("each invocation has its own scratch") {
    Rig rig = with_scratch(R"(
        v_add_i32 v1, vcc, 0x1000, v0
        buffer_store_dwordx2 v[0:1], off, s[8:11], s15 offset:4
        s_barrier
        v_and_b32 v2, 3, v0
        v_lshlrev_b32 v2, 2, v2
        buffer_load_dword v2, v2, s[8:11], s15 offen
        v_lshlrev_b32 v3, 2, v0
        s_waitcnt vmcnt(0)
        buffer_store_dword v2, v3, s[0:3], 0 offen)",
                           16);
    rig.launch.group_size = {150, 1, 1};
    const uint64_t out = rig.bind(0, Words(150));
    rig.run_clean();
    CHECK(rig.buffer(out) == tabulate(150, [](uint32_t i) { return i % 4 == 1 ? i : i % 4 == 2 ? 0x1000 + i : 0; }));
}

TEST_CASE("scratch ends where the next wave's begins") {
    Rig rig = with_scratch("buffer_store_dword v0, off, s[8:11], s15 offset:16", 16);
    rig.launch.group_size = {128, 1, 1};
    rig.run();
    CHECK(rig.finding().count == 2);
    CHECK(contains(rig.finding().message, "outside this wave's scratch, which has 16 bytes"));
}

TEST_CASE("lanes reach different buffers by 64-bit address, and one in no buffer is an error even with no checks") {
    Rig rig("buffer_load_dword v4, v[2:3], s[12:15], 0 addr64");
    rig.set_scalars(15, {bound_format});
    const uint64_t first = rig.bind(0, {11, 12});
    const uint64_t second = rig.memory.add("fixed", std::string("\x21\0\0\0\x22\0\0\0", 8), 0x2fffffffc);
    const std::array<uint64_t, 8> addresses{first, second + 4, first + 8, second, first + 7, first - 1, 0, UINT64_MAX};
    rig.set_vector(2, tabulate(8, [&](uint32_t lane) { return uint32_t(addresses[lane]); }));
    rig.set_vector(3, tabulate(8, [&](uint32_t lane) { return uint32_t(addresses[lane] >> 32); }));
    rig.options.check = sim::CheckLevel::none;
    rig.run();
    CHECK(rig.vector(4) == per_lane([](uint32_t lane) { return Words{11, 0x22, 0, 0x21, 12, 0, 0, 0}[lane % 8]; }));
    CHECK(rig.finding().severity == Severity::error);
    CHECK(rig.finding().lanes == 0xe4e4e4e4e4e4e4e4);
    CHECK(contains(rig.finding().message, "byte 8 of 's0', which has 8 bytes"));
}

TEST_CASE("a descriptor that claims more than its buffer has does not reach past it") {
    for (const char* access : {"v_lshlrev_b32 v1, 2, v0\n buffer_store_dword v0, v1, s[0:3], 0 offen",
                               "s_buffer_load_dwordx8 s[8:15], s[0:3], 0", "s_load_dword s8, s[0:1], 4"}) {
        Rig rig(access);
        rig.bind(0, numbered(4));
        rig.set_scalars(2, {UINT32_MAX});
        rig.run();
        CHECK(rig.finding().rule == Rule::out_of_range);
        CHECK(rig.finding().severity == Severity::error);
    }
}

TEST_CASE("shared memory ends at the allocation or at M0, whichever is less") {
    const std::tuple<int, unsigned, const char*> limits[] = {
        {-1, 32, "has 256 bytes"}, {80, 10, "M0 limits it to 80"}, {0, 0, "M0"}};
    for (const auto& [m0, lanes, cause] : limits) {
        Rig rig(
            std::format("s_mov_b32 m0, {}\n v_lshlrev_b32 v1, 3, v0\n ds_write_b32 v1, v4\n ds_read_b32 v4, v1", m0));
        rig.program.header.lds_bytes = 256;
        rig.set_vector(4, {9});
        rig.run();
        CHECK(rig.vector(4) == per_lane([count = lanes](uint32_t lane) { return lane < count ? 9 : 0; }));
        REQUIRE(rig.result.findings.size() == 2);
        CHECK(rig.result.findings[0].lanes == UINT64_MAX << lanes);
        CHECK(contains(rig.result.findings[0].message, cause));
    }
}

TEST_CASE("an offset does not rescue a negative shared-memory address") {
    Rig rig("s_mov_b32 m0, -1\n v_mov_b32 v1, -4\n ds_read_b32 v2, v1 offset:8");
    rig.run();
    CHECK(contains(rig.finding().fix, "negative"));
}

TEST_CASE("buffers may not overlap or be unaligned, and chosen addresses avoid given ones") {
    sim::Memory memory;
    const uint64_t given = memory.add("a", "12345678", uint64_t{1} << 32);
    CHECK(contains(input_error_of([&] { memory.add("b", "1234", given + 4); }).what(), "overlaps 'a'"));
    CHECK(contains(input_error_of([&] { memory.add("b", "1234", 2); }).what(), "multiple of 4"));
    CHECK(contains(input_error_of([&] { memory.add("b", "1234", UINT64_MAX - 3); }).what(), "must end"));
    const uint64_t empty = memory.add("empty", "");
    const uint64_t chosen = memory.add("c", "abcd");
    CHECK(memory.view(given) == "12345678");
    CHECK(memory.view(empty).empty());
    CHECK(memory.view(chosen) == "abcd");
}

}
}
