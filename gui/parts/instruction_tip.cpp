#include "gui/parts/instruction_tip.hpp"

#include "gui/parts/listing.hpp"
#include "gui/parts/syntax.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::gui {
namespace {

constexpr unsigned word_bits = 32;

void draw_operands(Box& column, const State& state, const Instruction& instruction, size_t part) {
    const std::vector<debugger::OperandValue> operands = state.view().operands(instruction, part, state.lane);
    if (!operands.empty())
        heading(column, "Operands", std::format("as they are now, in lane {}", state.lane));
    for (const debugger::OperandValue& operand : operands) {
        Box row = column.cut_top(row_height());
        text(row.cut_left(px(48)), operand.is_written ? "writes" : "reads", {theme().muted});
        draw_code(row.cut_left(px(70)), operand.name, Language::assembly);
        put(row, operand.value, {theme().text, Font::mono});
        text(row, operand.note, {theme().muted});
    }
}

void draw_live(Box& column, const Code& code, const DebugInfo::LiveRegisters& live) {
    heading(column, "Live before it", live.vectors.empty() && live.scalars.empty() ? "no register" : "");
    paragraph(column, format_registers(code, live.vectors, Place::Kind::vector), {theme().vector_register, Font::mono});
    paragraph(column, format_registers(code, live.scalars, Place::Kind::scalar), {theme().scalar_register, Font::mono});
}

Colour field_colour(size_t index) { return theme().lines[index % theme().lines.size()]; }

// The highest bit is on the left, as in the manuals.
void draw_word(Box row, std::span<const EncodedField> fields, unsigned index, uint32_t word) {
    text(row.cut_right(px(66)), std::format("{:08x}", word), {theme().muted, Font::mono, Align::right});
    const float pitch = std::floor(row.w / word_bits);
    const auto bits_at = [&](unsigned first, unsigned count) {
        return Box{row.x + pitch * float(word_bits - first - count), row.y, pitch * float(count), row.h};
    };
    for (size_t field = 0; field < fields.size(); ++field) {
        if (fields[field].first_bit / word_bits == index)
            fill(bits_at(fields[field].first_bit % word_bits, fields[field].bits).inset(1, 1),
                 faded(field_colour(field), 0.35F), px(2));
    }
    for (unsigned bit = 0; bit < word_bits; ++bit)
        glyphs(bits_at(bit, 1), (word >> bit & 1) != 0 ? "1" : "0", {theme().text, Font::small, Align::centre});
}

void draw_encoding(Box& column, const Code& code, const Instruction& instruction, size_t part) {
    debugger::Encoding encoding = code.encoding(instruction, part);
    std::vector<EncodedField>& fields = encoding.fields;
    if (fields.empty())
        return;
    std::ranges::sort(fields, {}, [](const EncodedField& field) { return field.first_bit ^ (word_bits - 1); });
    heading(column, "Encoding", encoding.format);
    const size_t first_word = instruction.parts[part].address / 4;
    for (unsigned word = 0;
         word <= fields.back().first_bit / word_bits && first_word + word < code.program->code.size(); ++word)
        draw_word(column.cut_top(row_height()), fields, word, code.program->code[first_word + word]);
    column.cut_top(px(4));
    Box row;
    for (size_t index = 0; index < fields.size(); ++index) {
        const std::string value = std::to_string(fields[index].value);
        if (width_of(fields[index].name, Font::small) + width_of(value, Font::small) + px(4) > row.w)
            row = column.cut_top(px(15));
        put(row, fields[index].name, {field_colour(index), Font::small}, px(4));
        put(row, value, {theme().text, Font::small}, px(12));
    }
    column.cut_top(px(4));
}

}

void instruction_tip(const State& state, const Instruction& instruction, size_t part) {
    const Instruction::Part& shown = instruction.parts[part];
    tip(std::clamp(width_of(shown.text, Font::mono) + px(4), px(420), px(700)), [&](Box& column) {
        draw_code(column.cut_top(row_height()), shown.text, Language::assembly);
        column.cut_top(px(2));
        paragraph(column, shown.help);
        if (!shown.computes.empty())
            paragraph(column, std::format("It computes {}.", shown.computes), {theme().muted});
        if (!shown.remark.empty() && shown.remark != shown.computes)
            paragraph(column, std::format("The compiler says: {}.", shown.remark), {theme().muted});
        draw_operands(column, state, instruction, part);
        if (instruction.explanation)
            draw_live(column, state.view().code(), instruction.explanation->live);
        draw_encoding(column, state.view().code(), instruction, part);
    });
}

}
