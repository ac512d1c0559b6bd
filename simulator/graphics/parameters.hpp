#pragma once

#include "simulator/graphics/primitives.hpp"
#include "simulator/graphics/stage_io.hpp"
#include "simulator/graphics/texels.hpp"

// What the rasteriser has of a primitive for each attribute.
namespace lanewise::sim {

// In the order of Parameters::place_of().
inline Parameters parameters_from(Colour first, Colour to_second = Colour{}, Colour to_third = Colour{}) {
    return std::bit_cast<Parameters>(std::array{__builtin_shufflevector(first, to_second, 0, 4, 1, 5),
                                                __builtin_shufflevector(first, to_second, 2, 6, 3, 7), to_third});
}

inline Parameters parameters_of(const Attribute& attribute, const Primitive& primitive, const Vertices& vertices,
                                Api api) {
    using Bits = uint32_t __attribute__((vector_size(sizeof(Element))));
    if (attribute.source == Attribute::Source::primitive_id)
        return parameters_from(Colour(Bits{primitive.id}));
    if (attribute.source == Attribute::Source::point_coordinate) {
        const float top = api == Api::opengl ? 1 : 0; // both APIs have (0, 0) at the top left, and OpenGL's rows go up
        return parameters_from(Colour{0, top, 0, 1}, Colour{1}, Colour{0, 1 - 2 * top});
    }
    if (attribute.source != Attribute::Source::parameter)
        return parameters_from(Colour{0, 0, 0, 1});
    const auto at = [&](uint32_t vertex) {
        return std::bit_cast<Colour>(vertices.at(vertex, export_target::first_parameter + attribute.parameter));
    };
    if (attribute.is_flat)
        return parameters_from(at(primitive.provoking));
    const Colour first = at(primitive.vertices[0]);
    // An infinity that all three vertices have stays one.
    const auto change = [&](Colour other) { return Bits(other) == Bits(first) ? Colour{} : other - first; };
    return parameters_from(first, change(at(primitive.vertices[1])), change(at(primitive.vertices[2])));
}

}
