#include "gui/parts/prose.hpp"

#include "support/text.hpp"

namespace lanewise::gui {
namespace {

using course::Span;

float line_height() { return px(19); }

Pen pen_for(Span::Style style) {
    switch (style) {
    case Span::Style::code: return {theme().type, Font::mono};
    case Span::Style::strong: return {theme().text, Font::bold};
    default: return {};
    }
}

// A part of a word that is in one style, with any blank that follows it.
struct Piece {
    std::string_view text;
    Pen pen;
    ImVec2 place; // from the paragraph's corner

    float width() const { return width_of(text, pen.font); }
};

std::vector<Piece> pieces_of(std::span<const Span> spans) {
    std::vector<Piece> pieces;
    for (const Span& span : spans) {
        for (std::string_view rest = span.text; !rest.empty(); rest.remove_prefix(pieces.back().text.size()))
            pieces.push_back({rest.substr(0, std::min(rest.find(' '), rest.size() - 1) + 1), pen_for(span.style)});
    }
    return pieces;
}

// Lines break only at blanks, so a comma stays with the code that it follows.
std::vector<Piece> lay_out(std::span<const Span> spans, float width) {
    std::vector<Piece> pieces = pieces_of(spans);
    ImVec2 place;
    for (size_t first = 0, end = 0; first < pieces.size(); first = end) {
        float word = 0;
        do
            word += pieces[end].width();
        while (!pieces[end++].text.ends_with(' ') && end < pieces.size());
        if (place.x > 0 && place.x + word > width + width_of(" "))
            place = {0, place.y + line_height()};
        for (Piece& piece : std::span(pieces).subspan(first, end - first)) {
            piece.place = place;
            place.x += piece.width();
        }
    }
    return pieces;
}

}

float height_of_spans(std::span<const Span> spans, float width) {
    const std::vector<Piece> pieces = lay_out(spans, width);
    return pieces.empty() ? 0 : pieces.back().place.y + line_height();
}

void draw_spans(Box box, std::span<const Span> spans) {
    std::string whole;
    for (const Piece& piece : lay_out(spans, box.w)) {
        glyphs({box.x + piece.place.x, box.y + piece.place.y, box.w, line_height()}, piece.text, piece.pen);
        whole += piece.text;
    }
    caption(box, whole);
}

void draw_passage(Box& column, const course::Passage& passage) {
    if (passage.kind == course::Passage::Kind::code) {
        paragraph(column, trim(passage.spans[0].text), pen_for(Span::Style::code));
    } else {
        const float indent = passage.kind == course::Passage::Kind::item ? px(14) : 0;
        Box box = column.cut_top(height_of_spans(passage.spans, column.w - indent));
        if (indent != 0)
            glyphs(box.cut_left(indent).cut_top(line_height()), "•", {theme().muted});
        draw_spans(box, passage.spans);
    }
    column.cut_top(px(7));
}

}
