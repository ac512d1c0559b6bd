// Reads one instruction: its operands in its profile's order, then its modifiers. It gets the shortest form that
// breaks no operand rule, unless _e32 or _e64 says which.
#include "isa/si/assembler/assembler.hpp"

#include "isa/assembly/unknown_mnemonic.hpp"
#include "isa/si/assembler/immediate_syntax.hpp"
#include "isa/si/assembler/kernel_directives.hpp"
#include "isa/si/assembler/operand_syntax.hpp"
#include "isa/si/encoding.hpp"
#include "isa/si/operand_rules.hpp"
#include "isa/si/printer.hpp"
#include "isa/si/syntax.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <charconv>

namespace lanewise::si {
namespace {

using assembly::Reader;
using assembly::Token;

class InstructionParser {
public:
    explicit InstructionParser(Reader& in) : in_(in), mnemonic_(in.peek()) {}

    Instruction parse() {
        read_mnemonic();
        read_operands();
        while (!in_.at_end_of_line())
            read_modifier();
        const Instruction instruction = choose_form();
        if (const std::optional<BrokenRule> broken = check(instruction); broken && !awaits_symbol()) {
            const Token* operand = broken->slot ? written(*broken->slot).start : nullptr;
            throw InputError(in_.where(operand ? *operand : mnemonic_), "{}: {}", row().mnemonic, broken->message);
        }
        return instruction;
    }

    std::span<const WrittenOperand> operands() const { return written_; }

private:
    const OpcodeInfo& row() const { return info(base_); }
    WrittenOperand& written(Slot slot) { return written_[static_cast<size_t>(slot)]; }

    // Such an instruction is checked in a later pass, which also names a misspelt register as the unknown symbol it is.
    bool awaits_symbol() const {
        return std::ranges::any_of(written_, [](const WrittenOperand& operand) { return !operand.integer.known; });
    }

    // If neither form will do, the one whose complaint helps more.
    Instruction choose_form() {
        const Instruction first = with_operands(forced_long_ && row().has_two_forms());
        if (!row().has_two_forms() || forced_short_ || forced_long_ || !check(first))
            return first;
        const Instruction second = with_operands(true);
        const bool meant_short = second.src[0] == literal && second.src[1].is_vgpr() && !has_modifiers(first);
        return meant_short ? first : second;
    }

    void read_mnemonic() {
        if (mnemonic_.kind != Token::Kind::name)
            in_.fail_expecting("an instruction, a label or a directive");
        std::string name = lower_case(in_.take().text);
        forced_short_ = name.ends_with("_e32");
        forced_long_ = name.ends_with("_e64");
        name.erase(name.size() - (forced_short_ || forced_long_ ? 4 : 0));
        const std::optional<Opcode> opcode = find_opcode(name);
        if (!opcode)
            assembly::refuse_mnemonic(in_.where(mnemonic_), mnemonic_.text, Generation::gfx6);
        base_.opcode = *opcode;
        base_.format = row().format == Format::mtbuf ? default_buffer_format : 0;
        const bool is_long = row().format == Format::vop3;
        if ((forced_short_ && is_long) || (forced_long_ && !is_long && !row().has_two_forms()))
            throw InputError(in_.where(mnemonic_), "{} has no {} form", name, forced_long_ ? "_e64" : "_e32");
    }

    void read_operands() {
        const Profile& profile = row().profile;
        if (row().format == Format::exp)
            read_export_target();
        if (immediate_comes_first(profile))
            base_.immediate = read_immediate(in_, profile.immediate);
        const std::optional<Slot> omitted = omitted_slot();
        for (const OperandSpec& spec : profile.operands) {
            if (spec.slot != omitted)
                read_slot(spec.slot);
            else if (spec.accepts == Accepts::lane_mask)
                written(spec.slot) = {.kind = WrittenOperand::Kind::registers, .registers = {vcc, 2}};
        }
        if (profile.immediate != Immediate::none && !immediate_comes_first(profile)) {
            in_.accept(",");
            base_.immediate = read_immediate(in_, profile.immediate);
        }
        if (row().format == Format::vintrp)
            read_attribute();
    }

    // LLVM lets a compare or select leave out vcc, a scalar load its offset, and a load into LDS its destination.
    std::optional<Slot> omitted_slot() const {
        const auto line = in_.rest_of_line();
        size_t commas = 0;
        int depth = 0;
        for (const Token& token : line) {
            depth += token.is("[") - token.is("]");
            commas += depth == 0 && token.is(",") ? 1 : 0;
        }
        if (commas + 2 != row().profile.operands.size())
            return std::nullopt;
        if (row().format == Format::vopc ||
            std::ranges::any_of(line, [](const Token& token) { return token.is("lds"); }))
            return Slot::dst;
        if (base_.opcode == Opcode::v_cndmask_b32)
            return Slot::src2;
        return row().format == Format::smrd ? std::optional(Slot::soffset) : std::nullopt;
    }

    void read_slot(Slot slot) {
        if (in_.position() > first_operand_)
            in_.accept(",");
        if (slot == Slot::soffset && row().format == Format::mtbuf)
            read_split_format();
        if (in_.at_end_of_line())
            in_.fail_expecting(std::format("the {} of {}", slot_name(slot), row().mnemonic));
        WrittenOperand& operand = written(slot) = read_operand(in_);
        if (slot == Slot::soffset && row().format == Format::smrd && operand.kind == WrittenOperand::Kind::integer) {
            if (operand.integer.relocation)
                throw InputError(in_.where(*operand.start), "a scalar load's offset cannot be a relocation");
            base_.offset =
                static_cast<uint16_t>(in_.in_range(operand.integer, *operand.start, 0, 255, "the offset, in dwords,"));
            operand.kind = WrittenOperand::Kind::off;
        }
    }

    // The older notation, which stands before the scalar offset: dfmt:4, nfmt:7.
    void read_split_format() {
        while (in_.peek(1).is(":") && (in_.peek().is("dfmt") || in_.peek().is("nfmt"))) {
            const bool is_data = in_.take().is("dfmt");
            in_.expect(":");
            const int64_t value = in_.integer(0, is_data ? 15 : 7, "the format");
            base_.format =
                static_cast<uint8_t>(is_data ? (base_.format & 0x70) | value : (base_.format & 15) | value << 4);
            in_.accept(",");
        }
    }

    void read_export_target() {
        std::vector<std::string> names;
        for (unsigned target = 0; target < 64; ++target)
            names.push_back(export_target_name(target));
        base_.target = static_cast<uint8_t>(
            in_.take_one_of(std::vector<std::string_view>(names.begin(), names.end()), "export target"));
    }

    void read_attribute() {
        in_.accept(",");
        const std::string text = lower_case(in_.peek().text);
        const char* end = text.data() + text.size();
        const auto [stop, error] =
            std::from_chars(text.starts_with("attr") ? text.data() + 4 : end, end, base_.attribute);
        if (error != std::errc{} || end - stop != 2 || *stop != '.' || !channel_names.contains(text.back()))
            in_.fail_expecting("an attribute such as attr0.x");
        base_.channel = static_cast<uint8_t>(channel_names.find(text.back()));
        in_.take();
    }

    void read_modifier() {
        in_.accept(",");
        const Token& name = in_.peek();
        if (std::ranges::any_of(seen_, [&](const Token* earlier) { return earlier->is(name.text); }))
            throw InputError(in_.where(name), "'{}' is given twice", name.text);
        seen_.push_back(&name);
        if (is_vector_alu(row().format) && (name.is("mul") || name.is("div")))
            return read_output_modifier();
        if (row().format == Format::mtbuf && in_.accept("format")) {
            in_.expect(":");
            base_.format = read_buffer_format(in_);
            return;
        }
        for (const Modifier& modifier : modifiers()) {
            const bool negated =
                modifier.max == 1 && name.text.size() > 2 && name.is("no" + std::string(modifier.name));
            if (modifier.applies(row()) && (negated || name.is(modifier.name))) {
                in_.take();
                return modifier.set(base_, modifier.max == 1 ? !negated : read_modifier_value(modifier));
            }
        }
        fail_at_modifier(name);
    }

    unsigned read_modifier_value(const Modifier& modifier) {
        in_.expect(":");
        if (base_.opcode == Opcode::ds_swizzle_b32 && in_.accept("swizzle"))
            return read_swizzle(in_);
        return static_cast<unsigned>(in_.integer(0, modifier.max, modifier.name));
    }

    void read_output_modifier() {
        const Token& name = in_.take();
        in_.expect(":");
        const std::string text = std::format("{}:{}", lower_case(name.text), in_.integer_now(1, 4, "the factor"));
        const auto* found = std::ranges::find(output_modifier_names, text);
        if (base_.omod != OutputModifier::none || (found == output_modifier_names.end() && !text.ends_with('1')))
            throw InputError(in_.where(name), "a result can have one of mul:2, mul:4 and div:2");
        if (found != output_modifier_names.end())
            base_.omod = static_cast<OutputModifier>(found - output_modifier_names.begin());
    }

    [[noreturn]] void fail_at_modifier(const Token& name) const {
        std::string known = is_vector_alu(row().format) ? "mul, div" : row().format == Format::mtbuf ? "format" : "";
        for (const Modifier& modifier : modifiers()) {
            if (modifier.applies(row()))
                known += std::format("{}{}", known.empty() ? "" : ", ", modifier.name);
        }
        if (known.empty() || name.kind != Token::Kind::name || name.text.find_first_of("0123456789") == 1)
            throw InputError(in_.where(name), "{} has all its operands before '{}'", row().mnemonic, name.text);
        throw InputError(in_.where(name), "{} has no modifier '{}'; it takes {}", row().mnemonic, name.text, known);
    }

    Instruction with_operands(bool vop3) {
        Instruction instruction = base_;
        instruction.vop3 = vop3;
        for (const OperandSpec& spec : row().profile.operands) {
            const WrittenOperand& operand = written(spec.slot);
            const bool fold_signs =
                operand.is_constant() && spec.has_modifiers && encoded_format(instruction) != Format::vop3;
            if (operand.is_constant())
                place_constant(instruction, spec, encode_constant(in_, operand, spec, fold_signs));
            else if (spec.slot != Slot::dst || !instruction.lds)
                instruction[spec.slot] = operand.registers.first;
            if ((operand.neg || operand.abs) && !spec.has_modifiers)
                throw InputError(in_.where(*operand.start), "{}: neg and abs apply only to float sources",
                                 row().mnemonic);
            instruction.neg |= operand.neg && !fold_signs ? source_bit(spec.slot) : 0;
            instruction.abs |= operand.abs && !fold_signs ? source_bit(spec.slot) : 0;
        }
        for (size_t pair = 0; instruction.compressed && pair < 4; pair += 2) {
            if (instruction.src[pair + 1].is_none())
                instruction.src[pair + 1] = instruction.src[pair];
        }
        return instruction;
    }

    void place_constant(Instruction& instruction, OperandSpec spec, Constant constant) {
        if (constant.operand == literal) {
            const bool is_shared = instruction.literal == constant.literal &&
                                   std::ranges::none_of(written_, [](const WrittenOperand& operand) {
                                       return operand.integer.relocation;
                                   });
            if (has_literal(instruction) && !is_shared && !awaits_symbol())
                throw InputError(in_.where(*written(spec.slot).start), "an instruction has room for only one literal");
            instruction.literal = constant.literal;
        }
        instruction[spec.slot] = constant.operand;
    }

    std::optional<BrokenRule> check(const Instruction& instruction) {
        for (const OperandSpec& spec : row().profile.operands) {
            if (auto broken = check_width(instruction, spec.slot))
                return broken;
        }
        return broken_operand_rule(instruction);
    }

    std::optional<BrokenRule> check_width(const Instruction& instruction, Slot slot) {
        const RegisterRange given = written(slot).registers;
        const unsigned needed = spelt_dwords(instruction, slot);
        const bool is_register = given.first.is_vgpr() || given.first.is_scalar_register();
        const bool is_image_address = row().format == Format::mimg && slot == Slot::address;
        if (slot == Slot::address && is_buffer(row().format) && is_register && needed == 0)
            return BrokenRule{"an address VGPR needs offen, idxen or addr64; without one, write 'off'", slot};
        if (!is_register || needed == 0 || given.count == needed || given.count == operand_dwords(instruction, slot) ||
            (is_image_address && given.count > needed))
            return std::nullopt;
        return BrokenRule{std::format("the {} takes {}{} register{}, but {} is {}", slot_name(slot),
                                      is_image_address ? "at least " : "", needed, needed == 1 ? "" : "s", print(given),
                                      given.count),
                          slot};
    }

    Reader& in_;
    const Token& mnemonic_;
    size_t first_operand_ = in_.position() + 1;
    bool forced_short_ = false;
    bool forced_long_ = false;
    Instruction base_; // all but the form and the operands
    std::array<WrittenOperand, all_slots.size()> written_;
    std::vector<const Token*> seen_; // modifiers
};

class Dialect : public assembly::Dialect {
public:
    uint32_t padding_word() const override { return encode({.opcode = Opcode::s_nop})[0]; }

    void start(Reader& in) override {
        in.symbols.raise(next_free_vgpr, 0);
        in.symbols.raise(next_free_sgpr, 0);
    }

    void read_instruction(Reader& in, assembly::Output& out) override {
        InstructionParser parser(in);
        for (const uint32_t word : encode(parser.parse()))
            out.append(object::bytes_of({&word, 1}));
        for (const WrittenOperand& operand : parser.operands()) {
            const auto [first, count] = operand.registers;
            if (operand.kind == WrittenOperand::Kind::integer)
                out.relocate(static_cast<uint32_t>(out.here().number - 4), 4, operand.integer);
            else if (operand.kind == WrittenOperand::Kind::registers && (first.is_vgpr() || first.is_sgpr()))
                in.symbols.raise(first.is_vgpr() ? next_free_vgpr : next_free_sgpr, first.index() + count);
        }
    }

    bool read_directive(const Token& name, Reader& in, assembly::Output& out) override {
        return read_kernel_directive(name, in, out);
    }

    std::vector<std::string_view> directive_names() const override { return kernel_directive_names(); }

private:
    static constexpr std::string_view next_free_vgpr = ".amdgcn.next_free_vgpr";
    static constexpr std::string_view next_free_sgpr = ".amdgcn.next_free_sgpr";
};

}

Program read_assembly(std::string_view text, const std::string& file, const Target& target) {
    Dialect dialect;
    return assembly::assemble(text, file, target, dialect);
}

std::optional<RegisterRange> parse_registers(std::string_view name) {
    try {
        Reader in(name, "");
        const std::optional<RegisterRange> range = accept_registers(in);
        return in.at_end_of_line() ? range : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

}
