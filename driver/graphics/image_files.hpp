#pragma once

#include "driver/graphics/formats.hpp"

// An image's texels in PNG, .npy and raw files, and in a job's own `values`.
namespace lanewise::driver {

// Some layers of one level.
struct Texels {
    sim::ElementFormat format;
    Extent size{1, 1, 1};
    std::string bytes;
};

// What is known of them before they are read.
struct TexelContext {
    std::optional<sim::ElementFormat> format;
    std::optional<Extent> size;
    bool as_integers = false; // if there is no format, how a shader takes them
    Api api = Api::vulkan;    // OpenGL's first row is a picture's last
};

// `path` is a node that names the file. The result has the context's format, if there is one.
Texels read_texel_file(const Node& path, const TexelContext& context);

// Components as shaders see them, texel after texel. The context must have a format and a size.
Texels read_texel_values(const Node& values, const TexelContext& context);

// Writes the first level. A picture has the layers one below another.
void save_image(const std::string& path, const sim::Image& image, std::string_view bytes, Api api);

}
