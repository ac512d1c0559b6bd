// glslang's syntax tree is not part of its public interface, so these few facts are read from the text.
#include "compiler/frontend/source/declarations.hpp"

#include "compiler/frontend/source/source_tokens.hpp"

#include <algorithm>
#include <set>

namespace lanewise::compiler {
namespace {

bool is_one_of(std::string_view token, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, token) != words.end();
}

// A declaration, or a definition with its body.
struct Statement {
    std::vector<std::string_view> names; // all that it declares, a block's or a structure's own first
    std::vector<std::string_view> words; // outside brackets
    Tokens body;
    bool has_binding = false;

    bool has_any(std::initializer_list<std::string_view> wanted) const {
        return std::ranges::find_first_of(words, wanted) != words.end();
    }
};

class Scanner {
public:
    explicit Scanner(SpirvModule& module) : module_(module) {}

    // `owner` is the structure or block that these are the members of, and is empty at the top level.
    void scan(Tokens tokens, std::string_view owner) {
        while (!tokens.empty()) {
            const Statement statement = take_statement(tokens);
            if (statement.names.empty())
                continue;
            if (statement.has_any({"struct", "uniform", "buffer"}))
                scan(statement.body, statement.names[0]);
            note(statement, owner);
        }
    }

    std::set<std::string_view> functions;

private:
    Statement take_statement(Tokens& tokens) {
        Statement statement;
        bool is_function = false, is_initialiser = false, is_over = false;
        size_t at = 0;
        for (size_t end = 0; at < tokens.size() && !is_over; at = end) {
            end = skip_brackets(tokens, at);
            const Tokens piece = tokens.subspan(at, end - at);
            const std::string_view token = piece[0], before = at == 0 ? "" : tokens[at - 1],
                                   after = end < tokens.size() ? tokens[end] : ";";
            is_over = token == ";";
            is_initialiser = token == "=" || (is_initialiser && token != ",");
            if (is_initialiser)
                continue;
            if (token == "{") {
                statement.body = piece.size() < 2 ? Tokens() : piece.subspan(1, piece.size() - 2);
                is_over = is_function;
            } else if (token == "(" && before != "layout") {
                is_function = true;
                functions.insert(before);
            } else if (token == "(") {
                statement.has_binding |= std::ranges::contains(piece, "binding");
            } else if (is_word_letter(token[0])) {
                statement.words.push_back(token);
                if (is_one_of(after, {"{", ";", ",", "[", "=", ")"}))
                    statement.names.push_back(token);
            }
        }
        tokens = tokens.subspan(at);
        return is_function ? Statement{} : statement;
    }

    static bool is_boolean(std::string_view type) { return is_one_of(type, {"bool", "bvec2", "bvec3", "bvec4"}); }

    void note(const Statement& statement, std::string_view owner) {
        for (const std::string_view name : statement.names) {
            if (std::ranges::any_of(statement.words, is_boolean))
                module_.boolean_members.push_back(std::format("{}.{}", owner, name));
            if (owner.empty() && statement.has_binding)
                module_.bound.emplace_back(name);
        }
    }

    SpirvModule& module_;
};

}

void note_declarations(std::string_view code, SpirvModule& module) {
    const std::vector<std::string_view> tokens = tokens_of(code);
    Scanner scanner(module);
    scanner.scan(tokens, "");
    module.lists_bound = true;
    for (size_t at = 0; at + 1 < tokens.size(); ++at) {
        const std::string_view name = tokens[at];
        module.has_old_shadow_lookups |= (name.starts_with("shadow1D") || name.starts_with("shadow2D")) &&
                                         tokens[at + 1] == "(" && !name.ends_with("EXT") &&
                                         !scanner.functions.contains(name);
    }
}

}
