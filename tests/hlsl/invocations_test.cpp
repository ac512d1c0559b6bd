// The intrinsics that involve other invocations.
#include "tests/hlsl/run_hlsl.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace lanewise::test {
namespace {

// Lane i holds these in x, and lane 2 is inactive.
const Numbers lane_values{3, 1, 9, 2, 5, 6, 1, 3};
constexpr size_t inactive_lane = 2;

Numbers get_active_values(size_t end_lane = 8) {
    Numbers values;
    for (size_t lane = 0; lane < end_lane; ++lane)
        if (lane != inactive_lane)
            values.push_back(lane_values[lane]);
    return values;
}

template <class Operation>
double fold_lanes(size_t end_lane, int identity, Operation operation) {
    const Numbers values = get_active_values(end_lane);
    return std::accumulate(values.begin(), values.end(), identity,
                           [&](int sum, double x) { return operation(sum, int(x)); });
}

struct WaveCase {
    std::string_view expression;
    double (*compute)(size_t lane);
    bool needs_integers = false;
};

const WaveCase wave_cases[] = {
    {"WaveActiveSum(x)", [](size_t) { return fold_lanes(8, 0, std::plus()); }},
    {"WaveActiveProduct(x)", [](size_t) { return fold_lanes(8, 1, std::multiplies()); }},
    {"WaveActiveMin(x)", [](size_t) { return std::ranges::min(get_active_values()); }},
    {"WaveActiveMax(x)", [](size_t) { return std::ranges::max(get_active_values()); }},
    {"WaveActiveBitAnd(x | 2)", [](size_t) { return 2.0; }, true},
    {"WaveActiveBitOr(x)", [](size_t) { return fold_lanes(8, 0, std::bit_or()); }, true},
    {"WaveActiveBitXor(x)", [](size_t) { return fold_lanes(8, 0, std::bit_xor()); }, true},
    {"WavePrefixSum(x)", [](size_t lane) { return fold_lanes(lane, 0, std::plus()); }},
    {"WavePrefixProduct(x)", [](size_t lane) { return fold_lanes(lane, 1, std::multiplies()); }},
    {"WaveActiveSum(constant)", [](size_t) { return 14.0; }},
    {"WavePrefixSum(constant)", [](size_t lane) { return 2.0 * double(get_active_values(lane).size()); }},
    {"WaveActiveAllEqual(x) + 2 * WaveActiveAllEqual(min(x, 1))", [](size_t) { return 2.0; }},
    {"WaveReadLaneFirst(x)", [](size_t) { return lane_values[0]; }},
    {"WaveReadLaneAt(x, 4)", [](size_t) { return lane_values[4]; }},
    {"WaveReadLaneAt(x, lane | 4)", [](size_t lane) { return lane_values[lane | 4]; }},
    {"QuadReadLaneAt(x, 1)", [](size_t lane) { return lane_values[lane / 4 * 4 + 1]; }},
};

// Checks the last component of each case, for an `x` of `type`.
void check_wave_cases(const std::string& type, size_t component_count, bool is_integer) {
    std::string body;
    Numbers expected;
    for (const WaveCase& tested : wave_cases) {
        if (tested.needs_integers && !is_integer)
            continue;
        body += std::format("{{ double r[] = {{{}}}; results[{} + lane] = r[{}]; }}\n", tested.expression,
                            expected.size(), component_count - 1);
        for (size_t lane = 0; lane < lane_values.size(); ++lane)
            expected.push_back(lane == inactive_lane ? 0 : tested.compute(lane));
    }
    CAPTURE(type);
    CHECK(run_hlsl(
              std::format(R"(RWStructuredBuffer<double> results; static const int values[] = {{3, 1, 9, 2, 5, 6, 1, 3}};
        [numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {{
            const {} x = values[lane], constant = 2;
            if (lane != 2) {{ {} }} }})",
                          type, body),
              std::format("buffers: {{results: {{count: {}}}}}", expected.size())) == expected);
}

TEST_CASE("wave operations on each type") {
    for (const std::string type :
         {"float16_t", "float", "double", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t"})
        check_wave_cases(type, 1, type.contains("int"));
    check_wave_cases("float3", 3, false);
    check_wave_cases("int2x1", 2, true);
}

// `functions` has the entry point, which sets `lane`. Returns the `count` numbers that lane `lane_index` passes to
// put().
Numbers get_lane_outputs(std::string_view functions, std::string_view settings, size_t lane_index, size_t count) {
    return run_hlsl(std::format(R"(RWStructuredBuffer<double> results; static uint lane, count;
                                   void put(double x) {{ if (lane == {}) results[count] = x; ++count; }} {})",
                                lane_index, functions),
                    std::format("buffers: {{results: {{count: {}}}}}\n{}", count, settings));
}

TEST_CASE("votes, ballots and quads") {
    const Numbers expected{64, 5, 0, 1, 0, 1, 0xaa, 4, 2, 4, 7, 6, 1, 0, 0};
    CHECK(get_lane_outputs(R"([numthreads(8, 1, 1)] void main(uint index : SV_GroupIndex) {
        lane = index;
        put(WaveGetLaneCount()); put(WaveGetLaneIndex()); put(WaveIsFirstLane());
        put(WaveActiveAnyTrue(lane == 7)); put(WaveActiveAllTrue(lane < 7)); put(WaveActiveAllTrue(lane < 8));
        put(WaveActiveBallot(lane & 1).x); put(WaveActiveCountBits(lane & 1)); put(WavePrefixCountBits(lane & 1));
        put(QuadReadAcrossX(lane)); put(QuadReadAcrossY(lane)); put(QuadReadAcrossDiagonal(lane));
        put(QuadAny(lane == 6)); put(QuadAll(lane != 6)); put(IsHelperLane()); })",
                           "", 5, expected.size()) == expected);
}

TEST_CASE("atomics on each type and kind of memory") {
    constexpr std::string_view body = R"(
        T old; X = 12;
        InterlockedAdd(X, 3); InterlockedAdd(X, 1, old); put(old);
        InterlockedOr(X, 3); InterlockedOr(X, 4, old); put(old);
        InterlockedAnd(X, 30); InterlockedAnd(X, 15, old); put(old);
        InterlockedXor(X, 1); InterlockedXor(X, 2, old); put(old);
        InterlockedMax(X, 9); InterlockedMin(X, 8, old); put(old);
        InterlockedCompareStore(X, 7, 1); InterlockedCompareStore(X, 8, 2);
        InterlockedCompareExchange(X, 2, 3, old); put(old);
        InterlockedMin(X, -1); InterlockedMax(X, -2, old); put(old);
        InterlockedExchange(X, 0, old); put((int)old);)";
    for (const std::string_view type : {"int", "uint"}) {
        const Numbers expected{15, 19, 22, 7, 9, 2, type == "int" ? -1. : 3., type == "int" ? -1. : -2.};
        const std::string options = std::format("options: -DT={}", type);
        check_outputs("groupshared T X;", body, expected, options);
        check_outputs("RWStructuredBuffer<vector<T, 2> > data;\n#define X data[0].y", body, expected, options,
                      "data: {count: 1}");
        check_outputs("RWTexture1D<T> data;\n#define X data[0]", body, expected,
                      options + "\nimages: {data: {size: 1}}");
    }
}

TEST_CASE("a barrier with group synchronization orders the waves of a group") {
    for (const std::string_view barrier :
         {"GroupMemoryBarrierWithGroupSync()", "AllMemoryBarrierWithGroupSync()",
          "GroupMemoryBarrier(); DeviceMemoryBarrierWithGroupSync()",
          "DeviceMemoryBarrier(); AllMemoryBarrier(); GroupMemoryBarrierWithGroupSync()"})
        CHECK(get_lane_outputs(std::format(R"(groupshared uint values[128];
            [numthreads(128, 1, 1)] void main(uint index : SV_GroupIndex) {{
                lane = index; values[index] = index; {}; put(values[127 - index]); }})",
                                           barrier),
                               "", 3, 1) == Numbers{124});
}

TEST_CASE("the intrinsics of pixel shaders") {
    // With x and y at 1.5, the product is 0.25, 0.75, 0.75 and 2.25 in the quad.
    const Numbers expected{0.5, 0.5, 1.5, 1, 1, 3, 1.5, 1.5, 1.5, 1.5, 1.25, 1, 0, 1, 0};
    CHECK(get_lane_outputs(R"(float4 main(float4 p : SV_Position) : SV_Target {
        lane = uint(p.x) + 2 * uint(p.y);
        const float product = p.x * p.y;
        put(ddx(product)); put(ddx_coarse(product)); put(ddx_fine(product));
        put(ddy(2 * product.xx).y); put(ddy_coarse(2 * product)); put(ddy_fine(2 * product)); put(fwidth(p.x - 0.5 * p.y));
        put(EvaluateAttributeAtCentroid(p.x)); put(EvaluateAttributeCentroid(p.x)); put(EvaluateAttributeAtSample(p.x, 0));
        put(EvaluateAttributeSnapped(p.x, int2(12, 0)));
        put(GetRenderTargetSampleCount()); put(GetRenderTargetSamplePosition(0).x);
        clip(float2(0, 1)); put(CheckAccessFullyMapped(1)); clip(float2(1, 1 - p.x)); put(1);
        return 0; })",
                           "images: {target: {size: [2, 2]}}\ndraw: {colour: target}", 3, expected.size()) == expected);
}

}
}
