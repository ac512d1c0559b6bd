#include "driver/prepare/pointers.hpp"

#include "driver/graphics/image_binding.hpp"
#include "isa/object/object_file.hpp"
#include "simulator/descriptor.hpp"
#include "simulator/si/image_descriptor.hpp"

#include <algorithm>

namespace lanewise::driver {
namespace {

constexpr uint32_t max_stride = 0x3fff;

uint64_t count_or(const Node& value, std::string_view key, uint64_t max, uint64_t otherwise) {
    return value.find(key) ? read_count(*value.find(key), 0, max) : otherwise;
}

std::vector<uint32_t> as_list(std::span<const uint32_t> words) { return {words.begin(), words.end()}; }

std::vector<uint32_t> descriptor_of(const Node& value, uint64_t address, uint64_t bytes) {
    const auto stride = static_cast<uint32_t>(count_or(value, "stride", max_stride, 0));
    const auto records = static_cast<uint32_t>(count_or(value, "records", UINT32_MAX, bytes / std::max(stride, 1U)));
    const Node* swizzle = value.find("swizzle");
    auto [low, high, size, last] = sim::BufferDescriptor::raw(address, records).words;
    if (const Node* format = value.find("format"))
        last =
            blaming(format->where(), [&] { return sim::si::encode_vertex_buffer(0, 0, 0, read_format(*format))[3]; });
    high |= stride << 16 | (swizzle && read_flag(*swizzle) ? 1U << 31 : 0);
    return {low, high, size, static_cast<uint32_t>(count_or(value, "word3", UINT32_MAX, last))};
}

}

bool is_pointer(const Node& value) {
    return value.find("address") || value.find("descriptor") || value.find("image") || value.find("sampler");
}

std::vector<uint32_t> read_pointer(const Node& value, const PreparedJob& job) {
    if (!is_pointer(value))
        value.fail_expecting("{address: BUFFER}, {descriptor: BUFFER}, {image: IMAGE} or {sampler: NAME}");
    if (const Node* image = value.find("image"); image || value.find("sampler")) {
        value.refuse_unknown_keys({image ? "image" : "sampler"});
        return image ? as_list(sim::si::encode_image(*image_named(*image, job).image))
                     : as_list(sim::si::encode_sampler(sampler_named(*value.find("sampler"), job)));
    }
    const bool is_descriptor = value.find("descriptor");
    value.refuse_unknown_keys(is_descriptor
                                  ? Keys{"descriptor", "offset", "stride", "records", "swizzle", "word3", "format"}
                                  : Keys{"address", "offset"});
    const Node& name = *value.find(is_descriptor ? "descriptor" : "address");
    const Buffer& buffer = job.buffer(name.text("a buffer's name"), name.where());
    const uint64_t offset = count_or(value, "offset", buffer.size, 0), address = buffer.address + offset;
    if (is_descriptor)
        return descriptor_of(value, address, buffer.size - offset);
    return {static_cast<uint32_t>(address), static_cast<uint32_t>(address >> 32)};
}

void write_pointers(const Node& pointers, const Buffer& buffer, PreparedJob& job) {
    for (const Node::Entry& entry : pointers.entries("pointers by byte offset, such as {0: {descriptor: data}}")) {
        const uint64_t offset = read_count(entry.key, 0, UINT32_MAX);
        const std::vector<uint32_t> words = read_pointer(entry.value, job);
        if (offset + 4 * words.size() > buffer.size)
            throw InputError(entry.key.where(), "this ends at byte {}, but '{}' has only {}", offset + 4 * words.size(),
                             buffer.name, buffer.size);
        std::ranges::copy(object::bytes_of(words), job.memory.bytes(buffer.address).subspan(offset).begin());
    }
}

}
