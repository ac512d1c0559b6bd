#include "isa/assembly/directives.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace lanewise::assembly {
namespace {

constexpr auto max_bytes = static_cast<int64_t>(object::max_image_bytes);
constexpr unsigned max_alignment_power = 16;

std::string little_endian(uint64_t number, size_t size) { return {reinterpret_cast<const char*>(&number), size}; }

uint64_t flags_by_name(std::string_view name) {
    const auto is = [&](std::string_view family) { return name.substr(0, name.find('.', 1)) == family; };
    return is(".text")                 ? SHF_ALLOC | SHF_EXECINSTR
           : is(".data") || is(".bss") ? SHF_ALLOC | SHF_WRITE
           : is(".rodata")             ? SHF_ALLOC
                                       : 0;
}

}

struct Directives::Row {
    std::string_view names; // between blanks
    void (Directives::*read)(unsigned);
    unsigned parameter = 0;
};

std::span<const Directives::Row> Directives::rows() {
    static constexpr Row rows[] = {
        {".byte", &Directives::integers, 1},
        {".short .hword .2byte", &Directives::integers, 2},
        {".long .int .4byte", &Directives::integers, 4},
        {".quad .8byte", &Directives::integers, 8},
        {".float .single", &Directives::reals, 4},
        {".double", &Directives::reals, 8},
        {".ascii", &Directives::strings, 0},
        {".asciz .string", &Directives::strings, 1},
        {".uleb128", &Directives::variable_length_integers, 0},
        {".sleb128", &Directives::variable_length_integers, 1},
        {".zero .space .skip", &Directives::space},
        {".fill", &Directives::fill},
        {".p2align", &Directives::align, 1},
        {".balign .align", &Directives::align, 0},
        {".text .data .rodata .bss", &Directives::own_section},
        {".section", &Directives::section},
        {".pushsection", &Directives::push_section},
        {".popsection", &Directives::pop_section},
        {".previous", &Directives::previous_section},
        {".globl .global", &Directives::binding, STB_GLOBAL},
        {".local", &Directives::binding, STB_LOCAL},
        {".weak", &Directives::binding, STB_WEAK},
        {".hidden", &Directives::visibility, STV_HIDDEN},
        {".protected", &Directives::visibility, STV_PROTECTED},
        {".internal", &Directives::visibility, STV_INTERNAL},
        {".type", &Directives::type},
        {".size", &Directives::size},
        {".comm", &Directives::common, STB_GLOBAL},
        {".lcomm", &Directives::common, STB_LOCAL},
        {".ident", &Directives::add_comment},
        {".file .loc .addrsig .addrsig_sym", &Directives::ignore},
    };
    return rows;
}

std::vector<std::string_view> Directives::names() {
    std::vector<std::string_view> all;
    for (const Row& row : rows()) {
        for (std::string_view rest = row.names; !rest.empty(); rest = trim(rest.substr(all.back().size())))
            all.push_back(rest.substr(0, rest.find(' ')));
    }
    return all;
}

bool Directives::read(const Token& name) {
    static const std::map<std::string, const Row*> by_name = [] {
        std::map<std::string, const Row*> map;
        for (const std::string_view each : names())
            map[std::string(each)] = &*std::ranges::find_if(rows(), [&](const Row& row) {
                return std::format(" {} ", row.names).contains(std::format(" {} ", each));
            });
        return map;
    }();
    const auto found = by_name.find(name.text.starts_with(".cfi_") ? ".loc" : lower_case(name.text));
    if (found == by_name.end())
        return false;
    name_ = found->first;
    // Lines are those of the assembly itself, so DWARF would have no line table. It also names what was optimised away.
    const auto action = found->second->read;
    if (out_.section().name.starts_with(".debug_") &&
        (action == &Directives::integers || action == &Directives::strings ||
         action == &Directives::variable_length_integers)) {
        in_.skip_rest_of_line();
        return true;
    }
    (this->*action)(found->second->parameter);
    return true;
}

void Directives::ignore(unsigned /*unused*/) { in_.skip_rest_of_line(); }

void Directives::enter(const std::string& name, std::optional<uint32_t> type, std::optional<uint64_t> flags) {
    previous_ = out_.section_index();
    out_.enter(name, type.value_or(name.starts_with(".note") ? SHT_NOTE : SHT_PROGBITS),
               flags.value_or(0) | flags_by_name(name));
    // A section's name stands for its start.
    if (name.starts_with('.') && !in_.symbols.defines(name))
        in_.symbols.define_label({Token::Kind::name, name}, {.labels = 1, .section = out_.section_index()}, in_);
}

void Directives::add_comment(unsigned /*unused*/) {
    const uint32_t current = out_.section_index();
    out_.enter(".comment", SHT_PROGBITS, 0);
    strings(1);
    out_.enter(current);
}

void Directives::own_section(unsigned /*unused*/) { enter(std::string(name_)); }

// The other letters are for a linker.
uint64_t Directives::section_flags() {
    uint64_t flags = 0;
    for (const char letter : in_.string())
        flags |= letter == 'a'   ? SHF_ALLOC
                 : letter == 'w' ? SHF_WRITE
                 : letter == 'x' ? SHF_EXECINSTR
                 : letter == 'M' ? SHF_MERGE
                                 : 0;
    return flags;
}

// Such as: .section .rodata.cst16,"aM",@progbits,16
void Directives::section(unsigned /*unused*/) {
    std::string name = in_.peek().kind == Token::Kind::string ? in_.string() : "";
    while (!in_.at_end_of_line() && !in_.peek().is(","))
        name += in_.take().text;
    if (name.empty())
        in_.fail_expecting("a section's name");
    const std::optional<uint64_t> flags =
        in_.accept(",") && !in_.at_end_of_line() ? std::optional(section_flags()) : std::nullopt;
    const bool has_type = in_.accept(",") && (in_.accept("@") || in_.accept("%"));
    enter(name, has_type ? std::optional<uint32_t>(in_.accept("note") ? SHT_NOTE : SHT_PROGBITS) : std::nullopt, flags);
    in_.skip_rest_of_line();
}

void Directives::push_section(unsigned /*unused*/) {
    pushed_.push_back(out_.section_index());
    section(0);
}

void Directives::pop_section(unsigned /*unused*/) {
    if (pushed_.empty())
        throw InputError({}, "no .pushsection comes before this");
    out_.enter(pushed_.back());
    pushed_.pop_back();
}

void Directives::previous_section(unsigned /*unused*/) { out_.enter(std::exchange(previous_, out_.section_index())); }

void Directives::integers(unsigned bytes) {
    do {
        in_.here = out_.here();
        const Token& start = in_.peek();
        const Value value = in_.relocatable_expression();
        if (bytes < 8)
            in_.in_range(value, start, -(int64_t{1} << (8 * bytes - 1)), (int64_t{1} << 8 * bytes) - 1,
                         bytes == 4 ? "a word" : "this value");
        out_.append(little_endian(static_cast<uint64_t>(value.number), bytes));
        out_.relocate(static_cast<uint32_t>(in_.here.number), bytes, value);
    } while (in_.accept(","));
}

void Directives::reals(unsigned bytes) {
    do {
        const std::optional<double> real = in_.accept_float();
        const double value = real ? *real : static_cast<double>(in_.unary().number);
        out_.append(little_endian(
            bytes == 8 ? std::bit_cast<uint64_t>(value) : std::bit_cast<uint32_t>(static_cast<float>(value)), bytes));
    } while (in_.accept(","));
}

void Directives::strings(unsigned terminators) {
    do
        out_.append(in_.string().append(terminators, '\0'));
    while (in_.accept(","));
}

// A value from further down takes the most bytes that one can, so that it moves no label.
void Directives::variable_length_integers(unsigned is_signed) {
    constexpr size_t longest = 10;
    do {
        const Value value = in_.expression();
        std::string bytes;
        for (int64_t rest = value.number; bytes.empty() || (bytes.back() & 0x80) != 0;) {
            const int64_t low = rest & 0x7f;
            rest = is_signed != 0 ? rest >> 7 : static_cast<int64_t>(static_cast<uint64_t>(rest) >> 7);
            const bool is_whole = rest == (is_signed != 0 && low >= 0x40 ? -1 : 0);
            bytes += static_cast<char>((value.forward ? bytes.size() + 1 == longest : is_whole) ? low : low | 0x80);
        }
        out_.append(bytes);
    } while (in_.accept(","));
}

void Directives::space(unsigned /*unused*/) {
    const auto count = static_cast<uint64_t>(in_.integer_now(0, max_bytes, "the size"));
    const int64_t value = in_.accept(",") ? in_.integer(INT8_MIN, UINT8_MAX, "a byte") : 0;
    out_.append(little_endian(static_cast<uint64_t>(value), 1), count);
}

void Directives::fill(unsigned /*unused*/) {
    const auto count = static_cast<uint64_t>(in_.integer_now(0, max_bytes, "the count"));
    const auto size = static_cast<size_t>(in_.accept(",") ? in_.integer_now(0, 8, "the size") : 1);
    const int64_t value = in_.accept(",") ? in_.integer(INT32_MIN, UINT32_MAX, "the value") : 0;
    out_.append(little_endian(static_cast<uint32_t>(value), size), count);
}

uint64_t Directives::alignment_in_bytes() {
    const Token& start = in_.peek();
    const auto bytes = static_cast<uint64_t>(in_.integer_now(1, 1 << max_alignment_power, "the alignment"));
    if (!std::has_single_bit(bytes))
        throw InputError(in_.where(start), "the alignment must be a power of two");
    return bytes;
}

void Directives::align(unsigned is_power) {
    const uint64_t bytes = is_power != 0
                               ? uint64_t{1} << in_.integer_now(0, max_alignment_power, "the alignment's power of two")
                               : alignment_in_bytes();
    const int64_t filler = in_.accept(",") ? in_.integer(INT8_MIN, UINT8_MAX, "the byte to pad with") : 0;
    out_.align(bytes, out_.section().is_code() && filler == 0 ? little_endian(padding_word_, 4)
                                                              : little_endian(static_cast<uint64_t>(filler), 1));
}

object::Symbol& Directives::named_symbol() { return out_.symbol(in_.take_name("a symbol's name").text); }

void Directives::binding(unsigned binding) {
    do
        named_symbol().binding = static_cast<uint8_t>(binding);
    while (in_.accept(","));
}

void Directives::visibility(unsigned visibility) {
    do
        named_symbol().visibility = static_cast<uint8_t>(visibility);
    while (in_.accept(","));
}

void Directives::type(unsigned /*unused*/) {
    constexpr std::array<std::string_view, 3> types{"notype", "object", "function"}; // in ELF's order
    object::Symbol& symbol = named_symbol();
    in_.accept(",");
    if (!in_.accept("%"))
        in_.expect("@");
    symbol.type = std::max(symbol.type, static_cast<uint8_t>(in_.take_one_of(types, "symbol type")));
}

void Directives::size(unsigned /*unused*/) {
    object::Symbol& symbol = named_symbol();
    in_.expect(",");
    symbol.size = static_cast<uint64_t>(in_.integer(0, INT64_MAX, "the size"));
}

// With no linker to share it, a common symbol is simply zeros.
void Directives::common(unsigned binding) {
    const Token& name = in_.take_name("a symbol's name");
    in_.expect(",");
    const auto bytes = static_cast<uint64_t>(in_.integer_now(0, max_bytes, "the size"));
    const uint32_t before = out_.section_index();
    out_.enter(".bss", SHT_PROGBITS, flags_by_name(".bss"));
    out_.align(in_.accept(",") ? alignment_in_bytes() : 16, zero_byte);
    in_.symbols.define_label(name, out_.here(), in_);
    out_.add_label(name.text);
    out_.symbol(name.text).binding = static_cast<uint8_t>(binding);
    out_.append(zero_byte, bytes);
    out_.enter(before);
}

}
