// Each reads "INDEX TYPE VALUES", or "INDEX buffer TYPE[COUNT] VALUES" with perhaps "tolerance AMOUNT [ulp]" after it.
#include "driver/job/program_test/arguments.hpp"

#include "driver/prepare/prepared_job.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <utility>

namespace lanewise::driver {
namespace {

using Kind = Argument::Kind;
using Words = std::span<const Node>;

constexpr uint32_t max_arguments = 1024;
constexpr uint64_t max_test_buffer_bytes = 16 << 20;

// What a buffer that is only an output starts as. Zeros would let a kernel pass without writing them.
constexpr char unwritten_byte = '\xcd';

// Drivers allocate in larger units than bytes, and two dozen of piglit's kernels run past their buffers' stated ends.
constexpr uint64_t allocation_unit = 256;

// As C reads it, and then converts it to the type.
uint64_t read_c_number(const Node& word, NumberType type) {
    const char* start = word.scalar.c_str();
    char* stop = nullptr;
    const uint64_t bits =
        type.is_real() ? from_double(std::strtod(start, &stop), type) : std::strtoull(start, &stop, 0);
    if (*stop != '\0')
        word.fail_expecting(type.is_real() ? "a number" : "a whole number");
    return bits;
}

class ArgumentLine {
public:
    explicit ArgumentLine(const Node::Entry& entry) : entry_(entry), rest_(entry.value.list) {
        index = static_cast<uint32_t>(read_count(take("the argument's number"), 0, max_arguments - 1));
        if (accept("image") || accept("sampler"))
            throw Skipped(where(), "images and samplers are not supported in OpenCL C");
        is_buffer = accept("buffer");
        read_type(take("a type"));
        read_tolerance();
        is_null = accept("null");
    }

    Location where() const { return entry_.key.where(); }
    uint64_t size() const { return count_ * type.bytes(); }

    // Not all of it is compared: not the padding of a vector of three, and as in piglit not what is expected to be NaN.
    // Its tests count on that, since they expect NaN of copysign(4, NaN), fmod(3, inf) and tgamma(0).
    Contents contents(bool is_input) {
        Contents result{std::string(size(), '\0')};
        if (is_input && accept("random")) {
            std::ranges::generate(result.bytes, [engine = std::mt19937()]() mutable { return char(engine()); });
            return result;
        }
        const bool repeats = accept("repeat");
        if (repeats ? rest_.empty() : rest_.size() != count_ * type.width)
            throw InputError(where(), "expected {} values, but there are {}", count_ * type.width, rest_.size());
        std::vector<uint64_t> values;
        for (const Node& word : rest_)
            values.push_back(read_c_number(word, type.number));
        for (uint64_t at = 0; at < count_ * type.width; ++at) {
            const uint64_t offset = at / type.width * type.bytes() + at % type.width * type.number.bytes;
            store(result.bytes, offset, type.number, values[at % values.size()]);
            if (!is_input && !std::isnan(to_double(values[at % values.size()], type.number)))
                result.cells.push_back({static_cast<uint32_t>(offset), type.number});
        }
        return result;
    }

    uint32_t index = 0;
    bool is_buffer = false;
    bool is_null = false;
    VectorType type;
    std::optional<Tolerance> tolerance;

private:
    const Node& take(std::string_view what) {
        if (rest_.empty())
            throw InputError(where(), "expected {}, but the line ends", what);
        return std::exchange(rest_, rest_.subspan(1)).front();
    }

    bool accept(std::string_view word) {
        const bool found = !rest_.empty() && lower_case(rest_[0].scalar) == word;
        rest_ = rest_.subspan(found ? 1 : 0);
        return found;
    }

    void read_type(const Node& word) {
        const size_t bracket = is_buffer ? word.scalar.find('[') : word.scalar.size();
        const std::optional<VectorType> found = find_vector_type(word.scalar.substr(0, bracket));
        if (!found || (is_buffer && (bracket == word.scalar.npos || !word.scalar.ends_with(']'))))
            word.fail_expecting(is_buffer ? "a type with a count, such as int[4]" : "a type such as int or float4");
        type = *found;
        if (!is_buffer)
            return;
        Node count = word;
        count.scalar = word.scalar.substr(bracket + 1, word.scalar.size() - bracket - 2);
        count_ = read_count(count, 1, max_test_buffer_bytes / type.bytes());
    }

    void read_tolerance() {
        const auto mark = std::ranges::find(rest_, "tolerance", &Node::scalar);
        const Words words(mark, rest_.end());
        rest_ = {rest_.begin(), mark};
        if (words.empty())
            return;
        const bool is_ulps = words.size() == 3 && words[2].scalar == "ulp";
        if (words.size() != (is_ulps ? 3 : 2))
            throw InputError(words[0].where(), "expected 'tolerance AMOUNT' or 'tolerance AMOUNT ulp'");
        tolerance = {to_double(read_c_number(words[1], f64_type), f64_type),
                     is_ulps ? Tolerance::Unit::ulps : Tolerance::Unit::absolute};
        if (!(tolerance->amount >= 0) || std::isinf(tolerance->amount))
            words[1].fail_expecting("a finite tolerance of 0 or more");
    }

    const Node::Entry& entry_;
    Words rest_;
    uint64_t count_ = 1;
};

class ArgumentReader {
public:
    explicit ArgumentReader(Job& job) : job_(job) {}

    void read_input(ArgumentLine line) {
        if (arguments_.contains(line.index))
            throw InputError(line.where(), "argument {} already has a value", line.index);
        if (line.is_null)
            arguments_[line.index] = {Kind::null, line.where(), "", static_cast<uint32_t>(line.size())};
        else if (line.is_buffer)
            add_buffer(line, line.contents(true).bytes);
        else
            arguments_[line.index] = {.where = line.where(), .bytes = line.contents(true).bytes};
    }

    void read_output(ArgumentLine line) {
        if (!line.is_buffer || line.is_null)
            throw InputError(line.where(), "an output must be a buffer with values");
        if (!arguments_.contains(line.index))
            add_buffer(line, std::string(line.size(), unwritten_byte));
        if (!sizes_.contains(line.index) || sizes_[line.index] != line.size())
            throw InputError(line.where(), "argument {} must go in as a buffer of this size too", line.index);
        job_.steps.back().expectations.push_back({.name = arguments_[line.index].buffer,
                                                  .where = line.where(),
                                                  .contents = line.contents(false),
                                                  .tolerance = line.tolerance});
    }

    std::vector<Argument> in_order(const Location& where) {
        std::vector<Argument> ordered;
        for (auto& [index, argument] : arguments_) {
            if (index != ordered.size())
                throw InputError(where, "this test gives no argument {}", ordered.size());
            ordered.push_back(std::move(argument));
        }
        return ordered;
    }

private:
    void add_buffer(const ArgumentLine& line, std::string bytes) {
        uint64_t total = sizes_[line.index] = bytes.size();
        for (const BufferSpec& earlier : job_.buffers)
            total += std::get<Contents>(earlier.contents).bytes.size();
        if (total > 16 * max_test_buffer_bytes)
            throw InputError(line.where(), "the test's buffers pass the limit of {} MiB",
                             16 * max_test_buffer_bytes >> 20);
        const std::string name = std::format("test{}.arg{}", job_.steps.size(), line.index);
        bytes.resize(object::aligned(bytes.size(), allocation_unit), unwritten_byte);
        job_.buffers.push_back({name, line.where(), Contents{std::move(bytes), line.type.number}});
        arguments_[line.index] = {Kind::buffer, line.where(), name};
    }

    Job& job_;
    std::map<uint32_t, Argument> arguments_;
    std::map<uint32_t, uint64_t> sizes_; // of buffers
};

}

std::vector<Argument> read_test_arguments(const Node& test, Job& job) {
    ArgumentReader reader(job);
    for (const Node::Entry& entry : test.map) {
        if (entry.name() == "arg_in")
            reader.read_input(ArgumentLine(entry));
    }
    for (const Node::Entry& entry : test.map) {
        if (entry.name() == "arg_out")
            reader.read_output(ArgumentLine(entry));
    }
    return reader.in_order(test.where());
}

}
