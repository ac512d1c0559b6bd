#include "driver/graphics/images.hpp"

#include "driver/data/choices.hpp"
#include "driver/data/contents.hpp"
#include "driver/graphics/image_files.hpp"
#include "driver/job/job.hpp"
#include "simulator/graphics/texels.hpp"
#include "support/large_bytes.hpp"

namespace lanewise::driver {
namespace {

using Dimension = sim::Image::Dimension;

unsigned last_possible_level(const sim::Image& image) {
    return std::bit_width(*std::max_element(image.size.begin(), image.size.begin() + image.axes())) - 1;
}

// Each texel is the mean of those that it covers in the level before, taken in linear light.
void generate_level(const sim::Image& image, unsigned number, std::string& bytes) {
    const sim::Image::Level from = image.level(number - 1), to = image.level(number);
    const sim::TexelReader read(image.format);
    const unsigned texel_bytes = image.format.bytes(), corners = image.format.is_integer() ? 1 : 1 << image.axes();
    for (uint64_t at = to.offset; at < to.end(); at += texel_bytes) {
        const auto n = static_cast<uint32_t>((at - to.offset) / texel_bytes);
        const Extent place{n % to.size[0], n / to.size[0] % to.size[1], n / to.size[0] / to.size[1]};
        const auto covered = [&](unsigned corner) {
            Extent source = place;
            for (unsigned axis = 0; axis < image.axes(); ++axis)
                source[axis] = std::min(2 * place[axis] + (corner >> axis & 1), from.size[axis] - 1);
            return read(&bytes[from.offset + source[2] * from.slice_bytes() + uint64_t{source[1]} * from.row_bytes +
                               uint64_t{source[0]} * texel_bytes]);
        };
        sim::Colour sum = covered(0);
        for (unsigned corner = 1; corner < corners; ++corner)
            sum += covered(corner);
        sim::write_element(image.format, std::bit_cast<sim::Element>(corners == 1 ? sum : sum / float(corners)),
                           &bytes[at]);
    }
}

class ImageReader {
public:
    ImageReader(const Node& node, const ImageBinding* declared, Api api)
        : node_(node), context_{.as_integers = declared && declared->type != ScalarType::f32, .api = api} {
        check_keys();
        if (declared) {
            image_.dimension = dimension_of(*declared);
            image_.is_array = declared->arrayed;
            context_.format = find_format(declared->format);
        }
        if (const Node* kind = node.find("kind")) {
            const auto choice =
                read_choice<unsigned>(*kind, {"1d", "2d", "3d", "cube", "1d_array", "2d_array", "cube_array"});
            image_.dimension = choice == 6 ? Dimension::cube : Dimension(choice % 4);
            image_.is_array = choice >= 4;
        }
        if (const Node* format = node.find("format"))
            context_.format = read_format(*format);
        else if (!context_.format && declared && !has_files() &&
                 (context_.as_integers || declared->kind == ImageBinding::Kind::storage))
            context_.format = format_holding(number_type(declared->type), 4, true);
        if (const Node* size = node.find("size"))
            context_.size = read_size(*size);
    }

    ImageData read() {
        has_files() ? read_files() : make_first_level();
        const unsigned given_levels = image_.last_level + 1U;
        if (const Node* mipmaps = node_.find("mipmaps"); mipmaps && read_flag(*mipmaps))
            image_.last_level = static_cast<uint8_t>(last_possible_level(image_));
        check_shape();
        resize_large(result_.bytes, image_.bytes());
        for (unsigned number = given_levels; number <= image_.last_level; ++number)
            generate_level(image_, number, result_.bytes);
        result_.sampler = read_sampler(node_);
        return std::move(result_);
    }

private:
    bool has_files() const { return node_.find("file") || node_.find("levels"); }

    void check_keys() const {
        Keys keys{"file", "levels", "values", "fill"};
        const std::span<const Node::Entry> entries =
            node_.entries("an image, such as {file: a.png} or {size: [64, 64]}");
        if (std::ranges::count_if(entries, [&](const auto& each) { return std::ranges::count(keys, each.name()); }) > 1)
            throw InputError(node_.where(), "give only one of 'file', 'levels', 'values' and 'fill'");
        if (const Node* anisotropy = node_.find("anisotropy"))
            throw InputError(anisotropy->where(), "anisotropic filters are not supported");
        keys.insert(keys.end(), {"size", "format", "kind", "mipmaps", "set", "binding"});
        keys.append_range(sampler_keys);
        node_.refuse_unknown_keys(keys);
    }

    // The number after the last axis counts layers. A cube has its six without being told.
    Extent read_size(const Node& node) const {
        Extent size = read_extent(node, sim::max_image_side);
        if (image_.dimension == Dimension::one && node.list.size() == 2)
            std::swap(size[1], size[2]);
        if (image_.dimension == Dimension::cube && node.list.size() < 3)
            size[2] = sim::cube_faces;
        return size;
    }

    void check_shape() const {
        const auto [width, height, layers] = image_.size;
        const bool is_cube = image_.dimension == Dimension::cube;
        const uint32_t unit = is_cube ? sim::cube_faces : 1;
        if ((image_.dimension == Dimension::one && height != 1) || (is_cube && width != height) || layers % unit != 0 ||
            layers > (image_.is_array || image_.axes() == 3 ? sim::max_image_layers : unit))
            throw InputError(node_.where(), "a {} image cannot have {} x {} x {} texels",
                             kind_name(image_.dimension, image_.is_array), width, height, layers);
        if (image_.bytes() > max_buffer_bytes)
            throw InputError(node_.where(), "the image would have {} bytes, and the limit is {} GiB", image_.bytes(),
                             max_buffer_bytes >> 30);
    }

    void make_first_level() {
        if (!context_.size)
            throw InputError(node_.where(), "the image needs a 'size' or a 'file'");
        context_.format = image_.format = context_.format.value_or(rgba8);
        image_.size = *context_.size;
        check_shape();
        if (const Node* values = node_.find("values"))
            result_.bytes = read_texel_values(*values, context_).bytes;
        else if (const Node* fill = node_.find("fill"))
            result_.bytes = filled_image(image_, read_colour(*fill, image_.format)).bytes;
    }

    void read_files() {
        const Node* levels = node_.find("levels");
        const std::span<const Node> all = levels ? levels->one_or_more() : std::span(node_.find("file"), 1);
        if (all.empty())
            levels->fail_expecting("a list of files, from the largest level");
        for (unsigned number = 0; number < all.size(); ++number) {
            if (number > last_possible_level(image_))
                throw InputError(all[number].where(), "the level before this one is already a single texel");
            const Extent size = read_level(all[number], number == 0 ? context_.size : image_.level(number).size);
            image_.size = number == 0 ? size : image_.size;
            image_.last_level = static_cast<uint8_t>(number);
        }
    }

    // One file, or one for each layer or face.
    Extent read_level(const Node& level, std::optional<Extent> wanted) {
        const std::span<const Node> files = level.one_or_more();
        if (files.empty())
            level.fail_expecting("a file, or one for each layer");
        TexelContext context = context_;
        context.size = wanted;
        if (wanted && files.size() > 1)
            (*context.size)[2] = 1;
        Extent size{};
        for (const Node& file : files) {
            Texels texels = read_texel_file(file, context);
            if (size[2] != 0 && (texels.size[0] != size[0] || texels.size[1] != size[1]))
                throw InputError(file.where(), "this has {} x {} texels, but the layer before it {} x {}",
                                 texels.size[0], texels.size[1], size[0], size[1]);
            size = {texels.size[0], texels.size[1], size[2] + texels.size[2]};
            context.format = context_.format = image_.format = texels.format;
            if (result_.bytes.empty())
                result_.bytes = std::move(texels.bytes);
            else
                result_.bytes += texels.bytes;
            if (result_.bytes.size() > max_buffer_bytes)
                throw InputError(file.where(), "the image passes the limit of {} GiB", max_buffer_bytes >> 30);
            result_.files.push_back(read_input_path(file));
        }
        if (wanted && size != *wanted)
            throw InputError(level.where(), "this has {} x {} x {} texels, but must have {} x {} x {}", size[0],
                             size[1], size[2], (*wanted)[0], (*wanted)[1], (*wanted)[2]);
        return size;
    }

    const Node& node_;
    TexelContext context_;
    ImageData result_;
    sim::Image& image_ = result_.image;
};

}

Dimension dimension_of(const ImageBinding& binding) {
    return binding.dimension == ImageBinding::Dimension::rectangle ? Dimension::two : Dimension(binding.dimension);
}

std::string kind_name(Dimension dimension, bool is_array) {
    return std::array{"1D", "2D", "3D", "cube"}[size_t(dimension)] + std::string(is_array ? " array" : "");
}

ImageData read_image(const Node& node, const ImageBinding* declared, Api api) {
    return ImageReader(node, declared, api).read();
}

ImageData filled_image(const sim::Image& image, const sim::Element& colour) {
    ImageData data{.image = image};
    resize_large(data.bytes, image.bytes());
    repeat_into(data.bytes, encode_texel(image.format, colour));
    return data;
}

}
