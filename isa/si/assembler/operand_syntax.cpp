#include "isa/si/assembler/operand_syntax.hpp"

#include "isa/arithmetic/convert.hpp"
#include "isa/si/syntax.hpp"
#include "support/text.hpp"

#include <bit>
#include <charconv>
#include <cmath>

namespace lanewise::si {
namespace {

using assembly::Reader;
using assembly::Token;

RegisterRange numbered(const Reader& in, const Token& start, const RegisterFile& file, int64_t first, int64_t last) {
    constexpr int64_t longest_tuple = 16;
    if (last >= file.size)
        throw InputError(in.where(start), "there is no {0}{1}; the last is {0}{2}", file.prefix, last, file.size - 1);
    if (last < first || last - first >= longest_tuple)
        throw InputError(in.where(start), "a range runs upwards over at most {} registers", longest_tuple);
    return {file.first + static_cast<unsigned>(first), static_cast<uint8_t>(last - first + 1)};
}

std::optional<RegisterRange> accept_from(Reader& in, const RegisterFile& file, std::string_view name) {
    const Token& start = in.peek();
    if (name == file.prefix && in.peek(1).is("[")) {
        in.take();
        in.expect("[");
        const int64_t first = in.integer_now(0, UINT16_MAX, "a register's number");
        const int64_t last = in.accept(":") ? in.integer_now(0, UINT16_MAX, "a register's number") : first;
        in.expect("]");
        return numbered(in, start, file, first, last);
    }
    if (!name.starts_with(file.prefix))
        return std::nullopt;
    uint32_t index = 0;
    const auto [stop, error] = std::from_chars(name.begin() + file.prefix.size(), name.end(), index);
    if (error != std::errc{} || stop != name.end())
        return std::nullopt;
    return numbered(in, in.take(), file, index, index);
}

std::optional<RegisterRange> accept_by_name(Reader& in) {
    const std::string name = lower_case(in.peek().text);
    // To LLVM, V0 is a symbol like any other.
    if (in.peek().kind != Token::Kind::name || (name != in.peek().text && in.symbols.defines(in.peek().text)))
        return std::nullopt;
    for (const RegisterFile& file : register_files) {
        if (const auto range = accept_from(in, file, name))
            return range;
    }
    for (const NamedRegisters& named : named_registers()) {
        if (named.name == name && in.accept(name))
            return named.range;
    }
    return std::nullopt;
}

// Such as [s2, s3].
RegisterRange read_register_list(Reader& in) {
    RegisterRange list;
    do {
        const Token& start = in.peek();
        const std::optional<RegisterRange> next = accept_by_name(in);
        if (!next || next->count != 1 || list.count == 16 || (list.count > 0 && next->first != list.first + list.count))
            throw InputError(in.where(start), "a list names up to 16 consecutive registers, one by one");
        list.first = list.count++ == 0 ? next->first : list.first;
    } while (in.accept(","));
    in.expect("]");
    return list;
}

// A minus sign is a modifier before a register or abs, and otherwise part of a number.
bool accept_minus(Reader& in) {
    const size_t mark = in.position();
    if (!in.accept("-"))
        return false;
    const bool modifies = in.peek().is("|") || in.accept_call("abs") || accept_registers(in);
    in.go_to(modifies ? mark + 1 : mark);
    return modifies;
}

void read_value(Reader& in, WrittenOperand& operand, bool between_bars) {
    operand.forced_literal = in.accept_call("lit");
    if (const auto registers = operand.forced_literal ? std::nullopt : accept_registers(in)) {
        operand.kind = WrittenOperand::Kind::registers;
        operand.registers = *registers;
    } else if (const auto real = in.accept_float()) {
        operand.kind = WrittenOperand::Kind::real;
        operand.real = *real;
    } else {
        operand.kind = WrittenOperand::Kind::integer;
        operand.integer = between_bars && !operand.forced_literal ? in.unary() : in.relocatable_expression();
    }
    if (operand.forced_literal)
        in.expect(")");
}

uint64_t with_signs(uint64_t bits, unsigned sign_bit, const WrittenOperand& written) {
    const uint64_t sign = uint64_t{1} << sign_bit;
    return (written.abs ? bits & ~sign : bits) ^ (written.neg ? sign : 0);
}

Constant encode_real(const Reader& in, const WrittenOperand& written, Type type, bool may_inline) {
    const uint64_t wide = with_signs(std::bit_cast<uint64_t>(written.real), 63, written);
    const auto single = static_cast<float>(std::bit_cast<double>(wide));
    const uint64_t bits = is_64_bit(type) ? wide : std::bit_cast<uint32_t>(single);
    if (const auto constant = inline_constant(bits, type); constant && may_inline)
        return {*constant};
    if (type == Type::f64 && static_cast<uint32_t>(wide) != 0)
        throw InputError(in.where(*written.start), "a literal holds only the high half of a double, and {} needs more",
                         written.real);
    if (type == Type::f64)
        return {literal, static_cast<uint32_t>(wide >> 32)};
    if (is_64_bit(type))
        throw InputError(in.where(*written.start), "a 64-bit integer operand cannot be {}", written.real);
    if (std::isinf(single) || (type == Type::f16 && std::abs(single) >= 65520))
        throw InputError(in.where(*written.start), "{} is too large for this operand", written.real);
    return {literal, type == Type::f16 ? arith::f32_to_f16(single) : static_cast<uint32_t>(bits)};
}

Constant encode_integer(const Reader& in, const WrittenOperand& written, Type type, bool may_inline) {
    const assembly::Value value = written.integer;
    may_inline &= !value.forward && value.labels == 0;
    const bool has_signs = written.neg || written.abs;
    if (const auto constant = inline_constant(static_cast<uint64_t>(value.number), type);
        constant && may_inline && is_64_bit(type) && !has_signs)
        return {*constant};
    int64_t number = in.in_range(value, *written.start, INT32_MIN, UINT32_MAX, "a literal");
    if (has_signs)
        number = static_cast<int64_t>(with_signs(static_cast<uint32_t>(number), type == Type::f16 ? 15 : 31, written));
    return {may_inline ? operand_for_integer(number, type) : literal, static_cast<uint32_t>(number)};
}

}

std::optional<RegisterRange> accept_registers(Reader& in) {
    return in.accept("[") ? read_register_list(in) : accept_by_name(in);
}

WrittenOperand read_operand(Reader& in) {
    WrittenOperand operand{.start = &in.peek()};
    if (in.accept("off"))
        return operand;
    const bool neg_call = in.accept_call("neg");
    operand.neg = neg_call || accept_minus(in);
    const bool abs_call = in.accept_call("abs");
    const bool bars = !abs_call && in.accept("|");
    operand.abs = abs_call || bars;
    read_value(in, operand, bars);
    if (operand.abs)
        in.expect(bars ? "|" : ")");
    if (neg_call)
        in.expect(")");
    return operand;
}

Constant encode_constant(const Reader& in, const WrittenOperand& written, OperandSpec spec, bool fold_signs) {
    WrittenOperand value = written;
    value.neg &= fold_signs;
    value.abs &= fold_signs;
    const bool may_inline = !written.forced_literal && spec.accepts != Accepts::literal_only;
    return (written.kind == WrittenOperand::Kind::real ? encode_real : encode_integer)(in, value, spec.type,
                                                                                       may_inline);
}

}
