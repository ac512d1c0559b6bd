#include "compiler/frontend/source/source_rewrites.hpp"

#include "compiler/frontend/source/file_names.hpp"
#include "compiler/frontend/source/source_outline.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <set>

namespace lanewise::compiler {
namespace {

// GLSL makes a call of any of these with constant arguments a constant expression, but glslang 12 does not evaluate it.
// For `mix`, that applies to the integer and boolean overloads.
bool is_unfoldable_function(std::string_view name) {
    constexpr auto names =
        std::to_array<std::string_view>({"inverse", "determinant", "transpose", "matrixCompMult", "sinh", "cosh",
                                         "tanh", "asinh", "acosh", "atanh", "fma", "ldexp", "mix", "bitCount",
                                         "findLSB", "findMSB", "bitfieldReverse", "bitfieldExtract", "bitfieldInsert"});
    return std::ranges::contains(names, name) || name.contains("BitsTo") || name.starts_with("pack") ||
           name.starts_with("unpack");
}

bool calls_unfoldable_function(Tokens expression) {
    const auto is_call = [](std::string_view name, std::string_view next) {
        return next == "(" && is_unfoldable_function(name);
    };
    return std::ranges::adjacent_find(expression, is_call) != expression.end();
}

bool refers_to_any(Tokens expression, const std::set<std::string_view>& names) {
    return std::ranges::any_of(expression, [&](std::string_view token) { return names.contains(token); });
}

std::string_view get_source_range(Tokens tokens) {
    return tokens.empty() ? "" : std::string_view(tokens.front().begin(), tokens.back().end());
}

std::string copy_to_one_line(Tokens tokens) {
    std::string text(get_source_range(tokens));
    std::ranges::replace(text, '\n', ' ');
    return text;
}

bool is_non_ascii(char byte) { return static_cast<unsigned char>(byte) >= 0x80; }

class SourceRewriter {
public:
    explicit SourceRewriter(std::string_view source)
        : source_(source), tokens_(tokens_of(source)), outline_(parse_outline(tokens_)) {}

    // SPIR-V declares all variables at a function's entry, which is where the translator zeroes them. So `T x;` in a
    // loop becomes `T zero, x = zero;`. As nothing writes to `zero`, this works for every type without a constructor.
    void zero_nested_variables() {
        for (const VariableDeclaration& declaration : outline_.variables) {
            for (const Declarator& variable : declaration.declarators) {
                if (declaration.scope != VariableDeclaration::Scope::nested || !variable.initializer.empty())
                    continue;
                const std::string zero = create_zero_name();
                insert_before(variable.name, std::format("{}{}, ", zero, copy_to_one_line(variable.array_sizes)));
                insert_after(variable.array_sizes.empty() ? variable.name : variable.array_sizes.back(), " = " + zero);
            }
        }
    }

    void zero_output_parameters() {
        for (const FunctionDefinition& function : outline_.functions) {
            for (const VariableDeclaration& parameter : function.parameters) {
                const auto qualifier = std::ranges::find(parameter.type, "out");
                if (qualifier == parameter.type.end())
                    continue;
                const Declarator& variable = parameter.declarators[0];
                insert_after(function.opening_brace,
                             std::format("{0} {1}{2}; {3} = {1};",
                                         copy_to_one_line({qualifier + 1, parameter.type.end()}), create_zero_name(),
                                         copy_to_one_line(variable.array_sizes), variable.name));
            }
        }
    }

    // The variables are then initialized at run time, in order, and our own constant folding evaluates them.
    void demote_unfoldable_constants() {
        std::set<std::string_view> demoted;
        const auto is_unfoldable = [&](const Declarator& variable) {
            return calls_unfoldable_function(variable.initializer) || refers_to_any(variable.initializer, demoted);
        };
        for (const VariableDeclaration& declaration : outline_.variables) {
            const auto qualifier = std::ranges::find(declaration.type, "const");
            if (qualifier == declaration.type.end() || std::ranges::none_of(declaration.declarators, is_unfoldable))
                continue;
            edits_.push_back({*qualifier, ""});
            for (const Declarator& variable : declaration.declarators)
                demoted.insert(variable.name);
        }
    }

    // For `layout(constant_id = 1) const int b = a;` glslang reuses the result id of `a` and overwrites its SpecId. A
    // selection has a result id of its own, and is a specialization constant operation for every scalar type.
    void separate_specialization_constants() {
        std::set<std::string_view> specialized{"gl_WorkGroupSize"};
        for (const VariableDeclaration& declaration : outline_.variables) {
            const bool has_id = std::ranges::contains(declaration.type, "constant_id");
            for (const Declarator& variable : declaration.declarators) {
                const bool is_derived = refers_to_any(variable.initializer, specialized);
                if (has_id && is_derived) {
                    insert_before(variable.initializer.front(), "true ? (");
                    insert_after(variable.initializer.back(),
                                 std::format(") : ({})", copy_to_one_line(variable.initializer)));
                }
                if (has_id || is_derived)
                    specialized.insert(variable.name);
            }
        }
    }

    // Such bytes can only come from the file name in one of the user's own #line directives.
    void escape_non_ascii_bytes() {
        for (const char& byte : source_) {
            if (is_non_ascii(byte))
                edits_.push_back({{&byte, 1}, escape_file_name({&byte, 1})});
        }
    }

    std::optional<std::string> apply_edits() {
        if (edits_.empty())
            return std::nullopt;
        std::ranges::stable_sort(edits_, {}, [](const Edit& edit) { return edit.range.begin(); });
        std::string result;
        auto copied_end = source_.begin();
        for (const Edit& edit : edits_) {
            result.append(copied_end, edit.range.begin()).append(edit.replacement);
            copied_end = edit.range.end();
        }
        return result.append(copied_end, source_.end());
    }

private:
    struct Edit {
        std::string_view range; // within source_; empty for an insertion
        std::string replacement;
    };

    void insert_before(std::string_view token, std::string text) {
        edits_.push_back({token.substr(0, 0), std::move(text)});
    }
    void insert_after(std::string_view token, std::string text) {
        edits_.push_back({token.substr(token.size()), std::move(text)});
    }

    std::string create_zero_name() const { return std::format("{}{}", zero_variable_prefix, edits_.size()); }

    std::string_view source_;
    std::vector<std::string_view> tokens_;
    SourceOutline outline_;
    std::vector<Edit> edits_;
};

}

std::optional<std::string> rewrite_source(std::string_view preprocessed, RewriteOptions options) {
    if (!options.zero_initialize && !options.demote_unfoldable_constants && !preprocessed.contains("constant_id") &&
        std::ranges::none_of(preprocessed, is_non_ascii))
        return std::nullopt;
    SourceRewriter rewriter(preprocessed);
    rewriter.escape_non_ascii_bytes();
    rewriter.separate_specialization_constants();
    if (options.zero_initialize) {
        rewriter.zero_nested_variables();
        rewriter.zero_output_parameters();
    }
    if (options.demote_unfoldable_constants)
        rewriter.demote_unfoldable_constants();
    return rewriter.apply_edits();
}

}
