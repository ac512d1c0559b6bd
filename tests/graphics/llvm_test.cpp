// Pixel shaders that llc compiles from LLVM's IR, with the pixels that their source calls for.
#include "support/files.hpp"
#include "tests/graphics/jobs.hpp"

#include <cmath>

namespace lanewise::test {
namespace {

using Pixel = std::array<double, 4>;

constexpr unsigned width = 7, height = 5; // odd, so that some quads have helper lanes
constexpr Pixel untouched{-1, -1, -1, -1};

// The texture `ramp` has x + 10 y at texel (x, y). Each level of `levels` holds its own number.
void check_pixels(const std::string& target, std::string_view ir, std::string_view keys,
                  const std::function<Pixel(double x, double y)>& pixel_at) {
    const ScratchFolder folder;
    const ProgramResult compiled =
        run_program({"llc-22", target == "tahiti" ? "-mtriple=amdgcn--" : "-mtriple=r600--", "-mcpu=" + target,
                     "-filetype=obj", folder.write("shader.ll", ir), "-o", folder.path("shader.o")});
    REQUIRE_MESSAGE(compiled.status == 0, compiled.err);
    std::string ramp, pixels, levels;
    for (unsigned n = 0; n < 64; ++n)
        ramp += std::format("{}, ", n % 8 + 10 * (n / 8));
    for (unsigned level = 0; level < 6; ++level) {
        const std::string name = std::format("level{}.raw", level);
        folder.write(name, std::string(1024 >> 2 * level, char(level)));
        levels += name + ", ";
    }
    for (unsigned y = 0; y < height; ++y) {
        for (unsigned x = 0; x < width; ++x) {
            for (const double value : pixel_at(x + 0.5, y + 0.5))
                pixels += std::format("{}, ", value);
        }
    }
    driver::PreparedJob job =
        driver::prepare_file(folder.write("job.yaml", std::format(R"({{shader: shader.o, {},
        images: {{ramp: {{size: [8, 8], format: r32f, values: [{}]}},
                  levels: {{size: [32, 32], format: r8, levels: [{}]}},
                  picture: {{size: [{}, {}], format: rgba32f, fill: -1}}}},
        expect: {{picture: {{values: [{}], tolerance: 1e-4}}}}}})",
                                                                  keys, ramp, levels, width, height, pixels)));
    check_passes(job);
}

// %u and %v are the pixel's place, which attribute 0 gives.
std::string si_shader(std::string_view body) {
    return std::format(R"(
        define amdgpu_ps void @main(<8 x i32> inreg %image, <4 x i32> inreg %sampler, i32 inreg %mask,
                                    <2 x float> %at_sample, <2 x float> %at_centre) {{
          %i = extractelement <2 x float> %at_centre, i32 0
          %j = extractelement <2 x float> %at_centre, i32 1
          %u1 = call float @llvm.amdgcn.interp.p1(float %i, i32 0, i32 0, i32 %mask)
          %u = call float @llvm.amdgcn.interp.p2(float %u1, float %j, i32 0, i32 0, i32 %mask)
          %v1 = call float @llvm.amdgcn.interp.p1(float %i, i32 1, i32 0, i32 %mask)
          %v = call float @llvm.amdgcn.interp.p2(float %v1, float %j, i32 1, i32 0, i32 %mask)
          {}
          call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %r, float %g, float %u, float %v, i1 true, i1 true)
          ret void
        }})",
                       body);
}

std::string si_keys(std::string_view image) {
    return std::format("registers: {{'s[0:7]': {{image: {0}}}, 's[8:11]': {{sampler: {0}}}, s12: primitive_mask}}, "
                       "draw: {{colour: picture, interpolants: [[[0, 0], [7, 0], [0, 5]], [0, 0, 42]]}}",
                       image);
}

TEST_CASE("LLVM's interpolation, sampling, kill and export on tahiti") {
    check_pixels("tahiti", si_shader(R"(
        %s = fmul float %u, 0.125
        %t0 = fadd float %v, 0.25
        %t = fmul float %t0, 0.125
        %r = call float @llvm.amdgcn.image.sample.2d.f32.f32(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
        %g = call float @llvm.amdgcn.interp.mov(i32 2, i32 2, i32 1, i32 %mask)
        %kept = fadd float %v, 0.5
        %lives = fcmp ogt float %u, %kept
        call void @llvm.amdgcn.kill(i1 %lives))"),
                 si_keys("ramp"),
                 [](double x, double y) { return x > y ? Pixel{x - 0.5 + 10 * (y - 0.25), 42, x, y} : untouched; });
}

TEST_CASE("LLVM's whole-quad mode gives the level of detail and derivatives at a picture's edge") {
    check_pixels("tahiti", si_shader(R"(
        %s = fmul float %u, 0.125
        %t = fmul float %v, 0.03125
        %level = call float @llvm.amdgcn.image.sample.2d.f32.f32(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
        %r = fmul float %level, 255.0
        %product = fmul float %u, %v
        %bits = bitcast float %product to i32
        %left = call i32 @llvm.amdgcn.ds.swizzle(i32 %bits, i32 32928)
        %right = call i32 @llvm.amdgcn.ds.swizzle(i32 %bits, i32 33013)
        %from = bitcast i32 %left to float
        %to = bitcast i32 %right to float
        %difference = fsub float %to, %from
        %g = call float @llvm.amdgcn.wqm.f32(float %difference))"),
                 si_keys("levels"), [](double x, double y) { return Pixel{2, y, x, y}; });
}

TEST_CASE("LLVM's whole-wave mode counts a wave's pixels") {
    std::string body = "%n0 = call i32 @llvm.amdgcn.set.inactive.i32(i32 1, i32 0)\n";
    for (unsigned step = 0; step < 5; ++step)
        body += std::format(
            "%other{0} = call i32 @llvm.amdgcn.ds.swizzle(i32 %n{0}, i32 {1})\n%n{2} = add i32 %n{0}, %other{0}\n",
            step, 31 | 1024 << step, step + 1);
    check_pixels("tahiti", si_shader(body + R"(
        %low = call i32 @llvm.amdgcn.readlane(i32 %n5, i32 31)
        %high = call i32 @llvm.amdgcn.readlane(i32 %n5, i32 63)
        %sum = add i32 %low, %high
        %total = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
        %r = uitofp i32 %total to float
        %g = fadd float %r, %u)"),
                 si_keys("ramp"), [](double x, double y) { return Pixel{width * height, width * height + x, x, y}; });
}

TEST_CASE("LLVM's loops, branches, constants and arithmetic on the R600 family") {
    const auto pixel_at = [](double x, double y) {
        int sum = int(y);
        for (int count = 0; count <= int(x); ++count)
            sum = (((sum * int(x) + count - int(y)) | int(y)) ^ count) & 1023;
        return Pixel{double(sum), x > y ? x - 0.5 + 10 * (y - 0.5) : std::sqrt(x),
                     y < 2 ? std::exp2(3 / y) : std::floor(y), 2 * x + 3 * y};
    };
    for (const std::string target : family) {
        INFO(target);
        // Before Evergreen, R0 is the first attribute. The later chips' is the position.
        const char* input =
            target.starts_with('r') ? "interpolants: [[[0, 0], [7, 0], [0, 5]]]" : "pixel_inputs: [x, y, z, w]";
        check_pixels(target, read_text(source_path("tests/isa/r600/pixel.ll")),
                     std::format("buffers: {{k: {{type: f32, values: [2, 3, 0, 0]}}}}, registers: {{resource3: ramp, "
                                 "sampler1: ramp, cb1: k}}, draw: {{colour: picture, {}}}",
                                 input),
                     pixel_at);
    }
}

TEST_CASE("LLVM's sampling, kill and export on the R600 family") {
    for (const char* target : family)
        check_pixels(
            target, R"(
        define amdgpu_ps void @main(<4 x float> inreg %position) {
          %x = extractelement <4 x float> %position, i32 0
          %y = extractelement <4 x float> %position, i32 1
          %moved = fadd <4 x float> %position, <float 0.0, float 0.25, float 0.0, float 0.0>
          %at = fmul <4 x float> %moved, <float 0.125, float 0.125, float 0.0, float 0.0>
          %texel = call <4 x float> @llvm.r600.tex(<4 x float> %at, i32 2, i32 0, i32 0, i32 3, i32 1, i32 1, i32 1, i32 1, i32 1)
          %margin = fsub float %x, %y
          call void @llvm.r600.kill(float %margin)
          %with_y = insertelement <4 x float> %texel, float %y, i32 1
          %colour = insertelement <4 x float> %with_y, float %x, i32 2
          call void @llvm.r600.store.swizzle(<4 x float> %colour, i32 0, i32 0)
          ret void
        })",
            "registers: {resource3: ramp, sampler1: ramp}, draw: {colour: picture, pixel_inputs: [x, y, z, w]}",
            [](double x, double y) { return x >= y ? Pixel{x + 0.5 + 10 * (y - 0.25), y, x, 1} : untouched; });
}

}
}
