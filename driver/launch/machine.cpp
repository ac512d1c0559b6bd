#include "driver/launch/machine.hpp"

#include "driver/prepare/pointers.hpp"
#include "isa/launch_registers.hpp"
#include "isa/object/object_file.hpp"

#include <algorithm>

namespace lanewise::driver {
namespace {

// What a header can state. The simulator refuses what it cannot run.
constexpr uint32_t max_lds_bytes = 64 * 1024;
constexpr uint32_t max_scratch_bytes = 256 * 1024;

std::optional<uint32_t> agreed_value(const Node* given, std::optional<uint32_t> stated, uint32_t min, uint32_t max) {
    const auto value = given ? std::optional(static_cast<uint32_t>(read_count(*given, min, max))) : stated;
    if (stated && value != stated)
        throw InputError(given->where(), "the shader's own header says that this is {}", *stated);
    return value;
}

// A pair of registers holds 64-bit numbers, unless a type says otherwise.
std::vector<uint32_t> vector_words(RegisterName name, const Node::Entry& entry, uint32_t invocations,
                                   PreparedJob& job) {
    if (is_pointer(entry.value))
        return read_pointer(entry.value, job);
    const uint8_t bytes = name.count == 2 ? 8 : 4;
    Node node = entry.value;
    if (!node.is_map()) {
        const std::span<const Node> items = entry.value.one_or_more();
        node.kind = Node::Kind::list;
        node.list = {items.begin(), items.end()};
    }
    node.refuse_unknown_keys(contents_keys);
    const Node* numbers = numbers_in(node);
    const Contents contents =
        read_contents(node, {.name = entry.name(),
                             .type = numbers ? apparent_type(*numbers, bytes) : NumberType{.bytes = bytes},
                             .bytes = 4 * name.count * invocations});
    if (contents.type->bytes != 4 && contents.type->bytes != bytes)
        throw InputError(entry.value.where(), "a register holds 32-bit values, not {}", contents.type->name());
    job.inputs.push_back(contents.file);
    return object::words_of(contents.bytes);
}

}

const Machine& machine_of(const Target& target) {
    return target.generation == Generation::gfx6 ? si_machine() : r600_machine();
}

void apply_resources(Program& program, const Node& resources) {
    std::vector<Resource> known = machine_of(program.target).resources();
    known.push_back({"lds", &ProgramHeader::lds_bytes, 0, max_lds_bytes});
    Keys keys{"scratch"};
    ProgramHeader& header = program.header;
    for (const LaunchRegister& raw : launch_registers()) {
        if (program.target.generation < raw.first || program.target.generation > raw.last)
            continue;
        if (const Node* value = resources.find(raw.name))
            raw.apply(static_cast<uint32_t>(read_count(*value, 0, UINT32_MAX)), header);
        keys.push_back(raw.name);
    }
    for (const Resource& resource : known) {
        header.*resource.member =
            agreed_value(resources.find(resource.key), header.*resource.member, resource.min, resource.max);
        keys.push_back(resource.key);
    }
    const auto scratch = header.scratch_bytes == 0 ? std::nullopt : std::optional(header.scratch_bytes);
    header.scratch_bytes = agreed_value(resources.find("scratch"), scratch, 0, max_scratch_bytes).value_or(0);
    resources.entries("limits by name, such as {lds: 512}");
    resources.refuse_unknown_keys(keys);
}

void start_vector_registers(sim::Launch& launch, RegisterName name, const Node::Entry& entry, PreparedJob& job) {
    if (std::ranges::any_of(launch.vectors, [&](const auto& start) { return start.index - name.first < name.count; }))
        throw InputError(entry.key.where(), "{} already has a value", entry.name());
    const uint32_t invocations = launch.invocations_per_group();
    const std::vector<uint32_t> words = vector_words(name, entry, invocations, job);
    const size_t lanes = words.size() % name.count == 0 ? words.size() / name.count : 0;
    if (lanes != 1 && lanes != wave_size && lanes != invocations)
        throw InputError(entry.value.where(), "give 1 value, {} for a wave or {} for the workgroup, not {}", wave_size,
                         invocations, static_cast<double>(words.size()) / name.count);
    for (uint32_t part = 0; part < name.count; ++part) {
        sim::VectorStart& start = launch.vectors.emplace_back(sim::VectorStart{name.first + part});
        for (size_t lane = 0; lane < lanes; ++lane)
            start.values.push_back(words[lane * name.count + part]);
    }
}

std::optional<std::string> register_bytes(const sim::Registers& registers, RegisterName name, unsigned lanes) {
    std::string bytes;
    const auto append = [&](uint32_t word) { bytes.append(reinterpret_cast<const char*>(&word), sizeof word); };
    if (name.is_condition_code) {
        append(registers.scc ? 1 : 0);
        return bytes;
    }
    if (name.first + name.count > (name.is_vector ? registers.vectors.size() : registers.scalars.size()))
        return std::nullopt;
    for (unsigned lane = 0; lane < (name.is_vector ? lanes : 1); ++lane) {
        for (uint32_t i = name.first; i < name.first + name.count; ++i)
            append(name.is_vector ? registers.vectors[i][lane] : registers.scalars[i]);
    }
    return bytes;
}

}
