#include "driver/course/markdown.hpp"

#include "support/files.hpp"

#include <cmark-gfm.h>

#include <memory>
#include <optional>

namespace lanewise::course {
namespace {

constexpr std::string_view comment_start = "<!--", comment_end = "-->";

std::optional<Passage> passage_of(cmark_node* node) {
    using enum Passage::Kind;
    const auto line = unsigned(cmark_node_get_start_line(node));
    switch (cmark_node_get_type(node)) {
    case CMARK_NODE_HEADING: {
        const int level = cmark_node_get_heading_level(node);
        return Passage{level == 1 ? title : level == 2 ? heading : paragraph, line};
    }
    case CMARK_NODE_PARAGRAPH:
        return Passage{cmark_node_get_type(cmark_node_parent(node)) == CMARK_NODE_ITEM ? item : paragraph, line};
    case CMARK_NODE_CODE_BLOCK:
        return Passage{
            code, line, false, {{Span::Style::code, cmark_node_get_literal(node)}}, cmark_node_get_fence_info(node)};
    case CMARK_NODE_HTML_BLOCK: {
        std::string html = cmark_node_get_literal(node);
        if (!html.starts_with(comment_start))
            return std::nullopt;
        // Blanks in the marker's place keep the columns of what follows it.
        html = html.substr(0, html.find(comment_end)).replace(0, comment_start.size(), comment_start.size(), ' ');
        return Passage{comment, line, false, {{Span::Style::code, html}}};
    }
    default: return std::nullopt;
    }
}

class Reader {
public:
    void visit(cmark_node* node, bool enters) {
        switch (cmark_node_get_type(node)) {
        case CMARK_NODE_BLOCK_QUOTE: quotes_ += enters ? 1 : -1; break;
        case CMARK_NODE_STRONG:
        case CMARK_NODE_EMPH: emphases_ += enters ? 1 : -1; break;
        case CMARK_NODE_TEXT: add(cmark_node_get_literal(node), text_style()); break;
        case CMARK_NODE_CODE: add(cmark_node_get_literal(node), Span::Style::code); break;
        case CMARK_NODE_SOFTBREAK:
        case CMARK_NODE_LINEBREAK: add(" ", text_style()); break;
        default:
            if (std::optional<Passage> passage = enters ? passage_of(node) : std::nullopt)
                passages.emplace_back(std::move(*passage)).is_quoted = quotes_ > 0;
        }
    }

    std::vector<Passage> passages;

private:
    Span::Style text_style() const { return emphases_ > 0 ? Span::Style::strong : Span::Style::plain; }

    void add(std::string_view text, Span::Style style) {
        std::vector<Span>& spans = passages.back().spans;
        if (spans.empty() || spans.back().style != style)
            spans.push_back({style});
        spans.back().text += text;
    }

    int quotes_ = 0;
    int emphases_ = 0;
};

}

std::string Passage::text() const {
    std::string whole;
    for (const Span& span : spans)
        whole += span.text;
    return whole;
}

std::vector<Passage> read_markdown(const std::string& path) {
    const std::string text = read_text(path);
    const std::unique_ptr<cmark_node, void (*)(cmark_node*)> root(
        cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free);
    const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(root.get()), cmark_iter_free);
    Reader reader;
    for (cmark_event_type event; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;)
        reader.visit(cmark_iter_get_node(walk.get()), event == CMARK_EVENT_ENTER);
    return std::move(reader.passages);
}

}
