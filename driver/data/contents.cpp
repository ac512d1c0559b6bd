#include "driver/data/contents.hpp"

#include "driver/data/file_formats.hpp"
#include "driver/data/npy.hpp"
#include "driver/paths.hpp"
#include "support/files.hpp"
#include "support/large_bytes.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <random>
#include <utility>

namespace lanewise::driver {
namespace {

constexpr uint64_t most_unstreamed_bytes = 4 << 20;

// Gives the numbers of `fill`, `ramp` or `random` one after another.
class Sequence {
public:
    explicit Sequence(const Node& node) : Sequence(node.find("fill"), node.find("ramp"), node.find("random")) {}

    Sequence(const Node* fill, const Node* ramp, const Node* random) : first_(fill), is_random_(random != nullptr) {
        if (ramp && ramp->list.size() != 2)
            ramp->fail_expecting("[first, step]");
        if (ramp) {
            first_ = &ramp->list[0];
            step_ = &ramp->list[1];
        }
        if (random)
            engine_.seed(read_count(*random, 0, UINT64_MAX));
    }

    uint64_t next(NumberType type) {
        if (is_random_)
            return random_number(type);
        if (type != type_)
            read_as(type);
        const uint64_t index = index_++;
        if (type.is_real() && step_)
            return from_double(real_first_ + static_cast<double>(index) * real_step_, type);
        return first_bits_ + index * step_bits_;
    }

    // Leaves alone any bytes at the end that are too few for a number.
    void fill(std::span<char> bytes, NumberType type) {
        bytes = bytes.first(bytes.size() / type.bytes * type.bytes);
        if (!is_random_ && !step_) {
            const auto bits = std::bit_cast<std::array<char, 8>>(next(type));
            return repeat_into(bytes, {bits.data(), type.bytes});
        }
        for (size_t at = 0; at < bytes.size(); at += type.bytes) {
            const uint64_t bits = next(type);
            type.bytes == 4 ? std::memcpy(&bytes[at], &bits, 4) : std::memcpy(&bytes[at], &bits, type.bytes);
        }
    }

private:
    // A float lies in [0, 1), with no more bits than it can hold.
    uint64_t random_number(NumberType type) {
        const uint64_t bits = engine_();
        if (!type.is_real())
            return bits >> (type.kind == NumberType::Kind::boolean ? 63 : 64 - 8 * type.bytes);
        const int precision = precision_of(type);
        return from_double(
            static_cast<double>(bits >> (64 - precision)) / static_cast<double>(uint64_t{1} << precision), type);
    }

    void read_as(NumberType type) {
        type_ = type;
        first_bits_ = first_ ? read_number(*first_, type) : 0;
        if (step_ && type.is_real()) {
            real_first_ = read_real(*first_);
            real_step_ = read_real(*step_);
        } else if (step_) {
            step_bits_ = read_number(*step_, {NumberType::Kind::signed_integer, 8});
        }
    }

    const Node* first_;
    const Node* step_ = nullptr;
    bool is_random_;
    std::mt19937_64 engine_;
    std::optional<NumberType> type_;
    uint64_t index_ = 0;
    uint64_t first_bits_ = 0;
    uint64_t step_bits_ = 0;
    double real_first_ = 0;
    double real_step_ = 0;
};

void collect_scalar_types(const Field& field, std::vector<NumberType>& types) {
    if (field.kind == Field::Kind::scalar && !std::ranges::contains(types, number_type(field.scalar)))
        types.push_back(number_type(field.scalar));
    for (const Field& child : field.children)
        collect_scalar_types(child, types);
}

// The shape of nested lists that hold `count` numbers. Ragged ones count as flat.
Shape get_list_shape(const Node& values, uint64_t count) {
    Shape shape;
    uint64_t product = 1;
    for (const Node* node = &values; !node->list.empty(); node = &node->list[0])
        product *= shape.emplace_back(node->list.size());
    const auto is_like_first = [&](const Node& row) { return row.list.size() == values.list[0].list.size(); };
    return product == count && std::ranges::all_of(values.list, is_like_first) ? shape : Shape{count};
}

class ContentsReader {
public:
    ContentsReader(const Node& node, const ContentsContext& context) : node_(node), context_(context) {
        if (!node.is_map() && !node.is_list())
            node.fail_expecting(std::format(
                "the contents of '{}', such as {{type: f32, count: 64}} or {{file: data.npy}}", context.name));
    }

    Contents read() {
        const Node* source = only_source();
        choose_type();
        if (file_)
            read_file();
        else if (!result_.type && !context_.layout)
            throw InputError(node_.where(),
                             "'{}' needs a type, such as `type: f32` or `type: u32`: no block of a shader lays it out",
                             context_.name);
        else if (values_)
            result_.type ? read_typed_values() : read_laid_out_values();
        else
            generate(source != nullptr);
        return std::move(result_);
    }

private:
    const Node* only_source() const {
        const Node::Entry* source = nullptr;
        for (const Node::Entry& entry : node_.map) {
            if (entry.name() == "type" || entry.name() == "count" ||
                !std::ranges::contains(contents_keys, entry.name()))
                continue;
            if (source)
                throw InputError(entry.key.where(), "give either '{}' or '{}', not both", source->name(), entry.name());
            source = &entry;
        }
        return source ? &source->value : nullptr;
    }

    void choose_type() {
        const bool is_structured =
            values_ && (values_->is_map() || (!values_->list.empty() && !values_->list[0].is_scalar()));
        if (const Node* type = node_.find("type"))
            result_.type = read_number_type(*type);
        else if (!context_.layout || !is_structured)
            result_.type = context_.type;
        // A plain array needs no walk over its layout, and `count` means the same either way.
        const Field* array = context_.layout ? open_array(*context_.layout) : nullptr;
        if (!result_.type && !is_structured && array && is_flat(*context_.layout) &&
            array->children[0].kind == Field::Kind::scalar)
            result_.type = common_type(*array);
    }

    void check_limit(uint64_t bytes) const {
        if (bytes > max_buffer_bytes)
            throw InputError(node_.where(), "'{}' would have {} bytes, and the limit is {} GiB", context_.name, bytes,
                             max_buffer_bytes >> 30);
    }

    void resize(uint64_t bytes) {
        check_limit(bytes);
        resize_large(result_.bytes, bytes);
    }

    bool streams(uint64_t bytes) const { return context_.may_stream && bytes > most_unstreamed_bytes; }

    void write(uint64_t offset, NumberType type, uint64_t bits) {
        if (offset + type.bytes > result_.bytes.size())
            resize(offset + type.bytes);
        store(result_.bytes, offset, type, bits);
        if (context_.wants_cells)
            result_.cells.push_back({static_cast<uint32_t>(offset), type});
    }

    std::optional<uint64_t> counted_bytes() const {
        if (!count_)
            return std::nullopt;
        const uint64_t count = read_count(*count_, 0, UINT32_MAX);
        if (result_.type)
            return count * result_.type->bytes;
        if (const Field* array = open_array(*context_.layout))
            return array->offset + count * array->stride;
        throw InputError(count_->where(), "the shader fixes the size of '{}'; leave out 'count', or give a 'type'",
                         context_.name);
    }

    void read_file() {
        result_.file = read_input_path(*file_);
        const bool has_npy_extension = extension_of(result_.file) == ".npy";
        if (!has_npy_extension)
            require_raw_extension(result_.file, ".npy", file_->where());
        if (stream_file())
            return check_file_count();
        result_.bytes = read_bytes(result_.file, max_buffer_bytes);
        if (has_npy_extension || is_npy(result_.bytes))
            return take_array(parse_npy(std::move(result_.bytes), result_.file));
        if (!result_.type && !context_.layout)
            throw InputError(file_->where(), "a raw file needs a type, such as `type: u32`");
        if (!result_.type)
            for_each_scalar(*context_.layout, result_.bytes.size(),
                            [&](uint64_t at, NumberType type) { write(at, type, load(result_.bytes, at, type)); });
        else if (result_.bytes.size() % result_.type->bytes != 0)
            throw InputError(file_->where(), "the file's {} bytes are not a whole number of {} values",
                             result_.bytes.size(), result_.type->name());
        check_file_count();
    }

    // Only for a large file whose numbers can be used as they are.
    bool stream_file() {
        std::error_code unsized;
        const uint64_t size = std::filesystem::file_size(result_.file, unsized);
        if (unsized || !streams(size) || size > max_buffer_bytes)
            return false;
        std::string start(1 << 16, '\0');
        read_part(result_.file, 0, start);
        NpyHeader header;
        if (is_npy(start)) {
            header = parse_npy_header(start, size, result_.file);
            if (array_layout_ && array_layout_->has_padding())
                return false;
            match_array(header.type, header.shape);
        } else if (extension_of(result_.file) == ".npy") {
            return false;
        }
        if (header.is_big_endian || !result_.type || (size - header.bytes) % result_.type->bytes != 0)
            return false;
        result_.streamed_bytes = size - header.bytes;
        result_.open_stream = [file = result_.file, first = header.bytes] {
            return [file, next = first](std::string& part) mutable {
                read_part(file, std::exchange(next, next + part.size()), part);
            };
        };
        return true;
    }

    void take_array(NpyArray array) {
        result_.bytes = std::move(array.bytes);
        match_array(array.type, array.shape);
        check_file_count();
    }

    // Checks a .npy file's array against what reads it, and inserts the layout's padding if the array omits it.
    void match_array(NumberType stored, const Shape& shape) {
        const Node* type = node_.find("type");
        if (type && result_.type != stored)
            throw InputError(type->where(), "the file holds {} values, not {}", stored.name(), result_.type->name());
        result_.type = stored;
        const ArrayInfo& array = result_.array.emplace(stored, shape, type != nullptr || stored == context_.type);
        const ArrayUse use{file_->where(), context_.name, context_.layout ? "the shader reads" : "the buffer has"};
        for (const NumberType expected : get_expected_types())
            check_element_type(array, result_.bytes, expected, use);
        // An expectation with the size of its buffer includes the padding.
        const bool covers_buffer = shape.size() == 1 && context_.bytes == result_.bytes.size();
        if (has_layout_type() && !covers_buffer && array_layout_->needs_padding(array, result_.bytes, use))
            insert_padding();
        else if (context_.layout && !array_layout_ && !array.is_type_explicit)
            reject_rows_after_header(array, use);
    }

    std::vector<NumberType> get_expected_types() const {
        std::vector<NumberType> types;
        if (context_.layout)
            collect_scalar_types(*context_.layout, types);
        else if (context_.type && context_.is_buffer_expectation)
            types.push_back(*context_.type);
        // `save` writes mixed types as words, which an expectation then compares bit by bit.
        const bool is_saved_words = context_.is_buffer_expectation && types.size() > 1 && result_.type == u32_type;
        return is_saved_words ? std::vector<NumberType>() : types;
    }

    // The rows of an array would be taken for the elements, but the block's other members come first.
    void reject_rows_after_header(const ArrayInfo& array, const ArrayUse& use) const {
        const Field* elements = open_array(*context_.layout);
        if (elements && elements->offset != 0 && array.shape.size() > 1)
            throw InputError(use.location,
                             "'{}' has the shape {}, but the block has {} bytes of other members before '{}'; give a "
                             "flat array that includes them",
                             use.buffer_name, format_shape(array.shape), elements->offset, elements->name);
    }

    bool has_layout_type() const {
        return array_layout_ && is_value_preserved(*result_.type, "", array_layout_->get_type());
    }

    // From here on, the contents follow the layout, so an expectation does not compare the padding.
    void insert_padding() {
        check_limit(array_layout_->get_padded_size(result_.bytes.size()));
        result_.bytes = array_layout_->insert_padding(result_.bytes);
        result_.array->is_padding_inserted = true;
        result_.type.reset();
        if (context_.wants_cells)
            for_each_scalar(*context_.layout, result_.bytes.size(), [&](uint64_t offset, NumberType type) {
                result_.cells.push_back({static_cast<uint32_t>(offset), type});
            });
    }

    // Beside an array, `count` may also be the length of the block's last array.
    void check_file_count() const {
        const std::optional<uint64_t> bytes = counted_bytes();
        if (!bytes || *bytes == result_.size())
            return;
        const Field* elements = context_.layout && !node_.find("type") ? open_array(*context_.layout) : nullptr;
        if (!elements || elements->offset + read_count(*count_, 0, UINT32_MAX) * elements->stride != result_.size())
            throw InputError(count_->where(), "this count makes {} bytes, but the file holds {}", *bytes,
                             result_.size());
    }

    void append_numbers(const Node& node) {
        for (const Node& item : node.list)
            append_numbers(item);
        if (!node.is_list())
            write(result_.bytes.size(), *result_.type, read_number(node, *result_.type));
    }

    void read_typed_values() {
        append_numbers(*values_);
        result_.cells.clear();
        pad_to_count();
        const NumberType type = *result_.type;
        result_.array = {type, get_list_shape(*values_, result_.bytes.size() / type.bytes), true};
        if (has_layout_type() && array_layout_->has_unpadded_rows(result_.array->shape))
            insert_padding();
    }

    void read_laid_out_values() {
        const Field& block = *context_.layout;
        const auto writer = [&](uint64_t offset, NumberType type, uint64_t bits) { write(offset, type, bits); };
        const bool names_members = block.children.size() != 1 || values_->find(block.children[0].name);
        const Field& field = names_members ? block : block.children[0];
        resize(size_of(block));
        pack(*values_, field, field.offset, context_.name, Gaps::allowed, writer);
        if (const Field* array = open_array(block)) {
            const Node* items = names_members ? values_->find(array->name) : values_;
            resize(array->offset + (items ? items->list.size() : 0) * uint64_t{array->stride});
        }
        pad_to_count();
    }

    void pad_to_count() {
        const uint64_t bytes = counted_bytes().value_or(result_.bytes.size());
        if (bytes < result_.bytes.size())
            throw InputError(count_->where(), "more values are given than this count");
        resize(bytes);
    }

    void generate(bool has_source) {
        std::optional<uint64_t> bytes = count_ ? counted_bytes() : context_.bytes;
        if (!bytes && context_.layout && !open_array(*context_.layout))
            bytes = size_of(*context_.layout);
        if (!bytes)
            throw InputError(node_.where(), "'{}' needs a 'count', 'values' or a 'file' to give it a size",
                             context_.name);
        if (result_.type && streams(*bytes))
            return stream_sequence(*bytes, *result_.type);
        resize(*bytes);
        if (!has_source && (result_.type || !context_.wants_cells))
            return;
        Sequence sequence(node_);
        if (!result_.type)
            return for_each_scalar(*context_.layout, *bytes,
                                   [&](uint64_t at, NumberType type) { write(at, type, sequence.next(type)); });
        sequence.fill(result_.bytes, *result_.type);
    }

    void stream_sequence(uint64_t bytes, NumberType type) {
        check_limit(bytes);
        Sequence(node_).next(type); // so that a mistake shows before the run
        result_.streamed_bytes = bytes;
        result_.open_stream = [node = std::make_shared<const Node>(node_), type] {
            return [node, type, sequence = Sequence(*node)](std::string& part) mutable { sequence.fill(part, type); };
        };
    }

    const Node& node_;
    const ContentsContext& context_;
    const Node* file_ = node_.find("file");
    const Node* values_ = node_.is_list() ? &node_ : node_.find("values");
    const Node* count_ = node_.find("count");
    const std::optional<ArrayLayout> array_layout_ =
        context_.layout ? ArrayLayout::create(*context_.layout) : std::nullopt;
    Contents result_;
};

}

Contents read_contents(const Node& node, const ContentsContext& context) {
    return ContentsReader(node, context).read();
}

void repeat_into(std::span<char> bytes, std::string_view pattern) {
    constexpr size_t cached = 16 << 10; // the start doubles up to about this, and is then copied again and again
    size_t done = pattern.copy(bytes.data(), bytes.size());
    for (size_t step = done; step != 0 && done < bytes.size(); done += step, step = step < cached ? done : step)
        std::copy_n(bytes.data(), std::min(step, bytes.size() - done), bytes.data() + done);
}

const Node* numbers_in(const Node& contents) {
    const Node* numbers = contents.is_list() ? &contents : nullptr;
    for (const std::string_view key : {"values", "fill", "ramp"})
        numbers = numbers ? numbers : contents.find(key);
    return numbers;
}

std::string read_input_path(const Node& node) {
    const std::string path = path_beside(node.where().file, node.text("a file name"));
    if (!is_file(path))
        throw InputError(node.where(), "there is no file '{}'; paths are relative to the job", path);
    return path;
}

}
