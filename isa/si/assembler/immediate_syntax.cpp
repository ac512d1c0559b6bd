#include "isa/si/assembler/immediate_syntax.hpp"

#include "isa/si/counters.hpp"
#include "isa/si/syntax.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::si {
namespace {

using assembly::Reader;
using assembly::Token;

unsigned read_unsigned(Reader& in, unsigned min, unsigned max, std::string_view what) {
    return static_cast<unsigned>(in.integer(min, max, what));
}

uint16_t read_16_bits(Reader& in) {
    return static_cast<uint16_t>(in.integer(INT16_MIN, UINT16_MAX, "a 16-bit constant"));
}

unsigned read_name_or_number(Reader& in, Names names, unsigned max, std::string_view what) {
    if (!names.empty() && in.peek().kind == Token::Kind::name && !in.symbols.defines(in.peek().text))
        return in.take_one_of(names, what);
    return read_unsigned(in, 0, max, std::format("the {}", what));
}

uint16_t read_branch(Reader& in) {
    const Token& start = in.peek();
    assembly::Value target = in.expression();
    if (target.labels == 0)
        return static_cast<uint16_t>(in.in_range(target, start, INT16_MIN, UINT16_MAX, "a branch offset"));
    if (target.known && (target.labels != 1 || target.number % 4 != 0 || target.section != in.here.section))
        throw InputError(in.where(start), "this is not the address of a word of this section");
    target.number = target.number / 4 - (in.here.number / 4 + 1);
    return static_cast<uint16_t>(in.in_range(target, start, INT16_MIN, INT16_MAX, "a branch's distance in words"));
}

uint16_t read_wait_counts(Reader& in) {
    constexpr std::array<std::string_view, 6> names{"vmcnt",     "expcnt",     "lgkmcnt",
                                                    "vmcnt_sat", "expcnt_sat", "lgkmcnt_sat"};
    if (in.peek().kind != Token::Kind::name || !in.peek(1).is("("))
        return read_16_bits(in);
    WaitCounts counts;
    do {
        const unsigned index = in.take_one_of(names, "counter");
        const Counter counter = all_counters[index % all_counters.size()];
        const bool saturates = index >= all_counters.size();
        in.expect("(");
        const unsigned limit = read_unsigned(in, 0, saturates ? UINT32_MAX : info(counter).max, names[index]);
        counts[counter] = static_cast<uint8_t>(std::min<unsigned>(limit, info(counter).max));
        in.expect(")");
    } while (in.accept("&") || in.accept(",") || !in.at_end_of_line());
    return counts.encode();
}

uint16_t read_hardware_field(Reader& in) {
    in.expect("(");
    HardwareField field{read_name_or_number(in, hardware_register_names(), 63, "hardware register")};
    if (in.accept(",")) {
        field.first_bit = read_unsigned(in, 0, 31, "the first bit");
        in.expect(",");
        field.bits = read_unsigned(in, 1, 32, "the number of bits");
    }
    in.expect(")");
    return field.encode();
}

uint16_t read_message(Reader& in) {
    in.expect("(");
    const unsigned message = read_name_or_number(in, message_names(), 15, "message");
    const unsigned operation =
        in.accept(",") ? read_name_or_number(in, message_operation_names(message), 7, "operation") : 0;
    const unsigned stream = in.accept(",") ? read_unsigned(in, 0, 3, "the stream") : 0;
    in.expect(")");
    return static_cast<uint16_t>(message | operation << 4 | stream << 8);
}

// Within each 32 lanes, a lane reads from ((lane & keep) | set) ^ flip.
unsigned swizzle_masks(unsigned keep, unsigned set, unsigned flip) { return keep | set << 5 | flip << 10; }

unsigned read_group_size(Reader& in, unsigned min, unsigned max) {
    const Token& start = in.peek();
    const unsigned size = read_unsigned(in, min, max, "the group size");
    if (!std::has_single_bit(size))
        throw InputError(in.where(start), "the group size must be a power of two");
    return size;
}

unsigned read_quad_permutation(Reader& in) {
    unsigned pattern = 0x8000;
    for (unsigned lane = 0; lane < 4; ++lane) {
        if (lane > 0)
            in.expect(",");
        pattern |= read_unsigned(in, 0, 3, "a lane of the quad") << 2 * lane;
    }
    return pattern;
}

unsigned read_bitmask_permutation(Reader& in) {
    const std::string text = lower_case(in.peek().text);
    if (in.peek().kind != Token::Kind::string || text.size() != 7 || text.find_first_not_of("01pi", 1) != 6)
        in.fail_expecting("five of 0, 1, p and i in quotes");
    in.take();
    unsigned pattern = 0;
    for (const char bit : text.substr(1, 5))
        pattern = pattern << 1 | swizzle_masks(bit == 'p' || bit == 'i', bit == '1', bit == 'i');
    return pattern;
}

unsigned read_broadcast(Reader& in) {
    const unsigned size = read_group_size(in, 2, 32);
    in.expect(",");
    return swizzle_masks(32 - size, read_unsigned(in, 0, size - 1, "the lane"), 0);
}

unsigned read_swap(Reader& in) { return swizzle_masks(31, 0, read_group_size(in, 1, 16)); }
unsigned read_reverse(Reader& in) { return swizzle_masks(31, 0, read_group_size(in, 2, 32) - 1); }

}

uint16_t read_immediate(Reader& in, Immediate kind) {
    switch (kind) {
    case Immediate::none: return 0;
    case Immediate::optional_number: return in.at_end_of_line() ? 0 : read_16_bits(in);
    case Immediate::unsigned_constant: return static_cast<uint16_t>(read_unsigned(in, 0, UINT16_MAX, "the constant"));
    case Immediate::branch: return read_branch(in);
    case Immediate::wait_counts: return read_wait_counts(in);
    case Immediate::hardware_register: return in.accept("hwreg") ? read_hardware_field(in) : read_16_bits(in);
    case Immediate::message: return in.accept("sendmsg") ? read_message(in) : read_16_bits(in);
    case Immediate::parameter: return static_cast<uint16_t>(in.take_one_of(parameter_names, "parameter"));
    default: return read_16_bits(in);
    }
}

uint16_t read_swizzle(Reader& in) {
    constexpr std::array<std::string_view, 5> names{"QUAD_PERM", "BITMASK_PERM", "BROADCAST", "SWAP", "REVERSE"};
    constexpr std::array readers{read_quad_permutation, read_bitmask_permutation, read_broadcast, read_swap,
                                 read_reverse};
    in.expect("(");
    const auto read = readers[in.take_one_of(names, "swizzle")];
    in.expect(",");
    const unsigned pattern = read(in);
    in.expect(")");
    return static_cast<uint16_t>(pattern);
}

uint8_t read_buffer_format(Reader& in) {
    if (!in.accept("["))
        return static_cast<uint8_t>(read_unsigned(in, 0, 127, "the format"));
    unsigned data = default_buffer_format;
    unsigned number = 0;
    do {
        if (lower_case(in.peek().text).starts_with("buf_num"))
            number = in.take_one_of(number_format_names(), "number format");
        else
            data = in.take_one_of(data_format_names(), "data format");
    } while (in.accept(","));
    in.expect("]");
    return static_cast<uint8_t>(data | number << 4);
}

}
