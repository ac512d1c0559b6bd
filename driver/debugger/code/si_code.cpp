#include "driver/debugger/code/code.hpp"
#include "isa/assembly/listing_writer.hpp"
#include "isa/si/encoding.hpp"
#include "isa/si/object_listing.hpp"
#include "isa/si/printer.hpp"

namespace lanewise::debugger {
namespace {

using si::Flag;
using si::Opcode;
using si::Slot;

constexpr uint32_t kernel_header_bytes = 256;

Place place_of(si::Operand operand) {
    return operand.is_vgpr() ? Place::vector(operand.index()) : Place::scalar(operand.code());
}

// The operand that names these registers. There is none for those that are implied.
si::OperandSpec spec_of(const si::Instruction& instruction, si::RegisterRange range, bool writes) {
    for (const si::OperandSpec& spec : info(instruction).profile.operands) {
        const bool is_result = spec.slot == Slot::dst || spec.slot == Slot::carry;
        if (is_result == writes && registers_in(instruction, spec.slot) == range)
            return spec;
    }
    return {};
}

ValueType type_of(si::OperandSpec spec, si::RegisterRange range) {
    if (spec.type == si::Type::f32 || spec.type == si::Type::f64)
        return spec.type == si::Type::f32 ? ValueType::f32 : ValueType::f64;
    return range.count == 2 && !range.first.is_vgpr() ? ValueType::mask : ValueType::bits;
}

void add_pick(Access& access, const si::Instruction& instruction, Slot slot) {
    const bool selects_lane =
        instruction.opcode == Opcode::v_readlane_b32 || instruction.opcode == Opcode::v_writelane_b32;
    if (access.first.has_lanes() && instruction.opcode == Opcode::v_readfirstlane_b32) {
        access.pick = Access::Pick::first_lane;
    } else if (access.first.has_lanes() && selects_lane) {
        const si::Operand lane = instruction.src[1];
        access.pick = Access::Pick::lane;
        if (lane.is_scalar_register())
            access.selector = place_of(lane);
        else
            access.lanes = lane_bit(constant_bits(lane, si::Type::b32, instruction.literal) % wave_size);
    } else if ((slot == Slot::src0 && info(instruction).has(Flag::relative_source)) ||
               (slot == Slot::dst && info(instruction).has(Flag::relative_destination))) {
        access.pick = Access::Pick::register_;
        access.selector = place_of(si::m0);
    }
}

std::vector<Access> accesses_of(const si::Instruction& instruction) {
    std::vector<Access> accesses;
    for (const bool writes : {false, true}) {
        for (const si::RegisterRange range : writes ? registers_written(instruction) : registers_read(instruction)) {
            const si::OperandSpec spec = spec_of(instruction, range, writes);
            Access& access =
                accesses.emplace_back(Access{place_of(range.first), range.count, writes, type_of(spec, range)});
            if (spec)
                add_pick(access, instruction, spec.slot);
        }
    }
    return accesses;
}

Instruction::Flow flow_of(const si::Instruction& instruction, std::string_view name) {
    if (name.starts_with("v_cmp") || name.starts_with("s_cmp") || name.starts_with("s_and_saveexec"))
        return Instruction::Flow::tests;
    const bool steers =
        info(instruction).has(Flag::branches) || overlaps(registers_written(instruction), {si::exec_lo, 2});
    return steers ? Instruction::Flow::steers : Instruction::Flow::none;
}

Instruction::Reaches reach_of(const si::Instruction& instruction) {
    using enum Instruction::Reaches;
    const si::Format format = info(instruction).format;
    if (format == si::Format::ds)
        return instruction.opcode == Opcode::ds_swizzle_b32 ? nothing : lds;
    if (is_vector_memory(format))
        return format == si::Format::mimg ? image : buffer;
    return format == si::Format::smrd ? constants : nothing;
}

bool loads_late(const si::Instruction& instruction) {
    for (const si::RaisedEvent& raised : events_raised(instruction)) {
        if (counter_of(raised.event) != si::Counter::exp && !raised.guarded.empty())
            return true;
    }
    return false;
}

class SiCode final : public Code {
public:
    explicit SiCode(std::shared_ptr<const Program> listed) : Code(std::move(listed)) {
        const std::map<uint32_t, std::string> headers = si::list_object(*program).headers;
        for (uint32_t address = 0; address / 4 < program->code.size(); address += instructions.back().bytes)
            headers.contains(address) ? add_header(address) : add(address);
        scalar_registers.push_back(place_of(si::m0));
        for (const si::Operand special : {si::vcc_lo, si::vcc_hi, si::exec_lo, si::exec_hi, si::scc})
            scalar_registers.push_back(place_of(special));
        annotate();
        // What SI's back end says of an instruction that computes a variable is that variable's name.
        for (Instruction& instruction : instructions) {
            Instruction::Part& part = instruction.parts[0];
            if (part.computes.empty() && !part.remark.contains(' '))
                part.computes = part.remark;
        }
    }

    Encoding encoding(const Instruction& instruction, size_t /*part*/) const override {
        if (instruction.bytes == 0 || instruction.bytes == kernel_header_bytes)
            return {};
        const si::Decoded decoded = si::decode(words_from(instruction.address));
        if (!decoded.problem.empty())
            return {};
        return {format_name(decoded.instruction), fields_of(decoded.instruction)};
    }

    std::string register_name(Place first, unsigned count) const override {
        if (first.number >= si::max_vgprs)
            return "no register";
        const auto number = unsigned(first.number);
        return print(si::RegisterRange{first.has_lanes() ? si::vgpr(number) : si::Operand(number), uint8_t(count)});
    }

private:
    std::span<const uint32_t> words_from(uint32_t address) const {
        return std::span(program->code).subspan(address / 4);
    }

    void add_header(uint32_t address) {
        const auto bytes = uint32_t(4 * std::min<size_t>(kernel_header_bytes / 4, words_from(address).size()));
        instructions.push_back(
            {.address = address,
             .bytes = bytes,
             .parts = {{address, ".amd_kernel_code_t", "Data that tells the hardware how to start the kernel."}}});
    }

    void add(uint32_t address) {
        const auto [decoded, words, problem] = si::decode(words_from(address));
        Instruction& instruction = instructions.emplace_back(Instruction{.address = address, .bytes = 4 * words});
        if (!problem.empty()) {
            instruction.parts = {{address, assembly::words_directive(words_from(address).first(words)), problem}};
            return;
        }
        const si::OpcodeInfo& row = info(decoded);
        if (row.has(Flag::branches))
            instruction.target = uint32_t(branch_target(decoded, address));
        instruction.parts = {
            {address, print(decoded, instruction.target ? label_at(*instruction.target) : ""), row.help}};
        instruction.accesses = accesses_of(decoded);
        instruction.stores = decoded.gds || (is_vector_memory(row.format) && row.has(Flag::stores));
        instruction.loads_late = loads_late(decoded);
        instruction.reaches = reach_of(decoded);
        instruction.exports = decoded.opcode == Opcode::exp;
        instruction.flow = flow_of(decoded, instruction.mnemonic());
        if (decoded.opcode == Opcode::s_waitcnt)
            instruction.waits_for = si::WaitCounts::decode(decoded.immediate);
        if (!is_vector(row.format) && (row.has(Flag::relative_source) || row.has(Flag::relative_destination)))
            reach_all_sgprs();
    }

    void reach_all_sgprs() {
        scalar_registers.clear();
        for (unsigned number = 0; number < program->header.sgprs.value_or(si::max_sgprs); ++number)
            scalar_registers.push_back(Place::scalar(number));
    }
};

}

std::shared_ptr<const Code> list_si_code(std::shared_ptr<const Program> program) {
    return std::make_shared<SiCode>(std::move(program));
}

}
