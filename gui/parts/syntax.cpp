#include "gui/parts/syntax.hpp"

#include "driver/shaders/shader.hpp"

#include <algorithm>
#include <cctype>

namespace lanewise::gui {
namespace {

// GLSL's and OpenCL C's.
constexpr std::string_view keywords = " break buffer case coherent const constant continue default discard do else "
                                      "false flat for global highp if in inline"
                                      " inout kernel layout local lowp mediump out precise precision private readonly "
                                      "restrict return shared sizeof static"
                                      " struct switch true typedef uniform volatile while writeonly ";
constexpr std::string_view types =
    " bool bvec char dmat double dvec float half image int ivec long mat sampler short size_t uchar uint"
    " ulong unsigned ushort uvec vec void ";

bool is_digit(char c) { return std::isdigit(uint8_t(c)) != 0; }
bool is_word(char c) { return std::isalnum(uint8_t(c)) != 0 || c == '_' || uint8_t(c) >= 0x80; }
bool is_among(std::string_view words, std::string_view word) { return words.contains(" " + std::string(word) + " "); }
std::string_view stem_of(std::string_view word) { return word.substr(0, word.find_first_of("0123456789.")); }

Colour shader_colour(std::string_view word) {
    if (word.starts_with('#') || is_among(keywords, word.starts_with("__") ? word.substr(2) : word))
        return theme().keyword;
    if (is_among(types, stem_of(word)))
        return theme().type;
    return word.starts_with("gl_") ? theme().scalar_register : theme().text;
}

Colour assembly_colour(std::string_view word) {
    if (is_among(" v R PV PS AR ", stem_of(word)))
        return theme().vector_register;
    if (is_among(" s m CB KC vcc vcc_lo vcc_hi scc ", stem_of(word)))
        return theme().scalar_register;
    if (word.starts_with("exec"))
        return theme().current;
    if (word.starts_with('.'))
        return theme().type;
    const bool is_mnemonic =
        word == "exp" || (word.size() > 2 && (std::isupper(uint8_t(word[0])) != 0 || word.contains('_')));
    return is_mnemonic ? theme().text : theme().muted;
}

struct Token {
    size_t length;
    Colour colour;
};

Token next_token(std::string_view rest, Language language, bool& in_comment) {
    const bool is_assembly = language == Language::assembly;
    if (in_comment || rest.starts_with("/*")) {
        const size_t end = rest.find("*/", in_comment ? 0 : 2);
        in_comment = end == rest.npos;
        return {in_comment ? rest.size() : end + 2, theme().comment};
    }
    if (rest.starts_with("//") || (is_assembly && rest[0] == ';'))
        return {rest.size(), theme().comment};
    if (!is_word(rest[0]) && rest[0] != (is_assembly ? '.' : '#'))
        return {1, theme().muted};
    const bool is_number = is_digit(rest[0]);
    size_t length = 1;
    while (length < rest.size() && (is_word(rest[length]) || (rest[length] == '.' && (is_number || is_assembly))))
        ++length;
    const std::string_view word = rest.substr(0, length);
    return {length, is_number ? theme().number : is_assembly ? assembly_colour(word) : shader_colour(word)};
}

}

Language language_of(const std::string& path) {
    return driver::shader_kind(path) == driver::ShaderKind::assembly ? Language::assembly : Language::shader;
}

std::vector<bool> find_open_comments(const std::vector<std::string>& lines) {
    std::vector<bool> open;
    bool in_comment = false;
    for (std::string_view rest : lines) {
        open.push_back(in_comment);
        while (rest.contains('*'))
            rest.remove_prefix(next_token(rest, Language::shader, in_comment).length);
    }
    return open;
}

float draw_code(Box box, std::string_view line, Language language, bool starts_in_comment) {
    Box room = box;
    std::string_view rest = line;
    while (!rest.empty() && room.w > 0) {
        const Token token = next_token(rest, language, starts_in_comment);
        const std::string_view piece = rest.substr(0, token.length);
        glyphs(room, piece, {token.colour, Font::mono});
        room.cut_left(width_of(piece, Font::mono));
        rest.remove_prefix(token.length);
    }
    caption({box.x, box.y, box.w - room.w, box.h}, line, room.w <= 0);
    return box.w - room.w;
}

}
