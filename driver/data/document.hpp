#pragma once

#include "support/error.hpp"

#include <memory>
#include <span>
#include <vector>

namespace lanewise::driver {

// A value in a YAML file, which knows where it stands. Asking it for what it is not throws an InputError there.
struct Node {
    enum class Kind : uint8_t { null, scalar, list, map };
    struct Entry;

    Kind kind = Kind::null;
    std::string scalar;
    std::vector<Node> list;
    std::vector<Entry> map; // in the file's order
    std::shared_ptr<const std::string> file;
    unsigned line = 0;
    unsigned column = 0;

    bool is_null() const { return kind == Kind::null; }
    bool is_scalar() const { return kind == Kind::scalar; }
    bool is_list() const { return kind == Kind::list; }
    bool is_map() const { return kind == Kind::map; }
    Location where() const { return {file ? *file : "", line, column}; }

    // `what` describes the value that is wanted, such as "a file name".
    const std::string& text(std::string_view what) const;
    std::span<const Entry> entries(std::string_view what) const; // none for a null
    [[noreturn]] void fail_expecting(std::string_view what) const;

    // A list's items, or else the value itself as the only one. None for a null.
    std::span<const Node> one_or_more() const;

    const Node* find(std::string_view key) const;
    void refuse_unknown_keys(std::span<const std::string_view> known) const;
    void refuse_unknown_keys(std::initializer_list<std::string_view> known) const {
        refuse_unknown_keys(std::span(known));
    }
};

struct Node::Entry {
    Node key;
    Node value;

    const std::string& name() const { return key.scalar; }
};

using Keys = std::vector<std::string_view>;

// A value that stands in no file.
inline Node scalar_node(std::string_view text) { return {Node::Kind::scalar, std::string(text)}; }

Node read_document(const std::string& path);
Node parse_document(const std::string& text, const std::string& path);

// Throws "unknown `what` 'name'", with the nearest of `known`.
[[noreturn]] void fail_unknown(const Location& where, std::string_view what, std::string_view name,
                               std::span<const std::string_view> known);

}
