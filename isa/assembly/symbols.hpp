#pragma once

#include "isa/assembly/tokens.hpp"

#include <map>

namespace lanewise::object {
struct RelocationKind;
}

namespace lanewise::assembly {

struct Value {
    int64_t number = 0;
    int labels = 0;       // added less subtracted: 1 for an address, 0 for a plain number or a distance
    bool forward = false; // it rests on a later line, so an instruction's size must not depend on it
    bool known = true;    // false in a pass that has yet to learn of that line
    uint32_t section = 0; // that an address counts from

    // Of a value such as name@rel32@lo+4, whose `number` is then what is added.
    std::string_view symbol;
    const object::RelocationKind* relocation = nullptr;
};

// Labels and other symbols. A use before the definition gets the value from the pass before.
class Symbols {
public:
    // In the last pass, a symbol without a value is an error.
    void start_pass(bool last);

    void define_label(const Token& name, const Value& address, const Tokens& tokens);
    void assign(const Token& name, Value value, const Tokens& tokens);

    // `name` may be a numeric label's, such as 1b or 2f.
    Value value_of(const Token& name, const Tokens& tokens);
    bool defines(std::string_view name) const { return current_.contains(name); }
    const Value* find(std::string_view name) const;

    // For the assembler's own symbols, which keep the largest value that they are given.
    void raise(std::string_view name, int64_t least);

    size_t known_count() const;
    bool all_known() const { return known_count() == current_.size(); }
    bool guessed() const { return guessed_; } // this pass used a value that was not known

private:
    struct Symbol {
        Value value;
        bool is_label = false;
        unsigned line = 0;
    };
    using Table = std::map<std::string, Symbol, std::less<>>;

    std::string key_of(const Token& name);
    [[noreturn]] void fail_undefined(const Token& name, const Tokens& tokens) const;

    Table current_;
    Table previous_;
    std::map<std::string, unsigned> repeats_; // how often each numeric label has been defined
    bool last_ = false;
    bool guessed_ = false;
};

}
