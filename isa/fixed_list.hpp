#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace lanewise {

// A short list that needs no allocation, so it can be built at compile time and copied as plain data.
template <class T, size_t capacity>
class FixedList {
public:
    constexpr FixedList() = default;
    constexpr FixedList(std::initializer_list<T> items) {
        for (const T& item : items)
            push_back(item);
    }

    constexpr void push_back(const T& item) { items_.at(size_++) = item; }

    constexpr size_t size() const { return size_; }
    constexpr bool empty() const { return size_ == 0; }
    constexpr const T& operator[](size_t index) const { return items_[index]; }
    constexpr T& operator[](size_t index) { return items_[index]; }
    constexpr const T* begin() const { return items_.data(); }
    constexpr const T* end() const { return items_.data() + size_; }

    bool operator==(const FixedList&) const = default;

private:
    std::array<T, capacity> items_{};
    uint8_t size_ = 0;
};

}
