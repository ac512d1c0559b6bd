#include "driver/run/views.hpp"

#include "driver/graphics/pixels.hpp"
#include "driver/run/expectations.hpp"
#include "support/real_literal.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::driver {
namespace {

constexpr uint64_t numbers_per_row = 8;

using FormatElement = std::function<std::string(uint64_t index)>;

void add_rows(View& view, const std::string& name, uint64_t count, uint64_t per_row, size_t max_rows,
              const FormatElement& format) {
    for (uint64_t first = 0; first < count; first += per_row) {
        view.is_cut_short |= first / per_row == max_rows;
        if (first / per_row == max_rows)
            return;
        const uint64_t last = std::min(first + per_row, count) - 1;
        View::Row row{first == last ? std::format("{}[{}]", name, first)
                                    : std::format("{}[{}..{}]", name, first, last)};
        for (uint64_t index = first; index <= last; ++index)
            row.value += (index == first ? "" : ", ") + format(index);
        view.rows.push_back(std::move(row));
    }
}

void add_member(View& view, const Buffer& buffer, const Field& member, std::string_view bytes, size_t max_rows) {
    const std::string name = name_within(buffer, "." + member.name);
    if (member.kind != Field::Kind::array)
        return view.rows.push_back({name, format_value(member, bytes, member.offset)});
    const Field& element = member.children[0];
    const uint64_t end = member.offset + size_of(element);
    const uint64_t present = bytes.size() < end ? 0 : (bytes.size() - end) / member.stride + 1;
    add_rows(view, name, member.count == 0 ? present : std::min<uint64_t>(member.count, present),
             element.kind == Field::Kind::scalar ? numbers_per_row : 1, max_rows,
             [&](uint64_t index) { return format_value(element, bytes, member.offset + index * member.stride); });
}

std::string format_word(uint64_t bits) {
    constexpr double likely_limit = 1 << 20;
    const NumberType i32_type{NumberType::Kind::signed_integer};
    if (std::abs(to_double(bits, i32_type)) <= likely_limit)
        return format_number(bits, i32_type);
    const double size = std::abs(to_double(bits, f32_type));
    if (size >= 1 / likely_limit && size <= likely_limit)
        return format_real_literal(static_cast<float>(to_double(bits, f32_type)));
    return std::format("{:#010x}", bits);
}

}

View view_of(const Buffer& buffer, std::string_view bytes, size_t max_rows) {
    if (buffer.image)
        return view_of_pixels(buffer, bytes, max_rows);
    View view{buffer.name};
    const bool retyped =
        buffer.layout && buffer.type && is_flat(*buffer.layout) && common_type(*buffer.layout) != buffer.type;
    if (buffer.layout && !retyped) {
        for (const Field& member : buffer.layout->children)
            add_member(view, buffer, member, bytes, max_rows);
        return view;
    }
    const NumberType type = *buffer.type;
    add_rows(view, buffer.name, bytes.size() / type.bytes, numbers_per_row, max_rows,
             [&](uint64_t index) { return format_number(load(bytes, index * type.bytes, type), type); });
    return view;
}

View view_of_registers(const std::string& name, RegisterName registers, std::string_view bytes, size_t max_rows) {
    View view{name};
    const uint64_t width = uint64_t{4} * registers.count;
    const auto format = [&](uint64_t lane) {
        if (registers.count == 2)
            return std::format("{:#018x}", load(bytes, lane * width, u64_type));
        std::string text;
        for (uint64_t at = lane * width; at < (lane + 1) * width; at += 4)
            text += (text.empty() ? "" : " ") + format_word(load(bytes, at, u32_type));
        return text;
    };
    if (registers.is_vector)
        add_rows(view, name, bytes.size() / width, numbers_per_row, max_rows, format);
    else
        view.rows.push_back({name, format(0)});
    return view;
}

}
