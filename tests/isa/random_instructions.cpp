#include "tests/isa/random_instructions.hpp"

#include "isa/si/operand_rules.hpp"
#include "isa/si/syntax.hpp"
#include "tests/harness/harness.hpp"

#include <algorithm>

namespace lanewise::test {
namespace {

using namespace si;

class Generator {
public:
    explicit Generator(std::mt19937& random) : random_(random) {}

    // It may break an operand rule.
    Instruction attempt(Opcode opcode) {
        Instruction instruction{.opcode = opcode, .vop3 = info(opcode).has_two_forms() && one_in(2)};
        add_modifiers(instruction);
        add_numbers(instruction);
        for (const OperandSpec& spec : info(opcode).profile.operands)
            add_operand(instruction, spec);
        if (has_literal(instruction))
            instruction.literal = one_in(4) ? below(100) : static_cast<uint32_t>(random_());
        if (instruction.compressed)
            instruction.src = {instruction.src[0], instruction.src[0], instruction.src[2], instruction.src[2]};
        return instruction;
    }

private:
    unsigned below(unsigned limit) { return static_cast<unsigned>(random_() % limit); }
    bool one_in(unsigned odds) { return below(odds) == 0; }

    void add_modifiers(Instruction& instruction) {
        const bool is_short = is_vector_alu(info(instruction).format) && encoded_format(instruction) != Format::vop3;
        for (const Modifier& modifier : modifiers()) {
            if (!is_short && modifier.applies(info(instruction)) && one_in(modifier.max == 1 ? 3 : 1))
                modifier.set(instruction, modifier.max == 1 ? 1 : below(modifier.max + 1));
        }
        if (encoded_format(instruction) == Format::vop3 && one_in(3))
            instruction.omod = static_cast<OutputModifier>(below(4));
    }

    void add_numbers(Instruction& instruction) {
        const OpcodeInfo& row = info(instruction);
        if (row.profile.immediate != Immediate::none)
            instruction.immediate = static_cast<uint16_t>(random_() & std::array{0xffff, 0x3, 0x333, 0xf7f}[below(4)]);
        if (row.format == Format::vintrp) {
            instruction.attribute = static_cast<uint8_t>(below(33));
            instruction.channel = static_cast<uint8_t>(below(4));
        }
        instruction.format = static_cast<uint8_t>(row.format == Format::mtbuf ? below(128) : 0);
        instruction.target = static_cast<uint8_t>(row.format == Format::exp ? below(64) : 0);
    }

    void add_operand(Instruction& instruction, OperandSpec spec) {
        const Format format = info(instruction).format;
        const bool is_optional = format == Format::exp || (format == Format::smrd && spec.slot == Slot::soffset);
        if (is_optional && one_in(2))
            instruction.offset = static_cast<uint16_t>(format == Format::smrd ? below(256) : 0);
        else if (is_optional || operand_dwords(instruction, spec.slot) > 0)
            instruction[spec.slot] = operand(spec, encoded_format(instruction) == Format::vop3);
        if (spec.has_modifiers && encoded_format(instruction) == Format::vop3) {
            instruction.neg |= one_in(3) ? source_bit(spec.slot) : 0;
            instruction.abs |= one_in(3) ? source_bit(spec.slot) : 0;
        }
    }

    Operand operand(OperandSpec spec, bool long_form) {
        switch (spec.accepts) {
        case Accepts::scalar_register: return scalar_register(spec.dwords);
        case Accepts::scalar: return scalar(spec.dwords);
        case Accepts::lane_mask: return long_form ? scalar_register(2) : vcc;
        case Accepts::literal_only: return literal;
        case Accepts::any:
            return one_in(2) || (spec.slot == Slot::src1 && !long_form) ? vgpr(below(256))
                   : one_in(20)                                         ? lds_direct
                                                                        : scalar(spec.dwords);
        default: return vgpr(below(256));
        }
    }

    Operand scalar_register(unsigned dwords) {
        const unsigned code = one_in(4) ? 106 + below(22) : below(max_sgprs);
        return Operand(code - code % std::min(dwords, 4U));
    }

    Operand scalar(unsigned dwords) {
        switch (below(8)) {
        case 0: return inline_integer(static_cast<int>(below(81)) - 16);
        case 1: return Operand(240 + below(8));
        case 2: return vccz + below(3);
        case 3: return literal;
        default: return scalar_register(dwords);
        }
    }

    std::mt19937& random_;
};

}

std::vector<Instruction> random_instructions(Opcode opcode, size_t count, std::mt19937& random) {
    std::vector<Instruction> found;
    for (size_t attempts = 0; found.size() < count && attempts < 1000 * count; ++attempts) {
        const Instruction instruction = Generator(random).attempt(opcode);
        if (!broken_operand_rule(instruction))
            found.push_back(instruction);
    }
    INFO(info(opcode).mnemonic);
    REQUIRE(found.size() == count);
    return found;
}

std::vector<Opcode> all_opcodes() {
    std::vector<Opcode> opcodes;
    for (size_t index = 0; index < opcode_count; ++index)
        opcodes.push_back(static_cast<Opcode>(index));
    return opcodes;
}

}
