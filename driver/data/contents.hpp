#pragma once

#include "driver/data/array_layout.hpp"

#include <functional>

// What a job says that a buffer or register holds: a file, values, or a count and a way to fill it.
namespace lanewise::driver {

inline constexpr uint64_t max_buffer_bytes = uint64_t{1} << 30;

inline constexpr std::array<std::string_view, 7> contents_keys{"file", "type", "values", "count",
                                                               "fill", "ramp", "random"};

struct Contents {
    struct Cell {
        uint32_t offset;
        NumberType type;
    };

    std::string bytes;
    std::optional<NumberType> type; // of all of it. Without one, it follows the shader's layout
    std::vector<Cell> cells;        // then, if asked for, the scalars that were given
    std::string file;               // that it came from
    std::optional<ArrayInfo> array; // if it came from a .npy file, from typed `values` or from the library's caller

    // Streamed contents have no `bytes`. Each of their streams makes them anew, filling one part after another.
    using Stream = std::function<void(std::string& part)>;
    std::function<Stream()> open_stream;
    uint64_t streamed_bytes = 0;

    uint64_t size() const { return bytes.size() + streamed_bytes; }
};

// What is known without being said.
struct ContentsContext {
    std::string name;
    const Field* layout = nullptr;
    std::optional<NumberType> type;
    std::optional<uint64_t> bytes;
    bool wants_cells = false;
    bool may_stream = false;            // if they are many numbers of one type
    bool is_buffer_expectation = false; // `type` and `bytes` are those of a buffer, not defaults
};

// `node` is a map with contents_keys, whose other keys are left alone, or just the list of values.
Contents read_contents(const Node& node, const ContentsContext& context);

// Fills all of `bytes` with copies of `pattern`.
void repeat_into(std::span<char> bytes, std::string_view pattern);

// The path that a value names, which must be that of a file.
std::string read_input_path(const Node& node);

// The numbers that contents spell out, from which a register's type is told. Null if they have none.
const Node* numbers_in(const Node& contents);

}
