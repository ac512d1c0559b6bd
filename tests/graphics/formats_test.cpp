// Whole slices of texels and pixels must convert as single elements do.
#include "driver/graphics/formats.hpp"
#include "simulator/engine/op.hpp"
#include "simulator/graphics/output_merger.hpp"
#include "simulator/graphics/texture_unit.hpp"
#include "tests/harness/harness.hpp"

#include <cmath>
#include <random>

namespace lanewise::test {
namespace {

using namespace sim;

constexpr std::array format_names{"rgba8",   "srgba8",     "r8",      "rg8_snorm", "rgba8i",         "r16",
                                  "rgba16f", "rg16_snorm", "r32f",    "rg32ui",    "rgb32f",         "rgba32i",
                                  "r16f",    "rgb10_a2",   "rgba32f", "rgba16ui",  "r11f_g11f_b10f", "rgb10_a2ui"};

Element with_plain_nans(Element element, const ElementFormat& format) {
    for (uint32_t& bits : element)
        bits = !format.is_integer() && std::isnan(std::bit_cast<float>(bits)) ? 0x7fc00000 : bits;
    return element;
}

// Samples a row of random texels, halfway between each and the next, or at its centre.
void check_reading(const ElementFormat& format, VectorPath path, bool is_between, std::mt19937& random) {
    std::string bytes(wave_size * format.bytes() + Region::slack, '\0');
    std::ranges::generate(bytes, [&] { return char(random()); });
    const Image image{.format = format, .dimension = Image::Dimension::one, .size = {wave_size, 1, 1}};
    Row places;
    for (unsigned lane = 0; lane < wave_size; ++lane)
        places[lane] = arith::to_bits((float(lane) + (is_between ? 1.0F : 0.5F)) / wave_size);
    Channels results;
    filter(Texture(image, bytes.data()), {.magnify = Sampler::Filter::linear, .minify = Sampler::Filter::linear},
           {.lanes = all_lanes, .path = path, .coordinates = {&places}}, results);
    for (unsigned lane = 0; lane < wave_size; ++lane) {
        const auto texel = [&](unsigned x) { return read_element(format, &bytes[x % wave_size * format.bytes()]); };
        Element expected = texel(lane);
        REQUIRE(std::bit_cast<Element>(TexelReader(format)(&bytes[lane * format.bytes()])) == expected);
        if (is_between)
            expected = std::bit_cast<Element>(std::bit_cast<Colour>(expected) / 2 +
                                              std::bit_cast<Colour>(texel(lane + 1)) / 2);
        REQUIRE(std::bit_cast<Element>(colour_in(results, lane)) == with_plain_nans(expected, format));
    }
}

// Draws one block, of which the pixels that are not `covered` must stay zero.
void check_writing(const ElementFormat& format, VectorPath path, LaneMask covered, const Channels& values) {
    Memory memory;
    const Image image{.address = memory.add("target", std::string(wave_size * format.bytes(), '\0')),
                      .format = format,
                      .size = {PixelBlock::side, PixelBlock::side, 1}};
    const Pipeline pipeline{.scissor = {0, 0, PixelBlock::side, PixelBlock::side}, .colours = {{image}}};
    Wave wave{.scalars = std::vector<uint32_t>(slots::reset_count)};
    Files{wave.scalars.data()}.set_pair(slots::valid_pixels, covered);
    Export& colours = wave.exports.emplace_back(export_target::first_colour);
    colours.lanes.fill(all_lanes);
    colours.values = values;
    const Triangle triangle({}, true, pipeline.scissor);
    PixelBlock block{0, all_lanes};
    WaveQuads quads;
    quads.take_from(block, triangle);
    OutputMerger(pipeline, memory, path).merge(wave, quads);
    for (unsigned lane = 0; lane < wave_size; ++lane) {
        std::string expected(format.bytes(), '\0');
        if ((covered & lane_bit(lane)) != 0)
            write_element(format, std::bit_cast<Element>(colour_in(values, lane)), expected.data());
        const size_t pixel = quads[lane / 4].row(lane % 4) * PixelBlock::side + quads[lane / 4].x(lane % 4);
        REQUIRE(std::string(memory.view(image.address).substr(pixel * format.bytes(), format.bytes())) == expected);
    }
}

TEST_CASE("each vector path reads and writes each format as the plain conversions do") {
    std::mt19937 random(2);
    for (const std::string name : format_names) {
        INFO(name);
        const ElementFormat format = *driver::find_format(name);
        for (const VectorPath path : supported_vector_paths()) {
            for (int round = 0; round < 40; ++round) {
                check_reading(format, path, round % 2 == 0 && !format.is_integer(), random);
                Channels values;
                for (Row& row : values) { // any bits at all, or a value at or between two codes
                    for (uint32_t& bits : row)
                        bits = round % 2 == 0 ? uint32_t(random()) : arith::to_bits(float(random() % 520) / 510);
                }
                check_writing(format, path, round % 4 < 2 ? all_lanes : LaneMask{random()} << 32 | random(), values);
            }
        }
    }
}

TEST_CASE("an sRGB code changes just where the curve passes halfway to the next") {
    const auto code_of = [](float linear) {
        char code = 0;
        write_element({{8}, NumberFormat::srgb}, {arith::to_bits(linear)}, &code);
        return uint8_t(code);
    };
    for (int code = 0; code < 255; ++code) {
        const double x = (code + 0.5) / 255;
        const auto halfway = float(x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4));
        CHECK(code_of(std::nextafter(halfway, 0.0F)) == code);
        CHECK(code_of(halfway) == code + 1);
    }
    CHECK((code_of(-1) == 0 && code_of(NAN) == 0 && code_of(1) == 255 && code_of(INFINITY) == 255));
}

}
}
