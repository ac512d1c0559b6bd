#include "isa/r600/assembler/instruction_syntax.hpp"

#include "isa/r600/encoding.hpp"
#include "isa/r600/read_ports.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lanewise::r600 {
namespace {

using assembly::Reader;
using assembly::Token;

// An instruction has a modifier if setting it changes the encoding.
template <class Instruction>
bool applies(const Modifier<Instruction>& modifier, const Instruction& original, Generation generation) {
    Instruction instruction = original;
    if constexpr (std::is_same_v<Instruction, CfInstruction>) {
        if (modifier.name == "count" && instruction.has_clause())
            return false;
    }
    modifier.set(instruction, 0);
    const std::vector<EncodedField> off = fields_of(instruction, generation);
    modifier.set(instruction, 1);
    return !std::ranges::equal(off, fields_of(instruction, generation), {}, &EncodedField::value, &EncodedField::value);
}

template <class Instruction>
void refuse_overflow(const Instruction& instruction, Generation generation, const Location& where) {
    for (const EncodedField& field : fields_of(instruction, generation)) {
        if (!field.fits())
            throw InputError(where, "{} does not fit the {}-bit field {}", field.value, field.bits, field.name);
    }
}

template <class Instruction>
unsigned read_value(Reader& in, const Modifier<Instruction>& modifier) {
    in.expect(":");
    if (!modifier.values.empty() && in.peek().kind == Token::Kind::name && !in.symbols.defines(in.peek().text))
        return in.take_one_of(modifier.values, modifier.name);
    return static_cast<unsigned>(in.integer(0, modifier.max, modifier.name));
}

template <class Instruction>
void read_modifier(Reader& in, Instruction& instruction, Generation generation) {
    const Token& name = in.take();
    for (const Modifier<Instruction>& modifier : modifiers_for(instruction)) {
        const bool negated = modifier.max == 1 && name.is("no" + std::string(modifier.name));
        if ((negated || name.is(modifier.name)) && applies(modifier, instruction, generation)) {
            modifier.set(instruction, modifier.max == 1 ? !negated : read_value(in, modifier));
            return refuse_overflow(instruction, generation, in.where(name));
        }
    }
    std::vector<std::string_view> known;
    for (const Modifier<Instruction>& modifier : modifiers_for(instruction)) {
        if (applies(modifier, instruction, generation))
            known.push_back(modifier.name);
    }
    throw InputError(in.where(name), "{} has no operand or modifier '{}'; its modifiers are {}",
                     info(instruction.op).mnemonic(), name.text, join(known, ", "));
}

// An opcode without a result may still name a destination, whose channel chooses its slot.
bool has_destination(const Reader& in, const AluInfo& row) {
    const auto commas = static_cast<size_t>(std::ranges::count(in.rest_of_line(), std::string_view(","), &Token::text));
    if (row.has_result() || !row.sources().empty())
        return row.has_result() || commas == row.sources().size();
    return in.peek().text.contains('.') || in.peek(1).is("[");
}

void read_destination(Reader& in, AluInstruction& alu) {
    const Reference destination = read_reference(in);
    alu.write = destination.name != "_";
    alu.dst_gpr = static_cast<uint8_t>(alu.write ? destination.gpr() : 0);
    alu.dst_relative = alu.write && destination.relative;
    alu.dst_channel = destination.channel();
}

bool accept_swizzle(Reader& in, WrittenAlu& written) {
    if (in.accept("swizzle")) {
        in.expect(":");
        written.instruction.bank_swizzle = static_cast<uint8_t>(in.integer(0, 7, "the bank swizzle"));
        return written.has_swizzle = true;
    }
    const std::string name = lower_case(in.peek().text);
    if (!name.starts_with("vec_") && !name.starts_with("scl_"))
        return false;
    const Slot slot = name.starts_with("scl_") ? Slot::t : Slot::x;
    std::vector<std::string> names;
    for (unsigned swizzle = 0; swizzle < swizzle_count(slot); ++swizzle)
        names.push_back(swizzle_name(slot, swizzle));
    written.instruction.bank_swizzle =
        static_cast<uint8_t>(in.take_one_of(std::vector<std::string_view>(names.begin(), names.end()), "bank swizzle"));
    written.swizzle_is_for_trans = slot == Slot::t;
    return written.has_swizzle = true;
}

bool accept_output_modifier(Reader& in, AluInstruction& alu) {
    if (!in.peek().is("mul") && !in.peek().is("div"))
        return false;
    const Token& name = in.take();
    in.expect(":");
    const auto* found =
        std::ranges::find(output_modifier_names, std::format("{}:{}", lower_case(name.text), in.take().text));
    if (found == output_modifier_names.end())
        throw InputError(in.where(name), "a result can have one of mul:2, mul:4 and div:2");
    alu.omod = static_cast<OutputModifier>(found - output_modifier_names.begin());
    return true;
}

void refuse_missing_bits(const AluInstruction& alu, const Location& where) {
    const AluForm form = info(alu.op).form;
    if (form != AluForm::op2 && (std::ranges::any_of(alu.src, &Source::absolute) || alu.omod != OutputModifier::none))
        throw InputError(where, "{} has no bits for abs, mul or div", info(alu.op).mnemonic());
    if (form == AluForm::op3 && !alu.write)
        throw InputError(where, "an instruction with three sources always writes its register");
    if (form == AluForm::lds &&
        (std::ranges::any_of(alu.src, &Source::negate) || alu.write || alu.dst_gpr != 0 || alu.dst_relative))
        throw InputError(where, "an LDS operation negates no source and writes no register; results come through OQAP");
}

void refuse_missing_selector(Source source, Generation generation, const Location& where) {
    constexpr unsigned first_reassigned = 256;
    if (source.selector < first_reassigned || source.is_file_constant() == traits_of(generation).has_old_encoding)
        return;
    throw InputError(
        where, "{}",
        source.is_file_constant()
            ? "only r600 and rv770 have the constant file; read a bank, as in CB0[2].x"
            : "this chip has neither KC2, KC3 nor PARAM; its selectors from 256 are the constants C0 to C255");
}

void read_target(Reader& in, CfInstruction& cf) {
    constexpr int64_t last_place = (1 << 24) - 1;
    const Token& start = in.peek();
    if (info(cf.op).flag != CfInfo::has_target && start.kind != Token::Kind::number)
        return;
    if (in.at_end_of_line() || in.peek(1).is(":"))
        in.fail_expecting("a label");
    assembly::Value target = in.expression();
    if (target.labels != 0 && target.known && (target.labels != 1 || target.number % 8 != 0))
        throw InputError(in.where(start), "this is not the address of a control-flow instruction");
    target.number /= target.labels != 0 ? 8 : 1;
    cf.address = static_cast<uint32_t>(in.in_range(target, start, 0, last_place, "the target"));
}

void read_locks(Reader& in, CfInstruction& cf) {
    const unsigned first = cf.op == CfOp::alu_extended ? 2 : 0;
    const Token* start = &in.peek();
    while (const std::optional<unsigned> set = accept_numbered(in, "KC", kcache_sets - 1)) {
        if (*set - first >= cf.kcache.size())
            throw InputError(in.where(*start),
                             "an ALU clause locks KC0 and KC1, and an ALU_EXTENDED before it KC2 and KC3");
        in.expect(":");
        cf.kcache[*set - first] = read_lock(in);
        start = &in.peek();
    }
}

void accept_index_register(Reader& in, CfInstruction& cf) {
    if (const std::optional<unsigned> gpr = accept_numbered(in, "R", max_gprs - 1)) {
        cf.index_gpr = static_cast<uint8_t>(*gpr);
        cf.type |= CfInstruction::indexed;
    }
}

void read_rat(Reader& in, CfInstruction& cf) {
    cf.rat_op = static_cast<RatOp>(in.take_one_of(mnemonics<table::rat>(), "RAT operation"));
    const std::optional<unsigned> rat = accept_numbered(in, "RAT", 15);
    if (!rat)
        in.fail_expecting("a target and the register with its index, such as RAT0[R1]");
    cf.rat = static_cast<uint8_t>(*rat);
    if (in.accept("[")) {
        accept_index_register(in, cf);
        in.expect("]");
    }
}

void read_array_place(Reader& in, CfInstruction& cf) {
    constexpr int64_t last_base = (1 << 13) - 1;
    const bool is_export = info(cf.op).format == CfFormat::export_;
    cf.type = static_cast<uint8_t>(is_export ? in.take_one_of(export_types, "kind of export") : 0);
    in.expect("[");
    if (!is_export)
        accept_index_register(in, cf);
    if (!in.peek().is("]"))
        cf.array_base = static_cast<uint16_t>(in.integer(0, last_base, "the base"));
    in.expect("]");
}

void read_write_operands(Reader& in, CfInstruction& cf) {
    (info(cf.op).format == CfFormat::rat ? read_rat : read_array_place)(in, cf);
    in.expect(",");
    const Reference data = read_reference(in);
    cf.gpr = static_cast<uint8_t>(data.gpr());
    cf.gpr_relative = data.relative;
    if (info(cf.op).format == CfFormat::export_)
        cf.swizzle = data.swizzle(channels, pick::masked);
    else
        cf.channel_mask = data.channel_mask();
}

}

WrittenAlu read_alu(Reader& in, AluOp op, GroupContext& context, Generation generation) {
    WrittenAlu written{.instruction = {.op = op}, .where = in.where(in.peek())};
    AluInstruction& alu = written.instruction;
    const bool names_destination = has_destination(in, info(op));
    if (names_destination)
        read_destination(in, alu);
    for (size_t i = 0; i < info(op).sources().size(); ++i) {
        if ((i > 0 || names_destination) && !in.accept(","))
            in.fail_expecting(std::format("a comma and source {} of {}", i + 1, info(op).sources().size()));
        const Location where = in.where(in.peek());
        alu.src[i] = read_source(in, info(op).sources()[i], context);
        refuse_missing_selector(alu.src[i], generation, where);
    }
    while (!in.at_end_of_line()) {
        if (in.accept("nowrite"))
            alu.write = false;
        else if (!accept_swizzle(in, written) && !accept_output_modifier(in, alu))
            read_modifier(in, alu, generation);
    }
    refuse_missing_bits(alu, written.where);
    return written;
}

FetchInstruction read_fetch(Reader& in, FetchOp op, Generation generation) {
    const Reference destination = read_reference(in);
    in.expect(",");
    const Reference source = read_reference(in);
    FetchInstruction fetch = with_default_modifiers({.op = op,
                                                     .src_gpr = static_cast<uint8_t>(source.gpr()),
                                                     .src_swizzle = source.swizzle(source_channels(op), 0),
                                                     .src_relative = source.relative,
                                                     .dst_gpr = static_cast<uint8_t>(destination.gpr()),
                                                     .dst_swizzle = destination.swizzle(channels, pick::masked),
                                                     .dst_relative = destination.relative});
    refuse_overflow(fetch, generation, source.where);
    in.accept(",");
    while (!in.at_end_of_line())
        read_modifier(in, fetch, generation);
    return fetch;
}

WrittenCf read_control_flow(Reader& in, CfOp op, Generation generation) {
    WrittenCf written{{.op = op}};
    CfInstruction& cf = written.instruction;
    const CfFormat format = info(op).format;
    if (cf.has_clause() && in.peek().kind == Token::Kind::number)
        throw InputError(in.where(in.peek()),
                         "this is llc's listing, which cannot be assembled; give llc -filetype=obj");
    if (format == CfFormat::control)
        read_target(in, cf);
    else if (format == CfFormat::alu || format == CfFormat::alu_extended)
        read_locks(in, cf);
    else if (format != CfFormat::fetch)
        read_write_operands(in, cf);
    while (!in.at_end_of_line()) {
        if (format > CfFormat::export_ && info(CfOp::wait_ack).exists_on(generation) && in.accept("ack")) {
            cf.type |= CfInstruction::acknowledged;
        } else if (cf.has_clause() && in.accept("at")) {
            in.expect(":");
            written.clause_address =
                static_cast<uint32_t>(in.integer(0, max_code_words / 2 - 1, "the clause's address"));
        } else {
            read_modifier(in, cf, generation);
        }
    }
    return written;
}

}
