// The expected values follow from Microsoft's HLSL reference, and for the preprocessor from the C standard.
#include "tests/hlsl/run_hlsl.hpp"

namespace lanewise::test {
namespace {

TEST_CASE("macros expand as in C") {
    check_outputs(R"(
        #define TWICE(x) ((x) * 2)
        #define JOIN(a, b) a##b
        #define EXPAND_AND_JOIN(a, b) JOIN(a, b)
        #define SIZE 3
        #define APPLY(f, ...) f(__VA_ARGS__)
        #define LONG 1 + \
                     2
        static const int self = 5;
        #define self (self + 1)
        #if defined(SIZE) && SIZE * 2 == 6 && !defined MISSING && (0 && 1 / 0) == 0 && -1 < 0 && -1 > 0u
        #define BRANCH 1
        #elif it's not evaluated
        #else
        #error wrong branch
        #endif
    )",
                  R"(
        put(TWICE(TWICE(1 + 2)));
        put(EXPAND_AND_JOIN(float, SIZE)(1, 2, 3).z + JOIN(, 4) + JOIN(1, 0));
        put(APPLY(max, 7, 8));
        put(LONG); put(self); put(BRANCH);
        put(TWICE(
        #ifdef SIZE
            10
        #else
            20
        #endif
        ));
        #line 100
        put(__LINE__);
    )",
                  {12, 17, 8, 3, 6, 1, 20, 100});
}

TEST_CASE("literals and the usual arithmetic conversions") {
    check_outputs("", R"(
        put(010 + 0x10 + 'A'); put(7 / 2); put(7 / 2.0); put(-7 % 3); put(-2147483648); put(0xffffffff);
        put(1ull << 40); put(41.0f / 41.0f); put(0.1); put(1.xxx.z); put(1e2f);
        int minus_one = zero - 1;
        put(minus_one < 1u); put(minus_one >> 1); put(uint(minus_one) >> 31); put((int64_t)minus_one);
        put(true + true); put(-true); put(!2.5); put((bool)0.5);
        uint16_t narrow = 65535 + zero;
        put(narrow + 1); put(narrow + 1u);
        put((float16_t)2049.0 + zero); put(half(2049));
        int n = 3 + zero; n *= 2.5; put(n);
        put(1.5 % -1);
    )",
                  {89, 3, 3.5, -1, -2147483648., 4294967295., 0x1p40, 1, 0.1, 1, 100, 0, -1, 1, -1, 2,
                   -1, 0, 1,   0,  65536,        2048,        2049,   7, 0.5});
}

TEST_CASE("vectors and matrices of every shape") {
    check_outputs("", R"(
        float2x3 m = {1, 2, 3, 4, 5, 6 + zero};
        put((m * m)[1][2]); put(m._23); put(m._m10_m01.y); put(((float2x2)m)[1].x); put(m[zero + 1][zero + 2]);
        m._11_22 = float2(10, 20); put(m[0][0] + m[1][1]);
        m[1].zx = float2(7, 8); put(m._21 * 10 + m._23);
        int3x1 column = int3x1(1, 2, 3); int1x3 row = transpose(column);
        put(column[2][0]); put(row[0][zero + 1]); put(mul(row, column)); put(mul(column, row)._32);
        float4 v = float4(float2x2(1, 2, 3, 4)); v.wzyx.xy = v.xy; put(v.z * 10 + v.w);
        put((float4(1, 2, 3, 4) + float2(10, 20)).y); put(v.wzyx[zero + 3]);
        bool2x2 less = float2x2(1, 2, 3, 4) < 2.5 + zero; put(less._12); put(less._21);
        put((bool2(true, zero) ? float2(1, 2) : 5).y);
        vector<int, 2> pair = 7; matrix<uint, 1, 1> single = 9; put(pair.y + single);
    )",
                  {36, 6, 2, 4, 6, 30, 87, 3, 2, 14, 6, 21, 22, 1, 1, 0, 5, 16});
}

TEST_CASE("initializer lists and casts are flat") {
    check_outputs("struct S { int a; float2 b; bool c[2]; }; static const int table[][2] = {1, 2, {3, 4}, int2(5, 6)};",
                  R"(
        S s = {1.9, {2, float2(3, 0)}, 5};
        put(s.a); put(s.b.y); put(s.c[0]); put(s.c[1]);
        put(table.Length); put(table[zero + 2][1]);
        S ones = (S)(zero + 1); put(ones.b.x + ones.c[1]);
        put(((float3)s).z); put(((int[2])float4(4, 5, 6, 7))[1]);
        float sized[max(2, (int)sqrt(16.0)) + table[1][0]]; put(sized.Length); put(sizeof(S));
        S chosen = zero ? s : ones; put(chosen.b.y);
    )",
                  {1, 3, 0, 1, 3, 6, 2, 3, 5, 7, 20, 1});
}

TEST_CASE("overloads, default values and output parameters") {
    check_outputs(R"(
        int pick(int x) { return 1; } int pick(uint x) { return 2; } int pick(float x) { return 3; }
        int pick(float3 x) { return 4; } int pick(half x) { return 5; }
        int add(int a, int b = 10);
        void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
        void give(out float2 x) { x = float2(1.5, 2.5); }
        void alias(inout int a, inout int b) { a += 1; b += 10; }
        int digits(int a, int b) { return a * 10 + b; }
        float max(float a, float b, float c) { return max(a, max(b, c)); }
        int add(int a, int b) { return a + b; }
    )",
                  R"(
        put(pick(1)); put(pick(1u)); put(pick(1.0)); put(pick(float3(1, 2, 3))); put(pick(1.0h)); put(pick(uint2(1, 2)));
        put(add(1)); put(add(1, 2));
        float3 v = float3(1, 2, 3); swap(v.x, v[2]); put(v.x);
        int3 whole = 0; give(whole.zx); put(whole.x * 10 + whole.z);
        int same = 0; alias(same, same); put(same);
        int i = 1; put(digits(i, ++i)); put(max(1, 3, 2));
    )",
                  {1, 2, 3, 4, 5, 2, 11, 3, 3, 21, 10, 12, 3});
}

TEST_CASE("methods, inheritance, namespaces and enumerations") {
    check_outputs(R"(
        struct Counter {
            int twice() { return get() * 2; }
            int get() { return this.value; }
            void add(int amount);
            static Counter make(int start) { Counter counter = {start * step}; return counter; }
            static const int step = 2;
            int value;
        };
        void Counter::add(int amount) { value += amount; }
        struct Named : Counter { int name; int sum() { return name + get(); } };
        namespace outer { static int x = 1; namespace inner { static int x = 2; int get() { return x + outer::x * 10; } } }
        enum Mode { first, third = 2, fourth };
        typedef Counter Pair[2];
        RWStructuredBuffer<Counter> counters;
    )",
                  R"(
        Counter counter = Counter::make(2); counter.add(1); put(counter.twice()); put(Counter::make(3).get());
        Named named = {1, 20}; named.add(2); put(named.sum()); counter = named; put(counter.value);
        put(outer::inner::get()); put(Mode::fourth + first);
        Pair pair = {5, 6}; pair[zero + 1].add(1); put(pair[1].value);
        counters[1].add(4); put(counters[1].twice());
    )",
                  {10, 6, 23, 3, 12, 3, 7, 24}, "", "counters: {type: i32, values: [7, 8]}");
}

TEST_CASE("control flow, scopes and static variables") {
    check_outputs(R"(
        static int untouched;
        int next() { static int count = zero + 5; return count++; }
        int classify(int x) {
            int sum = 0;
            switch (x) { case 0: sum += 1; default: sum += 10; case 1: case 2: sum += 100; break; case 3: return -1; }
            return sum;
        }
        int find(int limit) { for (int i = 0;; ++i) { if (i * i > limit) return i; } }
    )",
                  R"(
        put(untouched); put(next()); put(next());
        for (int i = zero; i < 5; ++i) put(classify(i));
        put(i);
        int j = 7; { for (int j = 0; j < 2; ++j); put(j); }
        int sum = 0; do { if (++sum % 2) continue; sum += 10; } while (sum < 20); put(sum);
        while (true) { [branch] if (--sum < 3) break; } put(sum);
        put(find(zero + 10)); put((sum = 1, sum + 1));
    )",
                  {0, 5, 6, 111, 100, 100, -1, 110, 5, 7, 24, 2, 4, 2});
}

TEST_CASE("rules in which Shader Model 5 differs from C") {
    check_outputs("groupshared uint total;", R"(
        total = 5; InterlockedAdd(total, zero - 2.0); put(total); InterlockedMax(total, zero - 2.0); put((int)total);
        int i; [unroll(4)] for (i = 0; i < 8; ++i); put(i);
        put(5u / uint(zero)); put(5u % uint(zero)); put(7u / uint(zero + 2));
        float4x4 m = 0; (float2x3)m = 1; put(m._23 * 10 + m._24);
        put(atan2(-0.0f * zero, -1) > 0);
    )",
                  {5, -2, 4, 4294967295., 4294967295., 3, 10, 1});
}

TEST_CASE("logical operators evaluate both operands, unless it is HLSL 2021 or nothing would show it") {
    constexpr std::string_view body = R"(
        int count = 0;
        bool ignored = zero && ++count; ignored = !zero || ++count; int chosen = zero ? ++count : 0;
        put(count);
        int index = zero + 100;
        put(index < 1 && zeros[index] == 0); put(index < 1 ? zeros[index] : 9);
    )";
    check_outputs("", body, {3, 0, 9});
    check_outputs("", body, {0, 0, 9}, "options: -D__HLSL_VERSION=2021");
}

TEST_CASE("a Unity kernel has its own macros, and an effect's techniques and states are skipped") {
    constexpr std::string_view kernels = R"(
        #pragma kernel First VALUE=1
        #pragma kernel Second VALUE=2 OTHER
        RWStructuredBuffer<double> results;
        [numthreads(1, 1, 1)] void First() { results[0] = 10 + VALUE; }
        [numthreads(1, 1, 1)] void Second() { results[0] = 20 + VALUE; })";
    CHECK(run_hlsl(kernels, "entry: Second\nbuffers: {results: {count: 1}}", "a.compute") == Numbers{22});
    constexpr std::string_view effect = R"(
        float gain <string UIName = "Gain"; float UIMax = 8;> = 4;
        BlendState additive { BlendEnable[0] = TRUE; };
        SamplerState linear_sampler { Filter = MIN_MAG_MIP_LINEAR; };
        RWStructuredBuffer<double> results;
        [maxvertexcount(3)] void GS(triangle float4 p[3] : SV_Position, inout TriangleStream<float4> s) { s.Append(p[0]); }
        [numthreads(1, 1, 1)] void CS() { results[0] = gain; }
        technique11 T { pass P { SetComputeShader(CompileShader(cs_5_0, CS())); } })";
    CHECK(run_hlsl(effect, "buffers: {results: {count: 1}}", "a.fx") == Numbers{4});
}

}
}
