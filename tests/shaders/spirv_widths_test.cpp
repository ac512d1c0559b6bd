// SPIR-V operations at the widths, and with the decorations, that GLSL cannot express. The host computes the results.
#include "tests/shaders/every_way.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

namespace lanewise::test {
namespace {

// Each invocation computes %result, a %u64, from %a and %b, its two %u64 operands.
constexpr std::string_view module_template = R"(OpCapability Shader
OpCapability Int8
OpCapability Int16
OpCapability Int64
OpCapability Float16
OpCapability Float64
OpCapability StorageBuffer16BitAccess
OpCapability DenormFlushToZero
OpExtension "SPV_KHR_float_controls"
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %group_id
OpExecutionMode %main LocalSize 1 1 1
{0}
OpDecorate %group_id BuiltIn WorkgroupId
OpDecorate %Items ArrayStride 32
OpMemberDecorate %Item 0 Offset 0
OpMemberDecorate %Item 1 Offset 8
OpMemberDecorate %Item 2 Offset 16
OpMemberDecorate %Item 3 Offset 24
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%function = OpTypeFunction %void
%u8 = OpTypeInt 8 0
%u16 = OpTypeInt 16 0
%u32 = OpTypeInt 32 0
%u64 = OpTypeInt 64 0
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%pair8 = OpTypeStruct %u8 %u8
%pair16 = OpTypeStruct %u16 %u16
%pair32 = OpTypeStruct %u32 %u32
%pair64 = OpTypeStruct %u64 %u64
%uvec3 = OpTypeVector %u32 3
%Item = OpTypeStruct %u64 %u64 %u64 %f16
%Items = OpTypeRuntimeArray %Item
%Data = OpTypeStruct %Items
%data_pointer = OpTypePointer StorageBuffer %Data
%u64_pointer = OpTypePointer StorageBuffer %u64
%f16_pointer = OpTypePointer StorageBuffer %f16
%id_pointer = OpTypePointer Input %uvec3
%data = OpVariable %data_pointer StorageBuffer
%group_id = OpVariable %id_pointer Input
%c0 = OpConstant %u32 0
%c1 = OpConstant %u32 1
%c2 = OpConstant %u32 2
%c3 = OpConstant %u32 3
%c8 = OpConstant %u32 8
%main = OpFunction %void None %function
%entry = OpLabel
%ids = OpLoad %uvec3 %group_id
%index = OpCompositeExtract %u32 %ids 0
%a_address = OpAccessChain %u64_pointer %data %c0 %index %c0
%b_address = OpAccessChain %u64_pointer %data %c0 %index %c1
%result_address = OpAccessChain %u64_pointer %data %c0 %index %c2
%half_address = OpAccessChain %f16_pointer %data %c0 %index %c3
%a = OpLoad %u64 %a_address
%b = OpLoad %u64 %b_address
{1}
OpStore %result_address %result
OpReturn
OpFunctionEnd
)";

struct SpirvSample {
    uint64_t a = 0;
    uint64_t b = 0;
    uint64_t result = 0;
    uint64_t half_bits = 0; // at %half_address
};

void check_spirv(const std::string& code, const std::vector<SpirvSample>& samples, std::string_view annotations = "") {
    CAPTURE(code);
    const ScratchFolder directory;
    const auto write_samples = [&](std::string_view name, const std::vector<SpirvSample>& items) {
        directory.write(name, {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(SpirvSample)});
    };
    std::vector<SpirvSample> inputs = samples;
    for (SpirvSample& input : inputs)
        input = {input.a, input.b};
    write_samples("input.raw", inputs);
    write_samples("expected.raw", samples);
    directory.write("shader.spvasm", std::format(module_template, annotations, code));
    check_every_way(
        directory.write("job.yaml", std::format("shader: shader.spvasm\ngroups: {}\n"
                                                "buffers: {{data: {{file: input.raw, type: u64, binding: 0}}}}\n"
                                                "expect: {{data: {{file: expected.raw}}}}\n",
                                                samples.size())));
}

uint64_t get_low_mask(unsigned bits) { return bits == 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; }

int64_t sign_extend(uint64_t value, unsigned bits) { return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits); }

// `code` computes %value from %x and %y, which are %a and %b as integers of `bits` bits.
std::string at_width(unsigned bits, std::string_view code) {
    return std::format("%x = {0} %u{1} %a\n%y = {0} %u{1} %b\n{2}\n%result = {0} %u64 %value",
                       bits == 64 ? "OpCopyObject" : "OpUConvert", bits, code);
}

std::vector<SpirvSample> create_integer_samples(unsigned bits,
                                                const std::function<uint64_t(uint64_t, uint64_t)>& compute) {
    const uint64_t mask = get_low_mask(bits);
    std::mt19937_64 random(bits);
    std::vector<uint64_t> values{0, 1, mask, mask / 2, mask / 2 + 1};
    while (values.size() < 12)
        values.push_back(random() & mask);
    std::vector<SpirvSample> samples;
    for (const uint64_t x : values)
        for (const uint64_t y : values)
            samples.push_back({x, y, compute(x, y) & mask});
    return samples;
}

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

TEST_CASE("extended arithmetic gives the carry or the high half at every width") {
    for (const unsigned bits : {8, 16, 64}) {
        const auto check_high_half = [&](std::string_view op,
                                         const std::function<Uint128(uint64_t, uint64_t)>& compute) {
            check_spirv(
                at_width(bits, std::format("%both = {0} %pair{1} %x %y\n%value = OpCompositeExtract %u{1} %both 1", op,
                                           bits)),
                create_integer_samples(bits, [&](uint64_t x, uint64_t y) { return uint64_t(compute(x, y) >> bits); }));
        };
        check_high_half("OpIAddCarry", [](uint64_t x, uint64_t y) { return Uint128{x} + y; });
        check_high_half("OpISubBorrow", [&](uint64_t x, uint64_t y) { return Uint128{x < y} << bits; });
        check_high_half("OpUMulExtended", [](uint64_t x, uint64_t y) { return Uint128{x} * y; });
        check_high_half("OpSMulExtended", [&](uint64_t x, uint64_t y) {
            return Uint128(Int128{sign_extend(x, bits)} * sign_extend(y, bits));
        });
    }
}

TEST_CASE("bit fields and bit reversal work at every width") {
    for (const unsigned bits : {8, 32, 64}) {
        // %b holds the offset in its low byte and the width above that. The inserted field is the complement of %x.
        const auto check_field = [&](std::string_view operation, const auto& compute) {
            std::mt19937_64 random(bits);
            std::vector<SpirvSample> samples;
            for (const unsigned width : {0U, 1U, 5U, bits / 2 + 1, bits - 1, bits}) {
                for (const unsigned offset : {0U, (bits - width) / 2, bits - width}) {
                    const uint64_t x = random() & get_low_mask(bits);
                    samples.push_back({x, width << 8 | offset, compute(x, offset % bits, width) & get_low_mask(bits)});
                }
            }
            check_spirv(
                at_width(bits, std::format("%offset = OpUConvert %u8 %b\n%width = OpShiftRightLogical %u64 %b %c8\n"
                                           "%field = OpNot %u{} %x\n%value = {} %offset %width",
                                           bits, operation)),
                samples);
        };
        check_field(std::format("OpBitFieldUExtract %u{} %x", bits),
                    [](uint64_t x, unsigned offset, unsigned width) { return x >> offset & get_low_mask(width); });
        check_field(std::format("OpBitFieldSExtract %u{} %x", bits), [](uint64_t x, unsigned offset, unsigned width) {
            return width == 0 ? 0 : uint64_t(sign_extend(x >> offset, width));
        });
        check_field(std::format("OpBitFieldInsert %u{} %x %field", bits),
                    [](uint64_t x, unsigned offset, unsigned width) {
                        return (x & ~(get_low_mask(width) << offset)) | (~x & get_low_mask(width)) << offset;
                    });
        check_spirv(at_width(bits, std::format("%value = OpBitReverse %u{} %x", bits)),
                    create_integer_samples(bits, [&](uint64_t x, uint64_t) {
                        uint64_t reversed = 0;
                        for (unsigned bit = 0; bit < bits; ++bit)
                            reversed |= (x >> bit & 1) << (bits - 1 - bit);
                        return reversed;
                    }));
    }
}

TEST_CASE("ldexp takes all 64 bits of its exponent") {
    std::vector<SpirvSample> samples;
    for (const int64_t exponent : {3L, -3L, 1L << 32, (1L << 32) + 1, -(1L << 32) + 2, 1L << 31, INT64_MIN, INT64_MAX})
        samples.push_back(
            {std::bit_cast<uint64_t>(1.5), uint64_t(exponent), std::bit_cast<uint64_t>(std::scalbln(1.5, exponent))});
    check_spirv("%x = OpBitcast %f64 %a\n%scaled = OpExtInst %f64 %glsl Ldexp %x %b\n%result = OpBitcast %u64 %scaled",
                samples);
}

// Follows the definitions of IEEE 754, section 4.3: the finite halves are searched for the two around the value.
uint64_t round_to_half_bits(double value, std::string_view mode) {
    constexpr uint32_t infinity = 0x7c00;
    const auto decode = [](uint32_t bits) { // gives 65536 for infinity, which makes it the next value
        return bits < 0x400 ? std::ldexp(bits, -24) : std::ldexp(0x400 + bits % 0x400, int(bits / 0x400) - 25);
    };
    const double magnitude = std::abs(value);
    uint32_t below = 0;
    while (below + 1 < infinity && decode(below + 1) <= magnitude)
        ++below;
    const double midpoint = (decode(below) + decode(below + 1)) / 2;
    const bool rounds_away = mode == "RTE"
                                 ? magnitude > midpoint || (magnitude == midpoint && below % 2 == 1)
                                 : mode == (std::signbit(value) ? "RTN" : "RTP") && magnitude != decode(below);
    return (std::signbit(value) ? 0x8000 : 0) | (std::isinf(value) ? infinity : below + rounds_away);
}

TEST_CASE("a conversion to a half rounds once, in the direction of its FPRoundingMode") {
    // Halves and midpoints between them, and their nearest neighbors as floats and as doubles.
    std::vector<double> values{0, INFINITY, 1e30, 1e-30};
    for (const double center :
         {1.0, 1 + 0x1p-11, 1 + 0x3p-11, 2 - 0x1p-11, 0x1p-25, 0x3p-25, 0x1p-14, 65504.0, 65520.0})
        for (const double factor : {1.0, 1 + 0x1p-22, 1 - 0x1p-22, 1 + 0x1p-40, 1 - 0x1p-40})
            values.push_back(center * factor);
    for (const std::string_view mode : {"RTE", "RTZ", "RTP", "RTN"}) {
        for (const bool is_double : {false, true}) {
            std::vector<SpirvSample> samples;
            for (const double magnitude : values)
                for (const double value : {magnitude, -magnitude})
                    samples.push_back(
                        {.a = std::bit_cast<uint64_t>(value),
                         .half_bits = round_to_half_bits(is_double ? value : double{static_cast<float>(value)}, mode)});
            check_spirv(
                std::format(
                    "%double = OpBitcast %f64 %a\n%single = OpFConvert %f32 %double\n%half = OpFConvert %f16 {}\n"
                    "OpStore %half_address %half\n%result = OpCopyObject %u64 %b",
                    is_double ? "%double" : "%single"),
                samples, std::format("OpDecorate %half FPRoundingMode {}", mode));
        }
    }
}

TEST_CASE("DenormFlushToZero also applies to operations that only move bits") {
    constexpr uint64_t denormal = 0x1234, one = 0x3f80'0000, sign = 0x8000'0000;
    const auto check_flushed = [](std::string_view operation, const std::vector<SpirvSample>& samples) {
        check_spirv(
            at_width(32,
                     std::format("%p = OpBitcast %f32 %x\n%q = OpBitcast %f32 %y\n%r = {}\n%value = OpBitcast %u32 %r",
                                 operation)),
            samples, "OpExecutionMode %main DenormFlushToZero 32");
    };
    check_flushed("OpFNegate %f32 %p", {{denormal, 0, sign}, {one, 0, sign | one}});
    check_flushed("OpExtInst %f32 %glsl FAbs %p", {{sign | denormal, 0, 0}, {sign | one, 0, one}});
    check_flushed("OpExtInst %f32 %glsl FMin %p %q", {{denormal, one, 0}});
}

}
}
