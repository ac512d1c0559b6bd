#include "support/png.hpp"

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/large_bytes.hpp"

#include <png.h>

#include <vector>

namespace lanewise {
namespace {

constexpr size_t channels = 4;
constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";
constexpr size_t best_compression = 1032; // of deflate

void check_size(const std::string& path, int64_t width, int64_t height) {
    if (width < 1 || height < 1 || width > max_picture_side || height > max_picture_side)
        throw InputError({path}, "a picture's sides are 1 to {} pixels, not {} x {}", max_picture_side, width, height);
}

// libpng's simpler interface would convert gamma, and a texture's numbers have to stay as they are.
class Reader {
public:
    Reader(std::string_view file, const std::string& path) : rest_(file), path_(path) {
        if (!info_)
            throw std::bad_alloc();
        png_set_read_fn(png_, this, [](png_structp png, png_bytep bytes, size_t count) {
            std::string_view& rest = static_cast<Reader*>(png_get_io_ptr(png))->rest_;
            if (count > rest.size())
                fail(png, "");
            rest.remove_prefix(rest.copy(reinterpret_cast<char*>(bytes), count));
        });
    }
    Reader(const Reader&) = delete;
    ~Reader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Picture read(bool keeps_16_bits) {
        png_read_info(png_, info_);
        Picture picture{png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
        check_size(path_, picture.width, picture.height);
        if (png_get_rowbytes(png_, info_) * picture.height > rest_.size() * best_compression)
            fail(png_, "");
        picture.component_bytes = keeps_16_bits && png_get_bit_depth(png_, info_) == 16 ? 2 : 1;
        (picture.component_bytes == 2 ? png_set_swap : png_set_strip_16)(png_);
        png_set_expand(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
        const size_t row_bytes = picture.width * channels * picture.component_bytes;
        resize_large(picture.rgba, row_bytes * picture.height);
        std::vector<png_bytep> rows;
        for (size_t row = 0; row < picture.height; ++row)
            rows.push_back(reinterpret_cast<png_bytep>(&picture.rgba[row * row_bytes]));
        png_read_image(png_, rows.data());
        return picture;
    }

private:
    [[noreturn]] static void fail(png_structp png, const char* /*cause*/) {
        throw InputError({static_cast<Reader*>(png_get_error_ptr(png))->path_},
                         "this PNG file is damaged or cut short");
    }

    std::string_view rest_;
    const std::string& path_;
    png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, const char*) {});
    png_infop info_ = png_create_info_struct(png_);
};

class Writer {
public:
    Writer() {
        if (!info_)
            throw std::bad_alloc();
        const auto append = [](png_structp png, png_bytep bytes, size_t count) {
            static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(bytes), count);
        };
        png_set_write_fn(png_, &file_, append, [](png_structp) {});
    }
    Writer(const Writer&) = delete;
    ~Writer() { png_destroy_write_struct(&png_, &info_); }

    // Trying every filter at the usual level takes longer than most draws do.
    std::string write(uint32_t width, uint32_t height, const PictureRows& rows) {
        png_set_filter(png_, 0, PNG_FILTER_UP);
        png_set_compression_level(png_, 2);
        png_set_IHDR(png_, info_, width, height, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_write_info(png_, info_);
        for (uint32_t row = 0; row < height; ++row)
            png_write_row(png_, reinterpret_cast<png_const_bytep>(rows(row).data()));
        png_write_end(png_, info_);
        return std::move(file_);
    }

private:
    [[noreturn]] static void fail(png_structp /*png*/, const char* cause) { throw std::runtime_error(cause); }

    std::string file_;
    png_structp png_ = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
    png_infop info_ = png_create_info_struct(png_);
};

}

Picture read_png(const std::string& path, bool keeps_16_bits) {
    const std::string file = read_bytes(path, size_t{2} << 30);
    if (!file.starts_with(signature))
        throw InputError({path}, "this is not a PNG file");
    return Reader(file, path).read(keeps_16_bits);
}

void write_png(const std::string& path, const Picture& picture) {
    check_size(path, picture.width, picture.height);
    if (picture.rgba.size() != size_t{picture.width} * picture.height * channels)
        throw std::logic_error("a picture's bytes do not match its size");
    const size_t row_bytes = picture.width * channels;
    write_png(path, picture.width, picture.height,
              [&](uint32_t row) { return picture.rgba.substr(row * row_bytes, row_bytes); });
}

void write_png(const std::string& path, uint32_t width, uint32_t height, const PictureRows& rows) {
    check_size(path, width, height);
    write_file(path, Writer().write(width, height, rows));
}

}
