#include "driver/data/file_formats.hpp"

#include "driver/paths.hpp"

#include <algorithm>
#include <ranges>

namespace lanewise::driver {
namespace {

// Raw data has no conventional extension (.raw, .bin, .dat, .f32, none), so it is the formats that are listed.
constexpr std::string_view format_extensions =
    // Text, tables and documents.
    "txt text log md rst csv tsv tab psv json jsonl ndjson geojson xml html htm yaml yml toml ini cfg hex b64 "
    "xls xlsx xlsm xlsb ods numbers doc docx odt rtf pdf ps eps tex sql db sqlite sqlite3 dbf arff mtx "
    // Arrays, tensors and serialized objects.
    "npy npz mat h5 hdf hdf5 he5 nc nc4 cdf fits fit parquet feather arrow orc avro pkl pickle joblib pt pth ckpt "
    "safetensors gguf ggml onnx pb tflite keras zarr rds rda rdata sav dta jld jld2 msgpack cbor bson idx "
    "nii nrrd mha mhd dcm vtk vti vtu vtp vdb nvdb "
    // Images.
    "png apng jpg jpeg jpe jfif jp2 jxl jxr bmp dib tga gif webp avif heic heif tif tiff exr hdr rgbe pic pfm pbm pgm "
    "ppm pnm pam pcx psd xcf xpm ico svg qoi dng cr2 nef ktx ktx2 dds pvr astc pkm basis "
    // Meshes, scenes and point clouds.
    "obj mtl ply stl off gltf glb fbx dae 3ds 3mf x3d wrl blend abc usd usda usdc usdz step stp iges dxf msh "
    "pcd xyz pts las laz e57 splat vox "
    // Audio, video and fonts.
    "wav wave aif aiff au flac mp3 ogg oga opus m4a aac mid midi mp4 m4v mov avi mkv webm mpg mpeg wmv y4m ttf otf "
    // Archives.
    "zip gz gzip tgz bz2 xz zst lz4 lzma br 7z rar tar "
    // Programs and their sources.
    "c cc cpp cxx h hpp py ipynb js ts rs m sh cu cl comp vert frag glsl hlsl wgsl metal spv spvasm s asm "
    "o a so dll exe elf co hsaco wasm";

}

bool has_format_extension(const std::string& path) {
    const std::string extension = extension_of(path);
    const auto is_match = [&](auto listed) {
        return std::string_view(listed) == std::string_view(extension).substr(1);
    };
    return !extension.empty() && std::ranges::any_of(format_extensions | std::views::split(' '), is_match);
}

void require_raw_extension(const std::string& path, std::string_view supported, const Location& location) {
    if (has_format_extension(path))
        throw InputError(location, "{} files are not supported; use {}, or .raw for raw bytes", extension_of(path),
                         supported);
}

}
