#include "driver/graphics/image_binding.hpp"
#include "driver/launch/machine.hpp"
#include "isa/r600/abi.hpp"
#include "isa/r600/encoding.hpp"
#include "isa/r600/printer.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <charconv>
#include <set>

namespace lanewise::driver {
namespace {

namespace abi = r600::abi;

constexpr uint32_t max_stack_entries = 255;
constexpr uint32_t max_stride = 2047;

// A numbered place in the chip's state where a buffer can be bound.
struct SlotKind {
    std::string_view prefix;
    std::vector<sim::BoundBuffer> sim::Launch::* bound;
    uint32_t count;
};

constexpr std::array<SlotKind, 3> slot_kinds{{{"resource", &sim::Launch::fetch_resources, abi::max_resources},
                                              {"rat", &sim::Launch::rats, abi::max_rats},
                                              {"cb", &sim::Launch::constant_banks, abi::constant_banks}}};

// The number between `prefix` and the last `suffix` characters.
std::optional<uint32_t> number_in(std::string_view name, std::string_view prefix, size_t suffix = 0) {
    if (!lower_case(name).starts_with(prefix) || name.size() < prefix.size() + suffix)
        return std::nullopt;
    uint32_t number = 0;
    const auto [stop, error] = std::from_chars(name.begin() + prefix.size(), name.end() - suffix, number);
    return error == std::errc{} && stop == name.end() - suffix ? std::optional(number) : std::nullopt;
}

void bind_slot(sim::Launch& launch, const SlotKind& kind, uint32_t slot, const Node::Entry& entry,
               const PreparedJob& job) {
    if (std::ranges::contains(launch.*kind.bound, slot, &sim::BoundBuffer::slot))
        throw InputError(entry.key.where(), "{} already has a buffer", entry.name());
    const bool has_stride = kind.bound == &sim::Launch::fetch_resources && entry.value.find("buffer");
    entry.value.refuse_unknown_keys({"buffer", "stride", "format"});
    const Node& name = has_stride ? *entry.value.find("buffer") : entry.value;
    const Buffer& buffer = job.buffer(name.text("a buffer's name"), name.where());
    if (buffer.image && kind.bound != &sim::Launch::constant_banks)
        return (kind.bound == &sim::Launch::rats ? launch.image_rats : launch.textures)
            .push_back({slot, *buffer.image});
    sim::BoundBuffer bound{slot, buffer.address, static_cast<uint32_t>(buffer.size)};
    if (const Node* stride = entry.value.find("stride"))
        bound.stride = static_cast<uint32_t>(read_count(*stride, 1, max_stride));
    if (const Node* format = entry.value.find("format"))
        bound.format = read_format(*format);
    if (buffer.is_big_endian)
        bound.format.byte_swap = byte_swap_for(buffer);
    (launch.*kind.bound).push_back(bound);
}

void bind_images(sim::Launch& launch, const ShaderInterface& interface, std::span<const SampledImage> images) {
    for (uint32_t slot = 0; const abi::ImageSlots& slots : abi::image_slots(interface)) {
        const auto& [image, sampler] = images[slot];
        launch.textures.push_back({abi::image_resource(interface, slot++), image});
        if (slots.rat)
            launch.image_rats.push_back({*slots.rat, image});
        if (slots.sampler)
            launch.samplers.push_back({*slots.sampler, sampler});
    }
}

std::string launch_constants(const sim::Launch& launch, std::span<const BlockPlace> blocks) {
    const size_t dwords = abi::first_block_size_dword + blocks.size();
    std::string bytes((dwords + r600::channels - 1) / r600::channels * r600::channels * 4, '\0');
    for (size_t axis = 0; axis < launch.groups.size(); ++axis)
        store(bytes, 4 * (abi::group_count_dword + axis), u32_type, launch.groups[axis]);
    for (size_t slot = 0; slot < blocks.size(); ++slot)
        store(bytes, 4 * (abi::first_block_size_dword + slot), u32_type, blocks[slot].size);
    return bytes;
}

void add_channels_written(const r600::CfInstruction& cf, std::set<std::pair<unsigned, unsigned>>& written) {
    for (const r600::Group& group : cf.groups) {
        for (const r600::AluInstruction& alu : group.instructions) {
            if (alu.write && info(alu.op).has_result())
                written.emplace(alu.dst_gpr, alu.dst_channel);
        }
    }
    for (const r600::FetchInstruction& fetch : cf.fetches) {
        for (unsigned channel = 0; channel < r600::channels; ++channel) {
            if (fetch.dst_swizzle[channel] != r600::pick::masked)
                written.emplace(fetch.dst_gpr, channel);
        }
    }
}

class R600Machine : public Machine {
public:
    void start_compiled_shader(const Program& program, sim::Launch& launch, const ShaderResources& resources,
                               sim::Memory& memory) const override {
        const ShaderInterface& interface = *program.interface;
        const std::vector<BlockPlace>& blocks = resources.blocks;
        const std::string constants = launch_constants(launch, blocks);
        launch.constant_banks.push_back(
            {0, memory.add("the launch's constants", constants), static_cast<uint32_t>(constants.size())});
        const std::vector<abi::Binding> bindings = abi::bindings(interface);
        for (uint32_t slot = 0; slot < blocks.size(); ++slot) {
            const auto as = [&](uint32_t number) {
                return sim::BoundBuffer{number, blocks[slot].address, static_cast<uint32_t>(blocks[slot].size)};
            };
            launch.fetch_resources.push_back(as(slot));
            if (bindings[slot].rat)
                launch.rats.push_back(as(*bindings[slot].rat));
            if (bindings[slot].bank)
                launch.constant_banks.push_back(as(*bindings[slot].bank));
        }
        bind_images(launch, interface, resources.images);
        for (uint32_t slot = 0; const sim::BoundBuffer& input : resources.vertex_inputs)
            launch.fetch_resources.emplace_back(input).slot = abi::vertex_resource(interface, slot++);
    }

    void start_register(sim::Launch& launch, const Node::Entry& entry, PreparedJob& job) const override {
        if (const std::optional<RegisterName> name = find_registers(entry.name()))
            return start_vector_registers(launch, *name, entry, job);
        const bool is_old = r600::traits_of(job.target.generation).has_old_encoding;
        for (const SlotKind& kind : slot_kinds) {
            const std::optional<uint32_t> slot = number_in(entry.name(), kind.prefix);
            const uint32_t count =
                kind.count + (is_old && kind.bound == &sim::Launch::fetch_resources ? abi::fetch_shader_resources : 0);
            if (slot >= count)
                throw InputError(entry.key.where(), "the last is {}{}", kind.prefix, count - 1);
            if (slot)
                return bind_slot(launch, kind, *slot, entry, job);
        }
        if (is_old && lower_case(entry.name()) == "constants")
            return bind_slot(launch, slot_kinds.back(), abi::constant_file_bank, entry, job);
        if (const std::optional<uint32_t> slot = number_in(entry.name(), "sampler"); slot && slot < abi::max_samplers)
            return launch.samplers.push_back({*slot, sampler_named(entry.value, job)});
        entry.key.fail_expecting("a channel such as R2.x, or a place such as resource0, rat0, cb0 or sampler0");
    }

    std::vector<Resource> resources() const override {
        return {{"gprs", &ProgramHeader::gprs, 1, r600::max_gprs},
                {"stack", &ProgramHeader::stack_entries, 0, max_stack_entries}};
    }

    std::optional<RegisterName> find_registers(std::string_view name) const override {
        const std::optional<uint32_t> gpr = number_in(name, "r", 2);
        if (!gpr || *gpr >= r600::max_gprs || name[name.size() - 2] != '.')
            return std::nullopt;
        const size_t channel = r600::channel_names.find(lower_case(name).back());
        return channel < r600::channels
                   ? std::optional(RegisterName{true, *gpr * r600::channels + static_cast<uint32_t>(channel)})
                   : std::nullopt;
    }

    std::vector<std::string> registers_written_by(const Program& program) const override {
        std::set<std::pair<unsigned, unsigned>> written;
        for (const r600::CfInstruction& cf : r600::decode(program.code, program.target.generation).code)
            add_channels_written(cf, written);
        std::vector<std::string> names;
        for (const auto& [gpr, channel] : written)
            names.push_back(r600::print(r600::Source::gpr(gpr, channel)));
        return names;
    }

    std::pair<std::string_view, std::string_view> example_registers() const override {
        return {"{resource0: data, rat0: data}", "to read and to write it; R0 is the local id, R1 the group id"};
    }
};

}

const Machine& r600_machine() {
    static const R600Machine machine;
    return machine;
}

}
