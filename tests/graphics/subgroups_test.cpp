// Subgroup operations under a divergent branch, against the same sums and choices made on the host.
#include "tests/graphics/jobs.hpp"

#include <random>

namespace lanewise::test {
namespace {

// The wave as one of its lanes sees it.
struct Lanes {
    std::vector<uint32_t> values;
    unsigned own = 0;

    static bool is_active(uint32_t value) { return value % 3 != 0; }

    // Over the active lanes from `first` up to `end`.
    template <class Combine>
    uint32_t fold(unsigned first, unsigned end, uint32_t start, Combine combine) const {
        for (unsigned lane = first; lane < end; ++lane)
            start = is_active(values[lane]) ? uint32_t(combine(start, values[lane])) : start;
        return start;
    }
};

constexpr auto least = [](uint32_t a, uint32_t b) { return std::min(int32_t(a), int32_t(b)); };
constexpr auto count_odd = [](uint32_t count, uint32_t value) { return count + value % 2; };
constexpr auto add_low_bytes = [](uint32_t sum, uint32_t value) { return sum + value % 256; };

struct Case {
    const char* expression;
    bool diverges; // or else all lanes are active, as shuffles need
    uint32_t (*expected)(const Lanes& wave);
};

// clang-format off
const Case cases[] = {
    {"subgroupAdd(v)",                 true, [](const Lanes& w) { return w.fold(0, 64, 0, std::plus()); }},
    {"subgroupInclusiveMul(v | 1u)",   true, [](const Lanes& w) { return w.fold(0, w.own + 1, 1, [](uint32_t a, uint32_t b) { return a * (b | 1); }); }},
    {"subgroupExclusiveAdd(v)",        true, [](const Lanes& w) { return w.fold(0, w.own, 0, std::plus()); }},
    {"subgroupExclusiveMin(int(v))",   true, [](const Lanes& w) { return w.fold(0, w.own, INT32_MAX, least); }},
    {"subgroupInclusiveXor(v)",        true, [](const Lanes& w) { return w.fold(0, w.own + 1, 0, std::bit_xor()); }},
    {"subgroupAdd(float(v % 256u))",   true, [](const Lanes& w) { return w.fold(0, 64, 0, add_low_bytes); }},
    {"subgroupClusteredOr(v, 8u)",     true, [](const Lanes& w) { return w.fold(w.own & 56, (w.own & 56) + 8, 0, std::bit_or()); }},
    {"subgroupInclusiveXor(v % 2u == 1u)", true, [](const Lanes& w) { return w.fold(0, w.own + 1, 0, count_odd) % 2; }},
    {"subgroupAdd(subgroupInclusiveAdd(1u))", true, [](const Lanes& w) {
        const uint32_t count = w.fold(0, 64, 0, [](uint32_t n, uint32_t) { return n + 1; }); return count * (count + 1) / 2; }},
    {"subgroupBallotExclusiveBitCount(subgroupBallot(v % 2u == 1u))", true, [](const Lanes& w) { return w.fold(0, w.own, 0, count_odd); }},
    {"subgroupBroadcastFirst(v)",      true, [](const Lanes& w) { return *std::ranges::find_if(w.values, Lanes::is_active); }},
    {"readFirstInvocationARB(v)",      true, [](const Lanes& w) { return *std::ranges::find_if(w.values, Lanes::is_active); }},
    {"subgroupElect()",                true, [](const Lanes& w) { return uint32_t(w.fold(0, w.own, 1, [](uint32_t, uint32_t) { return 0; })); }},
    {"subgroupAll(v % 3u != 0u) && !allInvocationsEqualARB(v % 2u == 1u) && !subgroupAllEqual(v) && anyInvocationARB(v % 2u == 1u)", true, [](const Lanes&) { return 1U; }},
    {"bitCount(unpackUint2x32(ballotARB(v % 2u == 1u) & gl_SubGroupLtMaskARB).y)", true, [](const Lanes& w) { return w.fold(32, w.own, 0, count_odd); }},
        {"(ballotARB(v % 2u == 1u) >> gl_SubGroupInvocationARB & 1ul) + ((uint64_t(v) << v % 64u) - 5ul >> 20 & 0xfffffffful)", true, [](const Lanes& w) {
        const uint64_t v = w.values[w.own]; return uint32_t(v % 2 + (((v << v % 64) - 5) >> 20)); }},
{"readInvocationARB(v, 37u) + gl_SubGroupInvocationARB", false, [](const Lanes& w) { return w.values[37] + w.own; }},
    {"subgroupShuffle(v, v % 64u)",    false, [](const Lanes& w) { return w.values[w.values[w.own] % 64]; }},
    {"subgroupShuffleXor(v, 5u) + subgroupShuffleXor(v, 33u)", false, [](const Lanes& w) { return w.values[w.own ^ 5] + w.values[w.own ^ 33]; }},
    {"subgroupQuadSwapDiagonal(v) - subgroupQuadBroadcast(v, 2u)", false, [](const Lanes& w) { return w.values[w.own ^ 3] - w.values[(w.own & 60) + 2]; }},
};
// clang-format on

// `kept` is live only in the lanes that skip the branch, so whole-wave code that shared its register would spoil it.
std::string shader_for(const Case& each) {
    std::string text = "#version 450\n";
    for (const char* name : {"arithmetic", "ballot", "vote", "shuffle", "clustered", "quad"})
        text += std::format("#extension GL_KHR_shader_subgroup_{} : require\n", name);
    for (const char* name : {"shader_ballot", "shader_group_vote", "gpu_shader_int64"})
        text += std::format("#extension GL_ARB_{} : require\n", name);
    return text + std::format(R"(layout(local_size_x = 64) in;
        layout(binding = 0) buffer Data {{ uint data[]; }};
        void main() {{
            uint v = data[gl_LocalInvocationID.x], kept = v * 7u + 1u;
            if ({}) data[gl_LocalInvocationID.x] = uint({});
            else data[gl_LocalInvocationID.x] = kept;
        }})",
                              each.diverges ? "v % 3u != 0u" : "true", each.expression);
}

TEST_CASE("subgroup operations give what a loop over the active lanes does") {
    const ScratchFolder folder;
    std::mt19937 random(3);
    for (const Case& each : cases) {
        INFO(std::string(each.expression));
        Lanes wave{std::vector<uint32_t>(wave_size)};
        std::ranges::generate(wave.values, std::ref(random));
        std::string given, expected;
        for (const uint32_t value : wave.values) {
            given += std::format("{}, ", value);
            expected +=
                std::format("{}, ", each.diverges && !Lanes::is_active(value) ? value * 7 + 1 : each.expected(wave));
            ++wave.own;
        }
        folder.write("a.comp", shader_for(each));
        const std::string path =
            folder.write("job.yaml", std::format("{{shader: a.comp, buffers: {{data: [{}]}}, expect: {{data: [{}]}}}}",
                                                 given, expected));
        for (const bool optimise : {true, false}) {
            driver::PreparedJob job = driver::prepare_file(path, on("tahiti", optimise));
            check_passes(job);
        }
        const InputError refusal = input_error_of([&] { driver::prepare_file(path, on("cypress")); });
        CHECK_MESSAGE(contains(refusal.what(), "subgroup"), render(refusal));
    }
}

}
}
