#pragma once

#include "gui/state.hpp"

// What the listings of source and of machine code share.
namespace lanewise::gui {

struct RowMarks {
    bool is_next = false;
    bool is_lit = false;
    const sim::Finding* finding = nullptr;
    const sim::Finding* caused = nullptr; // one whose other instruction this is
    bool is_blamed = false;               // the finding of this very moment names it
};

// A line of a listing of machine code.
struct CodeRow {
    const Instruction* instruction;
    std::optional<size_t> part; // or else it is the label

    bool starts_source_line() const {
        return part == 0U && (instruction->index == 0 || instruction[-1].line != instruction->line);
    }
};

struct CodeRows {
    CodeRows() = default;
    explicit CodeRows(const Code& code);

    std::vector<CodeRow> rows;
    std::vector<size_t> first_rows; // by instruction
    size_t longest_text = 0;        // in characters, with a clause's indent
};

float margin_width();

// Draws a row's ground and its margin, which it cuts off. A click there sets a breakpoint, and one elsewhere the
// cursor. An instruction of several rows has its marks on the first.
Touch draw_listing_row(State& state, Box& row, const debugger::TrapSite& site, RowMarks marks,
                       bool has_margin_marks = true);

// Adds the first findings that name an instruction which passes the test.
void mark_findings(RowMarks& marks, const View& view, const std::function<bool(const Instruction&)>& test);

Colour colour_of(const sim::Finding& finding);

// Such as "loop.comp:12", or the address if it has no line.
std::string location_of(const Code& code, const Instruction& instruction);

// The number and the stripe, in the line's colour, that stand before a row of machine code.
void draw_line_number(Box& row, uint32_t number, float width, bool is_first);

// The ground of a line that a change adds or removes, and its sign, which is cut off the row.
void draw_change(Box& row, debugger::Change change, float sign_width, Font font);

// It holds together the instructions of a group.
void draw_bracket(Box box, const Instruction& instruction, size_t part);

// Such as "v0-v3, v7".
std::string format_registers(const Code& code, std::vector<uint16_t> numbers, Place::Kind kind);

// Exact, WQM or WWM.
std::string_view name_of(Instruction::Mode mode);
Colour colour_of(Instruction::Mode mode);

// A heading that says which instruction a panel is about, with arrows to go to others that reach as far.
void draw_use_heading(State& state, Box& column, const debugger::MemoryUse& use, Instruction::Reaches least);

// Brings an instruction into view in both listings.
void reveal(State& state, const Instruction& instruction);

}
