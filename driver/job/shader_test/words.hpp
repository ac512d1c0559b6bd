#pragma once

#include "support/error.hpp"

#include <cstdint>
#include <vector>

namespace lanewise::driver::shader_test {

inline bool is_wide_type(std::string_view name) { return name.starts_with('d') || name.contains("64"); }

// One line of a test, read from the left. Brackets and commas count as blanks, and a comment starts at '#'.
class Words {
public:
    Words(std::string_view line, Location place);

    const Location where;

    bool is_empty() const { return next_ == words_.size(); }
    std::string_view peek() const { return is_empty() ? "" : words_[next_]; }
    std::string rest() const;

    // Takes these words, if they come next.
    bool take(std::string_view phrase);

    std::string_view word();

    // As in piglit, whatever follows a number in its word is ignored, and a float in hexadecimal gives its bits.
    float real();
    uint32_t integer();
    uint32_t count(uint32_t min, uint32_t max);
    double wide_real();
    uint64_t wide_integer();

    // The words of one number of a GLSL type, such as "dmat2" or "ivec3".
    std::vector<uint32_t> number_of(std::string_view type);

    [[noreturn]] void fail_expecting(std::string_view what) const;

private:
    template <class Integer>
    Integer read_integer();

    std::vector<std::string_view> words_;
    size_t next_ = 0;
};

}
