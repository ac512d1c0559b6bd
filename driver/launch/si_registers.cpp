#include "driver/launch/si_registers.hpp"

#include "driver/prepare/pointers.hpp"
#include "simulator/descriptor.hpp"

#include <algorithm>
#include <cctype>

namespace lanewise::driver {
namespace {

using Source = sim::ScalarStart::Source;

std::optional<Source> source_called(std::string_view name) {
    constexpr std::pair<std::string_view, Source> sources[] = {
        {"group_id.x", Source::group_id_x},         {"group_id.y", Source::group_id_y},
        {"group_id.z", Source::group_id_z},         {"group_info", Source::group_info},
        {"primitive_mask", Source::primitive_mask}, {"scratch_offset", Source::scratch_offset}};
    const auto* found = std::ranges::find(sources, name, &std::pair<std::string_view, Source>::first);
    return found == std::end(sources) ? std::nullopt : std::optional(found->second);
}

void start_from_name(sim::Launch& launch, RegisterName registers, const Node& value, const PreparedJob& job) {
    const auto need = [&](bool fits, std::string_view what) {
        if (!fits)
            throw InputError(value.where(), "'{}' goes in {}", value.scalar, what);
    };
    if (const std::optional<Source> source = source_called(value.scalar)) {
        need(registers.count == 1, "one SGPR");
        launch.scalars.push_back({.index = registers.first, .source = *source});
    } else if (value.scalar == "scratch_descriptor") {
        need(registers.count == 4, "four SGPRs");
        set_words(launch, registers.first, sim::BufferDescriptor::scratch().words);
    } else {
        const Buffer& buffer = job.buffer(value.scalar, value.where());
        need(!buffer.image, std::format("eight SGPRs as {{image: {0}}}, and four as {{sampler: {0}}}", buffer.name));
        need(registers.count == 2 || registers.count == 4, "four SGPRs as a descriptor, or two as an address");
        if (registers.count == 2)
            set_number(launch, registers.first, 2, buffer.address);
        else
            set_words(launch, registers.first,
                      sim::BufferDescriptor::raw(buffer.address, static_cast<uint32_t>(buffer.size)).words);
    }
}

uint32_t read_word(const Node& node) { return static_cast<uint32_t>(read_number(node, apparent_type(node, 4))); }

}

void set_words(sim::Launch& launch, uint32_t first, std::span<const uint32_t> words) {
    for (const uint32_t word : words)
        launch.scalars.push_back({first++, word});
}

void set_number(sim::Launch& launch, uint32_t first, uint32_t dwords, uint64_t bits) {
    const std::array words{static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
    set_words(launch, first, std::span(words).first(dwords));
}

void start_system_sgprs(sim::Launch& launch, PgmRsrc2 rsrc2) {
    uint32_t next = rsrc2.user_sgprs();
    for (const auto& [is_enabled, source] : {std::pair{rsrc2.has_group_id(0), Source::group_id_x},
                                             {rsrc2.has_group_id(1), Source::group_id_y},
                                             {rsrc2.has_group_id(2), Source::group_id_z},
                                             {rsrc2.has_group_info(), Source::group_info},
                                             {rsrc2.has_scratch_offset(), Source::scratch_offset}}) {
        if (is_enabled)
            launch.scalars.push_back({.index = next++, .source = source});
    }
}

void start_scalars(sim::Launch& launch, RegisterName registers, const Node& value, const PreparedJob& job) {
    const bool is_name = value.is_scalar() && !value.scalar.empty() &&
                         (std::isalpha(static_cast<unsigned char>(value.scalar[0])) != 0 ||
                          std::ranges::contains(job.buffers, value.scalar, &Buffer::name));
    if (is_name)
        return start_from_name(launch, registers, value, job);
    if (value.is_map()) {
        const std::vector<uint32_t> words = read_pointer(value, job);
        if (words.size() != registers.count)
            throw InputError(value.where(), "this takes {} SGPRs, not {}", words.size(), registers.count);
        return set_words(launch, registers.first, words);
    }
    if (value.is_scalar() && registers.count == 2)
        return set_number(launch, registers.first, 2, read_number(value, apparent_type(value, 8)));
    if (value.is_scalar() && registers.count == 1)
        return set_words(launch, registers.first, std::array{read_word(value)});
    if (value.list.size() != registers.count)
        value.fail_expecting(std::format("a buffer's name, or a list of {} values", registers.count));
    for (uint32_t i = 0; i < registers.count; ++i)
        start_scalars(launch, {.first = registers.first + i}, value.list[i], job);
}

}
