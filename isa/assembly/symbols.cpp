#include "isa/assembly/symbols.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <utility>

namespace lanewise::assembly {
namespace {

std::string numeric_key(std::string_view digits, unsigned repeat) { return std::format("{} {}", digits, repeat); }

}

void Symbols::start_pass(bool last) {
    previous_ = std::exchange(current_, {});
    repeats_.clear();
    last_ = last;
    guessed_ = false;
}

void Symbols::define_label(const Token& name, const Value& address, const Tokens& tokens) {
    const bool is_numeric = name.kind == Token::Kind::number;
    const std::string key =
        is_numeric ? numeric_key(name.text, ++repeats_[std::string(name.text)]) : std::string(name.text);
    const auto [symbol, is_new] = current_.emplace(key, Symbol{address, true, name.line});
    if (!is_new)
        throw InputError(tokens.where(name), "'{}' is already defined, on line {}", name.text, symbol->second.line);
}

void Symbols::assign(const Token& name, Value value, const Tokens& tokens) {
    Symbol& symbol = current_[std::string(name.text)];
    if (symbol.is_label)
        throw InputError(tokens.where(name), "'{}' is already a label, on line {}", name.text, symbol.line);
    symbol = {value, false, name.line};
}

const Value* Symbols::find(std::string_view name) const {
    const auto found = current_.find(name);
    return found == current_.end() ? nullptr : &found->second.value;
}

void Symbols::raise(std::string_view name, int64_t least) {
    if (const Value* value = find(name); !value || value->number < least)
        current_[std::string(name)].value.number = least;
}

std::string Symbols::key_of(const Token& name) {
    if (name.kind != Token::Kind::number)
        return std::string(name.text);
    const std::string_view digits = name.text.substr(0, name.text.size() - 1);
    return numeric_key(digits, repeats_[std::string(digits)] + (name.text.back() == 'f' ? 1 : 0));
}

Value Symbols::value_of(const Token& name, const Tokens& tokens) {
    const std::string key = key_of(name);
    Value value{.known = false};
    if (const auto earlier = current_.find(key); earlier != current_.end()) {
        value = earlier->second.value;
    } else {
        if (const auto later = previous_.find(key); later != previous_.end())
            value = later->second.value;
        value.forward = true;
    }
    if (!value.known && last_)
        fail_undefined(name, tokens);
    guessed_ |= !value.known;
    return value;
}

size_t Symbols::known_count() const {
    return static_cast<size_t>(
        std::ranges::count_if(current_, [](const auto& entry) { return entry.second.value.known; }));
}

void Symbols::fail_undefined(const Token& name, const Tokens& tokens) const {
    if (name.kind == Token::Kind::number) {
        throw InputError(tokens.where(name), "there is no label '{}:' {} this line",
                         name.text.substr(0, name.text.size() - 1), name.text.back() == 'f' ? "after" : "before");
    }
    if (previous_.contains(name.text))
        throw InputError(tokens.where(name), "'{}' is defined through itself, or through an undefined symbol",
                         name.text);
    std::vector<std::string_view> known;
    for (const auto& entry : previous_) {
        if (is_name(entry.first) && entry.second.line != 0)
            known.push_back(entry.first);
    }
    if (known.empty())
        throw InputError(tokens.where(name), "'{}' is not a register, label or symbol", name.text);
    throw InputError(tokens.where(name), "'{}' is not a register, label or symbol; did you mean '{}'?", name.text,
                     nearest_name(name.text, known));
}

}
