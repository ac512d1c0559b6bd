#pragma once

#include "simulator/graphics/texels.hpp"

// What both machines' texture units do for a wave. The machines differ only in where they keep the operands.
namespace lanewise::sim {

struct Access;
struct Context;
struct Op;

// A null row is an operand that the instruction lacks.
struct TextureRequest {
    enum class Kind : uint8_t {
        sample,
        gather,          // one component of the four texels that a linear filter would use, in OpenGL's order
        level_of_detail, // the level that would be sampled, and then the same before clamping
        size,            // as GLSL gives it, but with a cube array's faces counted; the number of levels is fourth
        load,
        store,
        atomic,
    };
    using Vector = std::array<const Row*, 3>;

    Kind kind = Kind::sample;
    LaneMask lanes = 0;
    VectorPath path = VectorPath::portable;

    // Floats for the kinds that use a sampler, and otherwise integers. On a cube's face, coordinates run from 1 to 2,
    // and the layer is the face plus eight times the cube's number.
    Vector coordinates{};
    const Row* layer = nullptr;
    const Row* level = nullptr; // with neither this nor gradients, the differences across each quad decide
    std::array<Vector, 2> gradients{};
    const Row* bias = nullptr;
    const Row* min_level = nullptr;
    const Row* reference = nullptr; // a depth to compare each texel with
    Vector offsets{};               // integers, in half texels
    float constant_bias = 0;
    uint8_t normalised = 7;          // a bit for each coordinate that runs from 0 to 1, rather than counting texels
    uint8_t component = 0;           // to gather
    bool gathers_first_level = true; // whatever the level of detail
    bool has_integer_gather_erratum = true; // a gather of integers lacks the shift by half a texel

    std::array<const Row*, 4> data{}; // to store, or an atomic's two operands
    const Access* atomic = nullptr;
};

// As on the hardware, a texel outside the image reads as zero and is not written. Only `lanes` get sound results.
void use_texture_unit(Context& context, const Op& op, const Image& image, const Sampler& sampler,
                      const TextureRequest& request, Channels& results);

void deliver_result(VectorPath path, Row& to, const Row& result, LaneMask lanes);

// An image in the host's memory.
class Texture {
public:
    Texture(const Image& given, char* first_byte);

    const Image image;
    char* bytes;
    const TexelReader read;
    const unsigned levels; // these two count those that shaders see
    const unsigned layers;
    const unsigned texel_bytes;
    std::vector<uint32_t>* reached = nullptr; // gets the offset of each texel that is used, in a watched run

    // By level, for lanes to look up. The third size counts the layers that shaders see, and offsets lead to the first.
    struct Table {
        using Column = std::array<uint32_t, max_image_levels>;

        std::array<Column, 3> sizes;
        Column offsets, row_bytes, slice_bytes;
    } table{};

    const Image::Level& level(unsigned number) const { return levels_[number]; }
    uint64_t end() const { return levels_[levels - 1].end(); }

private:
    std::array<Image::Level, max_image_levels> levels_;
};

// The three kinds that use a sampler. The image's swizzle is left to the caller, except in a gather.
void filter(const Texture& texture, const Sampler& sampler, const TextureRequest& request, Channels& results);

}
