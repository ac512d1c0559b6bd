#include "driver/launch/machine.hpp"
#include "driver/launch/si_registers.hpp"
#include "isa/object/object_file.hpp"
#include "isa/si/abi.hpp"
#include "isa/si/assembler/assembler.hpp"
#include "isa/si/encoding.hpp"
#include "isa/si/printer.hpp"
#include "isa/si/syntax.hpp"
#include "simulator/descriptor.hpp"
#include "simulator/si/image_descriptor.hpp"

#include <algorithm>
#include <set>

namespace lanewise::driver {
namespace {

using Source = sim::ScalarStart::Source;

// Wide scalar loads may read this far past the end of what they reach by address.
constexpr size_t block_padding = 64;

uint64_t add_descriptor_table(const ShaderResources& resources, sim::Memory& memory) {
    std::string table;
    const auto add = [&](std::span<const uint32_t> words) { table.append(object::bytes_of(words)); };
    for (const BlockPlace& block : resources.blocks)
        add(sim::BufferDescriptor::raw(block.address, static_cast<uint32_t>(block.size)).words);
    for (const sim::BoundBuffer& input : resources.vertex_inputs)
        add(sim::si::encode_vertex_buffer(input.address, input.bytes, input.stride, input.format));
    for (const auto& [image, sampler] : resources.images) {
        add(sim::si::encode_image(image));
        add(sim::si::encode_sampler(sampler));
    }
    return memory.add("the descriptor table", table.append(block_padding, '\0'));
}

class SiMachine : public Machine {
public:
    void start_compiled_shader(const Program& program, sim::Launch& launch, const ShaderResources& resources,
                               sim::Memory& memory) const override {
        const std::vector<Block>& declared = program.interface->blocks;
        const auto push = std::ranges::find(declared, Block::Kind::push_constant, &Block::kind);
        uint64_t push_address = 0;
        if (push != declared.end()) {
            const BlockPlace place = resources.blocks[static_cast<size_t>(push - declared.begin())];
            push_address =
                memory.add("the push constants", std::string(memory.view(place.address)).append(block_padding, '\0'));
        }
        set_number(launch, si::abi::descriptor_table, 2, add_descriptor_table(resources, memory));
        set_number(launch, si::abi::push_constants, 2, push_address);
        set_words(launch, si::abi::scratch_descriptor, sim::BufferDescriptor::scratch().words);
        const Stage stage = program.header.stage;
        launch.scalars.push_back({.index = si::abi::scratch_offset(stage), .source = Source::scratch_offset});
        if (stage == Stage::fragment)
            launch.scalars.push_back({.index = si::abi::primitive_mask, .source = Source::primitive_mask});
        if (stage != Stage::compute)
            return;
        set_words(launch, si::abi::group_count, launch.groups);
        launch.scalars.push_back({.index = si::abi::group_id, .source = Source::group_id_x});
        launch.scalars.push_back({.index = si::abi::group_id + 1, .source = Source::group_id_y});
        launch.scalars.push_back({.index = si::abi::group_id + 2, .source = Source::group_id_z});
    }

    void start_register(sim::Launch& launch, const Node::Entry& entry, PreparedJob& job) const override {
        const std::optional<RegisterName> name = find_registers(entry.name());
        if (!name)
            entry.key.fail_expecting("a register such as s4, 's[0:3]', vcc, exec, m0, scc or v3");
        if (name->is_condition_code) {
            launch.scc = read_flag(entry.value);
            return;
        }
        if (name->is_vector)
            return start_vector_registers(launch, *name, entry, job);
        if (std::ranges::any_of(launch.scalars,
                                [&](const sim::ScalarStart& start) { return start.index - name->first < name->count; }))
            throw InputError(entry.key.where(), "{} overlaps a register that already has a value", entry.name());
        start_scalars(launch, *name, entry.value, job);
    }

    std::vector<Resource> resources() const override {
        return {{"vgprs", &ProgramHeader::vgprs, 1, si::max_vgprs}, {"sgprs", &ProgramHeader::sgprs, 1, si::max_sgprs}};
    }

    std::optional<RegisterName> find_registers(std::string_view name) const override {
        const std::optional<si::RegisterRange> range = si::parse_registers(name);
        if (!range || !si::registers_exist(*range))
            return std::nullopt;
        if (range->first.is_vgpr())
            return RegisterName{true, range->first.index(), range->count};
        if (range->first == si::scc)
            return RegisterName{.is_condition_code = true};
        return range->first.is_scalar_register() ? std::optional(RegisterName{false, range->first.code(), range->count})
                                                 : std::nullopt;
    }

    std::vector<std::string> registers_written_by(const Program& program) const override {
        std::set<unsigned> codes;
        for (std::span<const uint32_t> words = program.code; !words.empty();) {
            const si::Decoded decoded = si::decode(words);
            words = words.subspan(decoded.words);
            for (const si::RegisterRange range :
                 decoded.problem.empty() ? si::registers_written(decoded.instruction) : si::RegisterList{}) {
                for (unsigned i = 0; i < range.count && (range.first.is_sgpr() || range.first.is_vgpr()); ++i)
                    codes.insert(range.first.code() + i);
            }
        }
        std::vector<std::string> names;
        for (const unsigned code : codes)
            names.push_back(si::print({si::Operand(code), 1}));
        return names;
    }

    std::pair<std::string_view, std::string_view> example_registers() const override {
        return {"{'s[0:3]': data}", "a descriptor for the buffer; v0-v2 hold the local id"};
    }
};

}

const Machine& si_machine() {
    static const SiMachine machine;
    return machine;
}

}
