#pragma once

#include <cstdint>
#include <optional>

namespace lanewise::si {

inline constexpr unsigned max_sgprs = 104; // an allocation's top two hold VCC
inline constexpr unsigned max_vgprs = 256;

// A register or constant, by the 9-bit code that the hardware gives it. A tuple goes by its first register.
class Operand {
public:
    static constexpr unsigned scalar_registers = 128; // SGPRs, VCC, the trap registers, M0 and EXEC
    static constexpr unsigned first_vgpr = 256;
    static constexpr unsigned codes = 512;

    constexpr Operand() = default; // no operand: `off` in assembly
    constexpr explicit Operand(unsigned code) : code_(static_cast<uint16_t>(code)) {}

    constexpr unsigned code() const { return code_; }
    constexpr bool is_none() const { return code_ == none; }
    constexpr bool is_sgpr() const { return code_ < max_sgprs; }
    constexpr bool is_scalar_register() const { return code_ < scalar_registers; }
    constexpr bool is_vgpr() const { return code_ >= first_vgpr && code_ < codes; }
    constexpr bool is_inline_integer() const { return code_ >= 128 && code_ <= 208; }
    constexpr bool is_inline_float() const { return code_ >= 240 && code_ <= 247; }
    constexpr bool is_inline_constant() const { return is_inline_integer() || is_inline_float(); }

    // The n of sn or vn.
    constexpr unsigned index() const { return code_ % first_vgpr; }
    constexpr Operand operator+(unsigned registers) const { return Operand(code_ + registers); }

    bool operator==(const Operand&) const = default;

private:
    static constexpr uint16_t none = 0xffff;
    uint16_t code_ = none;
};

constexpr Operand sgpr(unsigned index) { return Operand(index); }
constexpr Operand vgpr(unsigned index) { return Operand(Operand::first_vgpr + index); }

inline constexpr Operand vcc{106};
inline constexpr Operand vcc_lo{106};
inline constexpr Operand vcc_hi{107};
inline constexpr Operand tba{108};
inline constexpr Operand tma{110};
inline constexpr Operand ttmp0{112};
inline constexpr Operand m0{124};
inline constexpr Operand exec{126};
inline constexpr Operand exec_lo{126};
inline constexpr Operand exec_hi{127};
inline constexpr Operand vccz{251};
inline constexpr Operand execz{252};
inline constexpr Operand scc{253};
inline constexpr Operand lds_direct{254};
inline constexpr Operand literal{255}; // its value is Instruction::literal

// How an instruction reads an operand, as far as constants and modifiers care. A wider tuple is b32.
enum class Type : uint8_t { b32, f16, f32, b64, i64, f64 };

constexpr bool is_float(Type type) { return type == Type::f16 || type == Type::f32 || type == Type::f64; }
constexpr bool is_64_bit(Type type) { return type >= Type::b64; }

// `value` lies between -16 and 64.
constexpr Operand inline_integer(int value) {
    return Operand(static_cast<unsigned>(value < 0 ? 192 - value : 128 + value));
}

// The bits that an inline constant or the literal supplies to an operand of this type.
constexpr uint64_t constant_bits(Operand operand, Type type, uint32_t literal_bits = 0) {
    const uint64_t code = operand.code();
    if (operand == literal) {
        if (type == Type::i64)
            return static_cast<uint64_t>(static_cast<int32_t>(literal_bits));
        return uint64_t{literal_bits} << (type == Type::f64 ? 32 : 0);
    }
    if (operand.is_inline_integer()) {
        const uint64_t value = code <= 192 ? code - 128 : 192 - code;
        return is_64_bit(type) ? value : static_cast<uint32_t>(value);
    }
    // 0.5, 1, 2 and 4, each followed by its negative.
    const uint64_t sign = code & 1;
    const uint64_t doublings = (code - 240) / 2;
    return is_64_bit(type) ? sign << 63 | (1022 + doublings) << 52 : sign << 31 | (126 + doublings) << 23;
}

// The inline constant that supplies these bits, if there is one. It costs neither a literal nor the constant bus.
constexpr std::optional<Operand> inline_constant(uint64_t bits, Type type = Type::b32) {
    const int64_t value = is_64_bit(type) ? static_cast<int64_t>(bits) : static_cast<int32_t>(bits);
    if (value >= -16 && value <= 64)
        return inline_integer(static_cast<int>(value));
    for (unsigned code = 240; code <= 247; ++code) {
        if (constant_bits(Operand(code), type) == (is_64_bit(type) ? bits : static_cast<uint32_t>(bits)))
            return Operand(code);
    }
    return std::nullopt;
}

}
