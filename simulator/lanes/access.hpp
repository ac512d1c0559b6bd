#pragma once

#include "simulator/lanes/lanes.hpp"
#include "simulator/lanes/signature.hpp"

#include <atomic>

// What lanes do to memory once their addresses have been checked. Lanes act in order, so where several store to one
// place the highest wins.
namespace lanewise::sim {

struct Transfer {
    char* bytes = nullptr;
    const Row* offsets = nullptr; // from `bytes`; aligned and in range for each of `lanes`
    uint32_t highest_offset = 0;  // that is in range
    LaneMask lanes = 0;
    Row* result = nullptr; // what was loaded, or what an atomic found
    const Row* data = nullptr;
    const Row* data1 = nullptr; // an atomic's second operand
    ElementFormat format;       // of a typed access, which moves four rows

    char* at(unsigned lane) const { return bytes + (*offsets)[lane]; }
};

struct Access {
    enum class Kind : uint8_t { load, store, atomic };

    void (*run)(const Transfer&) = nullptr;
    uint32_t bytes = 0; // for each lane
    Kind kind = Kind::load;

    // If an atomic commutes: the same without a result, safe while other threads update the same bytes.
    void (*run_unordered)(const Transfer&) = nullptr;
};

template <class T>
void load_each(const Transfer& given) {
    const Transfer transfer = given; // a copy that the stores below cannot alias
    for (const unsigned lane : EachLane{transfer.lanes})
        set_lane(transfer.result, lane, read_unaligned<T>(transfer.at(lane)));
}

template <class T>
void store_each(const Transfer& given) {
    const Transfer transfer = given;
    for (const unsigned lane : EachLane{transfer.lanes})
        write_unaligned(transfer.at(lane), lane_of<T>(transfer.data, lane));
}

void load_each_element(const Transfer& transfer); // in formats.cpp

inline void store_each_element(const Transfer& transfer) {
    const Row* data = transfer.data;
    for (const unsigned lane : EachLane{transfer.lanes})
        write_element(transfer.format, {data[0][lane], data[1][lane], data[2][lane], data[3][lane]}, transfer.at(lane));
}

template <auto Function, class T = typename Signature<Function>::Result>
T updated_value(const Transfer& transfer, unsigned lane, T old) {
    if constexpr (Signature<Function>::operand_count == 3)
        return Function(old, lane_of<T>(transfer.data, lane), lane_of<T>(transfer.data1, lane));
    else
        return Function(old, lane_of<T>(transfer.data, lane));
}

template <auto Function>
void update_each(const Transfer& given) {
    using T = typename Signature<Function>::Result;
    const Transfer transfer = given;
    for (const unsigned lane : EachLane{transfer.lanes}) {
        const T old = read_unaligned<T>(transfer.at(lane));
        write_unaligned(transfer.at(lane), updated_value<Function>(transfer, lane, old));
        set_lane(transfer.result, lane, old);
    }
}

// Whether updates by this function leave the same value in any order. The 64-bit ones are left out because a buffer's
// address need not align them on the host.
template <auto Function>
inline constexpr bool commutes = is_one_of<Function, arith::add<uint32_t>, arith::sub<uint32_t>, arith::min<uint32_t>,
                                           arith::max<uint32_t>, arith::min<int32_t>, arith::max<int32_t>,
                                           arith::bit_and<uint32_t>, arith::bit_or<uint32_t>, arith::bit_xor<uint32_t>>;

template <auto Function>
void update_each_unordered(const Transfer& transfer) {
    using T = typename Signature<Function>::Result;
    for (const unsigned lane : EachLane{transfer.lanes}) {
        const std::atomic_ref<T> place(*reinterpret_cast<T*>(transfer.at(lane)));
        T old = place.load(std::memory_order_relaxed);
        while (!place.compare_exchange_weak(old, updated_value<Function>(transfer, lane, old),
                                            std::memory_order_relaxed)) {
        }
    }
}

template <class T>
inline constexpr Access load_access{load_each<T>, sizeof(T), Access::Kind::load};
template <class T>
inline constexpr Access store_access{store_each<T>, sizeof(T), Access::Kind::store};

// Here `bytes` is what the hardware aligns the address to.
inline Access typed_access(const ElementFormat& format, bool loads) {
    const uint32_t alignment = std::min(1U << std::countr_zero(format.bytes()), 4U);
    return {loads ? load_each_element : store_each_element, alignment,
            loads ? Access::Kind::load : Access::Kind::store};
}

template <auto Function>
inline constexpr Access atomic_access = [] {
    Access access{update_each<Function>, sizeof(typename Signature<Function>::Result), Access::Kind::atomic};
    if constexpr (commutes<Function>)
        access.run_unordered = update_each_unordered<Function>;
    return access;
}();

}
