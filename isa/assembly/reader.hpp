#pragma once

#include "isa/assembly/output.hpp"

namespace lanewise::assembly {

// Tokens, and the expressions that they make with LLVM's operators and precedence.
class Reader : public Tokens {
public:
    using Tokens::Tokens;

    Value expression();
    Value relocatable_expression(); // may also be such as name@abs32@lo+4
    Value unary();                  // stops at any binary operator

    // An expression between `min` and `max`. It is `min` while its value is not known.
    int64_t integer(int64_t min, int64_t max, std::string_view what);
    int64_t in_range(Value value, const Token& start, int64_t min, int64_t max, std::string_view what) const;

    // The same, for a value that later lines cannot give because their addresses depend on it.
    int64_t integer_now(int64_t min, int64_t max, std::string_view what);

    // Takes a number such as 1.5 or -2e3, if one comes next.
    std::optional<double> accept_float();

    // Its place among the files that have been read, to which it is added if it is new.
    uint32_t file_index(const std::string& file);
    const std::vector<std::string>& files() const { return files_; }

    Symbols symbols;
    Value here; // the address of the statement being read

private:
    Value binary(int least_precedence);
    Value primary();
    Value call();
    Value relocated(const Token& name);

    unsigned depth_ = 0;
    std::vector<std::string> files_;
};

// What a machine adds to the labels, symbols and directives that all have.
class Dialect {
public:
    virtual ~Dialect() = default;

    virtual uint32_t padding_word() const = 0;

    // Reads one instruction, and appends the words that stand at its place.
    virtual void read_instruction(Reader& in, Output& out) = 0;

    // Reads the rest of a directive, if the name is one of the machine's own.
    virtual bool read_directive(const Token& /*name*/, Reader& /*in*/, Output& /*out*/) { return false; }
    virtual std::vector<std::string_view> directive_names() const { return {}; }

    // Whether a name with a colon after it starts an instruction, rather than being a label.
    virtual bool is_prefix(const Token& /*name*/) const { return false; }

    // Called before and after each pass over the text.
    virtual void start(Reader& /*in*/) {}
    virtual void finish(Output& /*out*/) {}
};

Program assemble(std::string_view text, const std::string& file, const Target& target, Dialect& dialect);

}
