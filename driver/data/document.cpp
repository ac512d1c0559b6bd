#include "driver/data/document.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

namespace lanewise::driver {
namespace {

// Aliases can multiply both of these without making the file any longer.
constexpr size_t max_values = 2'000'000;
constexpr size_t max_depth = 200;
constexpr size_t max_keys = 4096; // in one map; they are looked up one by one
constexpr size_t max_document_bytes = size_t{8} << 20;

size_t depth_of(const Node& node) {
    size_t deepest = 0;
    for (const Node& item : node.list)
        deepest = std::max(deepest, depth_of(item));
    for (const Node::Entry& entry : node.map)
        deepest = std::max(deepest, depth_of(entry.value));
    return deepest + 1;
}

class TreeBuilder : public YAML::EventHandler {
public:
    explicit TreeBuilder(const std::string& path) : file_(std::make_shared<const std::string>(path)) {}

    Node take() { return std::move(root_); }
    Location where(const YAML::Mark& mark) const { return at(mark, Node::Kind::null).where(); }

    void OnDocumentStart(const YAML::Mark&) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add({at(mark, Node::Kind::null), anchor}); }

    void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor, const std::string& text) override {
        Node node = at(mark, Node::Kind::scalar);
        node.scalar = text;
        add({std::move(node), anchor, 1 + text.size() / 64});
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end())
            throw InputError(where(mark), "an alias cannot stand inside its own anchor");
        check_limits(where(mark), depth_of(found->second.node), found->second.size);
        add({found->second.node, YAML::NullAnchor, found->second.size});
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value) override {
        open({at(mark, Node::Kind::list), anchor});
    }
    void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value) override {
        open({at(mark, Node::Kind::map), anchor});
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    struct Piece {
        Node node;
        YAML::anchor_t anchor = YAML::NullAnchor;
        size_t size = 1;
        bool awaits_value = false;
        std::set<std::string> keys;
    };

    Node at(const YAML::Mark& mark, Node::Kind kind) const {
        return {.kind = kind,
                .file = file_,
                .line = static_cast<unsigned>(mark.line + 1),
                .column = static_cast<unsigned>(mark.column + 1)};
    }

    void check_limits(const Location& place, size_t depth, size_t size) const {
        if (open_.size() + depth > max_depth)
            throw InputError(place, "the values are nested more than {} deep", max_depth);
        if (values_ + size > max_values)
            throw InputError(place, "a job may hold {} values; put large data in a .npy file", max_values);
    }

    void open(Piece piece) {
        check_limits(piece.node.where(), 1, 1);
        open_.push_back(std::move(piece));
    }

    void close() {
        Piece piece = std::move(open_.back());
        open_.pop_back();
        values_ -= piece.size - 1;
        add(std::move(piece));
    }

    void add(Piece piece) {
        values_ += piece.size * (piece.anchor == YAML::NullAnchor ? 1 : 2);
        if (values_ > max_values)
            check_limits(piece.node.where(), 0, 0);
        if (piece.anchor != YAML::NullAnchor)
            anchors_[piece.anchor] = piece;
        if (open_.empty())
            return set_root(std::move(piece.node));
        Piece& parent = open_.back();
        parent.size += piece.size;
        if (parent.node.is_list())
            parent.node.list.push_back(std::move(piece.node));
        else
            add_to_map(parent, std::move(piece.node));
    }

    static void add_to_map(Piece& parent, Node node) {
        parent.awaits_value = !parent.awaits_value;
        if (parent.awaits_value) {
            if (!parent.keys.insert(node.text("a name as the key")).second)
                throw InputError(node.where(), "'{}' is given twice", node.scalar);
            if (parent.keys.size() > max_keys)
                throw InputError(node.where(), "a map may have {} keys", max_keys);
            parent.node.map.push_back({std::move(node), {}});
            return;
        }
        // The parser places a missing value at whatever follows it.
        Node::Entry& entry = parent.node.map.back();
        node.line = node.is_null() ? entry.key.line : node.line;
        node.column = node.is_null() ? entry.key.column : node.column;
        entry.value = std::move(node);
    }

    void set_root(Node node) {
        if (!root_.is_null() && !node.is_null())
            throw InputError(node.where(), "a second YAML document starts here, but a file holds one job");
        if (root_.is_null())
            root_ = std::move(node);
    }

    std::shared_ptr<const std::string> file_;
    std::vector<Piece> open_;
    std::map<YAML::anchor_t, Piece> anchors_;
    size_t values_ = 0;
    Node root_;
};

// The parser takes a tab for the start of a key, and would read such a file as something else.
void refuse_tab_indents(std::string_view text, const std::string& path) {
    unsigned number = 0;
    for (const std::string_view line : split_lines(text)) {
        ++number;
        const size_t start = line.find_first_not_of(" \t");
        if (start != line.npos && line[start] != '#' && line.find('\t') < start)
            throw InputError({path, number, static_cast<unsigned>(line.find('\t') + 1)},
                             "YAML is indented with spaces, not tabs");
    }
}

// What comes along with text from a web page cannot be seen in the parser's own message.
void refuse_pasted_marks(std::string_view text, const std::string& path) {
    unsigned number = 0;
    for (const std::string_view line : split_lines(text)) {
        ++number;
        if (line.starts_with("```"))
            throw InputError({path, number, 1}, "this is Markdown's fence, not YAML; remove it");
        if (const size_t at = line.find("\u00a0"); at < line.find('#'))
            throw InputError({path, number, static_cast<unsigned>(at + 1)},
                             "this is a no-break space, where YAML needs a plain one");
    }
}

}

const std::string& Node::text(std::string_view what) const {
    if (!is_scalar())
        fail_expecting(what);
    return scalar;
}

std::span<const Node::Entry> Node::entries(std::string_view what) const {
    if (!is_map() && !is_null())
        fail_expecting(what);
    return map;
}

void Node::fail_expecting(std::string_view what) const {
    constexpr size_t longest_quoted = 60;
    const std::string found = is_scalar() ? std::format("'{}'", scalar.substr(0, longest_quoted))
                              : is_list() ? (list.empty() ? "an empty list" : "a list")
                              : is_map()  ? "a map"
                                          : "nothing";
    throw InputError(where(), "expected {}, but found {}", what, found);
}

std::span<const Node> Node::one_or_more() const {
    return is_list() || is_null() ? std::span(list) : std::span(this, 1);
}

const Node* Node::find(std::string_view key) const {
    const auto found = std::ranges::find(map, key, &Entry::name);
    return found == map.end() ? nullptr : &found->value;
}

void Node::refuse_unknown_keys(std::span<const std::string_view> known) const {
    for (const Entry& entry : map) {
        if (std::ranges::find(known, entry.name()) == known.end())
            fail_unknown(entry.key.where(), "key", entry.name(), known);
    }
}

Node read_document(const std::string& path) { return parse_document(read_text(path), path); }

Node parse_document(const std::string& text, const std::string& path) {
    if (text.size() > max_document_bytes)
        throw InputError({path}, "a job may be {} MiB long; put large data in a .npy file", max_document_bytes >> 20);
    refuse_tab_indents(text, path);
    std::istringstream stream(text);
    TreeBuilder builder(path);
    try {
        YAML::Parser parser(stream);
        if (parser.HandleNextDocument(builder))
            parser.HandleNextDocument(builder);
    } catch (const YAML::Exception& error) {
        refuse_pasted_marks(text, path);
        throw InputError(builder.where(error.mark), "this is not valid YAML: {}", error.msg);
    }
    Node root = builder.take();
    root.file = root.file ? root.file : std::make_shared<const std::string>(path);
    return root;
}

void fail_unknown(const Location& where, std::string_view what, std::string_view name,
                  std::span<const std::string_view> known) {
    if (known.empty())
        throw InputError(where, "unknown {} '{}'; there are none", what, name);
    throw InputError(where, "unknown {} '{}'; did you mean '{}'?", what, name, nearest_name(name, known));
}

}
