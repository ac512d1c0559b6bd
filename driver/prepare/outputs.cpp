#include "driver/prepare/outputs.hpp"

#include "driver/data/file_formats.hpp"
#include "driver/data/npy.hpp"
#include "driver/graphics/image_files.hpp"
#include "driver/job/load.hpp"
#include "driver/paths.hpp"
#include "support/files.hpp"

#include <algorithm>
#include <filesystem>

namespace lanewise::driver {
namespace {

namespace fs = std::filesystem;

// The file that a job's `save` means by `name`. Throws at `where` if that is not one that a job may write.
std::string saved_path(const std::string& folder, const std::string& name, const Location& where) {
    const fs::path path = fs::path(folder) / name;
    std::error_code failure, ignored;
    const fs::path base = fs::weakly_canonical(fs::absolute(fs::path(folder) / "."), ignored);
    const fs::path target = fs::weakly_canonical(fs::absolute(path), failure);
    if (failure || name.contains('\0'))
        throw InputError(where, "'{}' cannot be the name of a file", name);
    const fs::path inside = target.lexically_relative(base);
    if (inside.empty() || *inside.begin() == ".." || std::ranges::contains(fs::path(name), ".."))
        throw InputError(where, "a job saves only inside its own folder or --output-dir, and '{}' leads outside", name);
    // Hidden files hold the settings of shells and of git, which can name commands to run.
    const auto is_hidden = [](const fs::path& part) { return part.string().starts_with('.') && part != "."; };
    if (std::ranges::any_of(inside, is_hidden))
        throw InputError(where, "a job cannot save to a hidden file or folder, as '{}' is", name);
    const std::optional<ShaderKind> kind = shader_kind(target);
    if (is_named_like_job(target) || (kind && kind != ShaderKind::binary))
        throw InputError(where, "'{}' is named like a job or a shader; save to a .npy, .png or .raw file", name);
    if (fs::is_other(fs::status(target, ignored)))
        throw InputError(where, "'{}' is not a plain file", name);
    return path;
}

void make_folders_for(const std::string& file, const Location& where) {
    std::error_code failure;
    if (fs::create_directories(fs::absolute(file).parent_path(), failure); failure)
        throw InputError(where, "cannot make the folder for '{}': {}", file, failure.message());
}

void check_output(const Output& output, std::span<const Output> earlier, const PreparedJob& job) {
    const bool is_image = job.buffer(output.buffer, output.where).image.has_value();
    const std::string extension = extension_of(output.path);
    if (!is_image && extension == ".png")
        throw InputError(output.where,
                         "only an image can be saved as a picture; a buffer goes to a .npy or a raw file");
    if (extension != ".npy" && extension != ".png")
        require_raw_extension(output.path, is_image ? ".png or .npy" : ".npy", output.where);
    refuse_overwriting(output.path, job.inputs, output.where);
    if (std::ranges::any_of(earlier, [&](const Output& other) { return same_file(other.path, output.path); }))
        throw InputError(output.where, "two buffers are saved to '{}'", output.path);
    if (is_folder(output.path) || !is_folder(path_beside(output.path, ".")))
        throw InputError(output.where, "'{}' is not a file in a folder that exists", output.path);
}

// Mixed types go as words, and what is no whole number of those as bytes.
NumberType saved_type(const Buffer& buffer) {
    const NumberType type = buffer.type ? *buffer.type : common_type(*buffer.layout).value_or(u32_type);
    return buffer.size % type.bytes == 0 ? type : NumberType{.bytes = 1};
}

// The array has the shape of the one that the buffer came from, or else that of the layout, without its padding.
void save_array(const std::string& path, const Buffer& buffer, std::string_view bytes) {
    const NumberType type = buffer.array ? buffer.array->type : saved_type(buffer);
    const std::optional<ArrayLayout> layout =
        buffer.layout && !buffer.type ? ArrayLayout::create(*buffer.layout) : std::nullopt;
    const std::optional<Shape> shape = buffer.array ? buffer.array->shape
                                       : layout     ? layout->get_shape(bytes.size())
                                                    : std::nullopt;
    std::string converted;
    if (layout && shape && layout->has_padding()) {
        bytes = converted = layout->remove_padding(bytes);
    } else if (buffer.is_big_endian) {
        bytes = converted = bytes;
        reverse_byte_order(converted, type);
    }
    write_file(path, format_npy_header(type, bytes.size(), shape.value_or(Shape())), bytes);
}

}

void place_outputs(PreparedJob& job, const PrepareOptions& options) {
    std::vector<Output>& outputs = job.job.outputs;
    const std::string folder = options.output_folder.empty() ? path_beside(job.job.path, "") : options.output_folder;
    for (Output& output : outputs) {
        output.path = saved_path(folder, output.path, output.where);
        if (!options.output_folder.empty())
            make_folders_for(output.path, output.where);
    }
    if (!options.output.empty() && job.picture.empty())
        throw InputError({job.job.path}, "this writes to no image, so there is no picture to save");
    if (!options.output.empty())
        outputs.push_back({job.picture, {}, options.output});
    for (size_t index = 0; index < outputs.size(); ++index)
        check_output(outputs[index], std::span(outputs).first(index), job);
}

void save_output(const Output& output, const PreparedJob& job, const sim::Memory& memory) {
    const Buffer& buffer = job.buffer(output.buffer);
    const std::string_view bytes = memory.view(buffer.address);
    if (buffer.image)
        save_image(output.path, *buffer.image, bytes, job.api);
    else if (extension_of(output.path) == ".npy")
        save_array(output.path, buffer, bytes);
    else
        write_file(output.path, bytes);
}

std::string folder_for_job(const std::string& output_folder, const std::string& job) {
    fs::path folder = output_folder;
    for (const fs::path& part : fs::path(job).lexically_normal().relative_path())
        folder /= part == ".." ? "__" : part;
    return folder.replace_extension();
}

}
