#pragma once

#include "isa/fixed_list.hpp"
#include "isa/si/operand.hpp"

namespace lanewise::si {

// Which member of an Instruction holds an operand.
enum class Slot : uint8_t { dst, carry, src0, src1, src2, src3, address, data, data1, resource, sampler, soffset };

inline constexpr std::array all_slots{Slot::dst,   Slot::carry,    Slot::src0,    Slot::src1,
                                      Slot::src2,  Slot::src3,     Slot::address, Slot::data,
                                      Slot::data1, Slot::resource, Slot::sampler, Slot::soffset};

// A source's bit in Instruction::neg and Instruction::abs; 0 for any other slot.
constexpr uint8_t source_bit(Slot slot) {
    return slot == Slot::src0 ? 1 : slot == Slot::src1 ? 2 : slot == Slot::src2 ? 4 : 0;
}

// What may stand in a slot.
enum class Accepts : uint8_t {
    nothing,
    scalar_register,
    scalar,      // a scalar register or any constant
    lane_mask,   // a scalar pair, which must be VCC outside the VOP3 form
    vgpr,        //
    vgpr_or_off, // the instruction's other fields say whether there is one
    any,         // outside the VOP3 form, a second source must still be a VGPR
    literal_only,
};

struct OperandSpec {
    Slot slot = Slot::dst;
    Accepts accepts = Accepts::nothing;
    Type type = Type::b32;
    uint8_t dwords = 0;         // see operand_dwords() for those that depend on other fields
    bool has_modifiers = false; // neg and abs apply

    constexpr explicit operator bool() const { return accepts != Accepts::nothing; }
};

// Registers that an instruction uses without naming them. The VCC of a short form counts as named.
struct Implicit {
    bool scc = false;
    bool vcc = false;
    bool exec = false;
    bool m0 = false;
};

// What Instruction::immediate means.
enum class Immediate : uint8_t {
    none,
    number,
    optional_number,
    signed_constant,
    unsigned_constant,
    branch, // signed, in dwords from the next instruction
    wait_counts,
    hardware_register,
    message,
    parameter, // which of P10, P20 and P0 v_interp_mov_f32 copies
};

// The operands that a family of instructions shares.
struct Profile {
    FixedList<OperandSpec, 5> operands; // in the order that assembly writes them
    Implicit reads;
    Implicit writes;
    bool tied = false; // the destination's old value is a source too
    Immediate immediate = Immediate::none;

    // False if there is no such operand.
    constexpr OperandSpec operator[](Slot slot) const {
        for (const OperandSpec& operand : operands) {
            if (operand.slot == slot)
                return operand;
        }
        return {};
    }
};

// An ALU profile's name gives the destination's type and then those of the sources.
namespace profiles {

using enum Slot;
using enum Type;

constexpr OperandSpec typed(Slot slot, Accepts accepts, Type type) {
    return {slot, accepts, type, static_cast<uint8_t>(is_64_bit(type) ? 2 : 1),
            source_bit(slot) != 0 && is_float(type)};
}
constexpr OperandSpec sreg(Slot slot, Type type = b32) { return typed(slot, Accepts::scalar_register, type); }
constexpr OperandSpec scalar(Slot slot, Type type = b32) { return typed(slot, Accepts::scalar, type); }
constexpr OperandSpec vreg(Slot slot, Type type = b32) { return typed(slot, Accepts::vgpr, type); }
constexpr OperandSpec any(Slot slot, Type type = b32) { return typed(slot, Accepts::any, type); }
constexpr OperandSpec mask(Slot slot) { return typed(slot, Accepts::lane_mask, b64); }
constexpr OperandSpec constant(Slot slot, Type type) { return {slot, Accepts::literal_only, type, 1}; }
constexpr OperandSpec sregs(Slot slot, uint8_t dwords) { return {slot, Accepts::scalar_register, b32, dwords}; }
constexpr OperandSpec vregs(Slot slot, uint8_t dwords) { return {slot, Accepts::vgpr, b32, dwords}; }
constexpr OperandSpec optional(Slot slot) { return {slot, Accepts::vgpr_or_off, b32, 1}; }
constexpr OperandSpec signed_bits(Slot slot) { return {slot, Accepts::any, b32, 1, true}; }

inline constexpr Implicit with_scc{.scc = true};
inline constexpr Implicit with_vcc{.vcc = true};
inline constexpr Implicit with_exec{.exec = true};
inline constexpr Implicit with_m0{.m0 = true};
inline constexpr Implicit with_exec_and_m0{.exec = true, .m0 = true};
inline constexpr Implicit with_exec_and_vcc{.vcc = true, .exec = true};

constexpr Profile salu(Type result, std::initializer_list<Type> sources, Implicit writes = {}, Implicit reads = {}) {
    Profile profile{{sreg(dst, result)}, reads, writes};
    for (const Type type : sources)
        profile.operands.push_back(scalar(profile.operands.size() == 1 ? src0 : src1, type));
    return profile;
}

constexpr Profile valu(Type result, std::initializer_list<Type> sources, Implicit reads = with_exec) {
    Profile profile{{vreg(dst, result)}, reads};
    for (const Type type : sources)
        profile.operands.push_back(any(std::array{src0, src1, src2}[profile.operands.size() - 1], type));
    return profile;
}

constexpr Profile compare(Type a, Type b, Implicit writes = {}) {
    return {{mask(dst), any(src0, a), any(src1, b)}, with_exec, writes};
}

constexpr Profile tied(Profile profile) {
    profile.tied = true;
    return profile;
}

constexpr Profile taking(Immediate immediate, Profile profile = {}) {
    profile.immediate = immediate;
    return profile;
}

inline constexpr Profile no_operands{};

// The scalar ALU.
inline constexpr Profile s32_32 = salu(b32, {b32});
inline constexpr Profile s32_64 = salu(b32, {b64});
inline constexpr Profile s32_i64 = salu(b32, {i64});
inline constexpr Profile s64_64 = salu(b64, {b64});
inline constexpr Profile s32_32_scc = salu(b32, {b32}, with_scc);
inline constexpr Profile s32_64_scc = salu(b32, {b64}, with_scc);
inline constexpr Profile s64_64_scc = salu(b64, {b64}, with_scc);
inline constexpr Profile s32_32_32 = salu(b32, {b32, b32});
inline constexpr Profile s64_32_32 = salu(b64, {b32, b32});
inline constexpr Profile s32_32_32_scc = salu(b32, {b32, b32}, with_scc);
inline constexpr Profile s64_64_32_scc = salu(b64, {b64, b32}, with_scc);
inline constexpr Profile s64_i64_32_scc = salu(b64, {i64, b32}, with_scc);
inline constexpr Profile s64_64_64_scc = salu(b64, {b64, b64}, with_scc);
inline constexpr Profile s32_with_carry = salu(b32, {b32, b32}, with_scc, with_scc);
inline constexpr Profile s32_select = salu(b32, {b32, b32}, {}, with_scc);
inline constexpr Profile s64_select = salu(b64, {b64, b64}, {}, with_scc);
inline constexpr Profile s32_move_if_scc = tied(salu(b32, {b32}, {}, with_scc));
inline constexpr Profile s64_move_if_scc = tied(salu(b64, {b64}, {}, with_scc));
inline constexpr Profile s32_update = tied(salu(b32, {b32}));
inline constexpr Profile s64_update = tied(salu(b64, {b32}));
inline constexpr Profile s32_to_relative = salu(b32, {b32}, {}, with_m0);
inline constexpr Profile s64_to_relative = salu(b64, {b64}, {}, with_m0);
inline constexpr Profile s32_from_relative{{sreg(dst), sreg(src0)}, with_m0};
inline constexpr Profile s64_from_relative{{sreg(dst, b64), sreg(src0, b64)}, with_m0};
inline constexpr Profile save_exec = salu(b64, {b64}, {.scc = true, .exec = true}, with_exec);
inline constexpr Profile test_32_32{{scalar(src0), scalar(src1)}, {}, with_scc};
inline constexpr Profile test_64_32{{scalar(src0, b64), scalar(src1)}, {}, with_scc};
inline constexpr Profile k_move = taking(Immediate::signed_constant, salu(b32, {}));
inline constexpr Profile k_move_if_scc = taking(Immediate::signed_constant, tied(salu(b32, {}, {}, with_scc)));
inline constexpr Profile k_update = tied(k_move);
inline constexpr Profile k_update_scc = taking(Immediate::signed_constant, tied(salu(b32, {}, with_scc)));
inline constexpr Profile k_test_signed = taking(Immediate::signed_constant, {{sreg(src0)}, {}, with_scc});
inline constexpr Profile k_test_unsigned = taking(Immediate::unsigned_constant, k_test_signed);

// Program control.
inline constexpr Profile get_pc = salu(b64, {});
inline constexpr Profile set_pc{{sreg(src0, b64)}};
inline constexpr Profile get_register = taking(Immediate::hardware_register, salu(b32, {}));
inline constexpr Profile set_register = taking(Immediate::hardware_register, {{sreg(src0)}});
inline constexpr Profile set_register_literal = taking(Immediate::hardware_register, {{constant(src0, b32)}});
inline constexpr Profile set_vskip{{scalar(src0), scalar(src1)}};
inline constexpr Profile fork_to_register{{scalar(src0, b64), scalar(src1, b64)}, with_exec, with_exec};
inline constexpr Profile fork_to_label = taking(Immediate::branch, {{sreg(src0, b64)}, with_exec, with_exec});
inline constexpr Profile join{{sreg(src0)}, with_exec, with_exec};
inline constexpr Profile branch = taking(Immediate::branch);
inline constexpr Profile branch_on_scc = taking(Immediate::branch, {{}, with_scc});
inline constexpr Profile branch_on_vcc = taking(Immediate::branch, {{}, with_vcc});
inline constexpr Profile branch_on_exec = taking(Immediate::branch, {{}, with_exec});
inline constexpr Profile control_number = taking(Immediate::number);
inline constexpr Profile end_program = taking(Immediate::optional_number);
inline constexpr Profile wait_counts = taking(Immediate::wait_counts);
inline constexpr Profile send_message = taking(Immediate::message, {{}, with_exec_and_m0});
inline constexpr Profile trace_data{{}, with_m0};

// The vector ALU.
inline constexpr Profile b32_b32 = valu(b32, {b32});
inline constexpr Profile b32_f32 = valu(b32, {f32});
inline constexpr Profile b32_f64 = valu(b32, {f64});
inline constexpr Profile f16_f32 = valu(f16, {f32});
inline constexpr Profile f32_b32 = valu(f32, {b32});
inline constexpr Profile f32_f16 = valu(f32, {f16});
inline constexpr Profile f32_f32 = valu(f32, {f32});
inline constexpr Profile f32_f64 = valu(f32, {f64});
inline constexpr Profile f64_b32 = valu(f64, {b32});
inline constexpr Profile f64_f32 = valu(f64, {f32});
inline constexpr Profile f64_f64 = valu(f64, {f64});
inline constexpr Profile b32_b32_b32 = valu(b32, {b32, b32});
inline constexpr Profile b32_f32_f32 = valu(b32, {f32, f32});
inline constexpr Profile f32_f32_b32 = valu(f32, {f32, b32});
inline constexpr Profile f32_f32_f32 = valu(f32, {f32, f32});
inline constexpr Profile b64_b64_b32 = valu(b64, {b64, b32});
inline constexpr Profile b64_i64_b32 = valu(b64, {i64, b32});
inline constexpr Profile f64_f64_b32 = valu(f64, {f64, b32});
inline constexpr Profile f64_f64_f64 = valu(f64, {f64, f64});
inline constexpr Profile b32_b32_b32_b32 = valu(b32, {b32, b32, b32});
inline constexpr Profile b32_f32_b32_b32 = valu(b32, {f32, b32, b32});
inline constexpr Profile f32_f32_f32_f32 = valu(f32, {f32, f32, f32});
inline constexpr Profile b64_b64_b32_b64 = valu(b64, {b64, b32, b64});
inline constexpr Profile f64_f64_f64_f64 = valu(f64, {f64, f64, f64});
inline constexpr Profile f32_accumulate = tied(f32_f32_f32);
inline constexpr Profile pack_accumulate = tied(valu(b32, {f32, b32}));
inline constexpr Profile f32_literal_factor{{vreg(dst, f32), any(src0, f32), constant(src1, f32), vreg(src2, f32)},
                                            with_exec};
inline constexpr Profile f32_literal_addend{{vreg(dst, f32), any(src0, f32), vreg(src1, f32), constant(src2, f32)},
                                            with_exec};
inline constexpr Profile select_on_mask{{vreg(dst), signed_bits(src0), signed_bits(src1), mask(src2)}, with_exec};
inline constexpr Profile carry_out{{vreg(dst), mask(carry), any(src0), any(src1)}, with_exec};
inline constexpr Profile carry_in_out{{vreg(dst), mask(carry), any(src0), any(src1), mask(src2)}, with_exec};
inline constexpr Profile divide_scale_f32{{vreg(dst, f32), mask(carry), any(src0, f32), any(src1, f32), any(src2, f32)},
                                          with_exec};
inline constexpr Profile divide_scale_f64{{vreg(dst, f64), mask(carry), any(src0, f64), any(src1, f64), any(src2, f64)},
                                          with_exec};
inline constexpr Profile divide_fmas_f32 = valu(f32, {f32, f32, f32}, with_exec_and_vcc);
inline constexpr Profile divide_fmas_f64 = valu(f64, {f64, f64, f64}, with_exec_and_vcc);
inline constexpr Profile read_lane{{sreg(dst), vreg(src0), scalar(src1)}};
inline constexpr Profile write_lane = tied({{vreg(dst), scalar(src0), scalar(src1)}});
inline constexpr Profile read_first_lane{{sreg(dst), vreg(src0)}, with_exec};
inline constexpr Profile to_relative = valu(b32, {b32}, with_exec_and_m0);
inline constexpr Profile from_relative{{vreg(dst), vreg(src0)}, with_exec_and_m0};

inline constexpr Profile compare_b32 = compare(b32, b32);
inline constexpr Profile compare_f32 = compare(f32, f32);
inline constexpr Profile compare_b64 = compare(b64, b64);
inline constexpr Profile compare_i64 = compare(i64, i64);
inline constexpr Profile compare_f64 = compare(f64, f64);
inline constexpr Profile compare_class_f32 = compare(f32, b32);
inline constexpr Profile compare_class_f64 = compare(f64, b32);
inline constexpr Profile compare_b32_to_exec = compare(b32, b32, with_exec);
inline constexpr Profile compare_f32_to_exec = compare(f32, f32, with_exec);
inline constexpr Profile compare_b64_to_exec = compare(b64, b64, with_exec);
inline constexpr Profile compare_i64_to_exec = compare(i64, i64, with_exec);
inline constexpr Profile compare_f64_to_exec = compare(f64, f64, with_exec);
inline constexpr Profile compare_class_f32_to_exec = compare(f32, b32, with_exec);
inline constexpr Profile compare_class_f64_to_exec = compare(f64, b32, with_exec);

inline constexpr Profile interpolate_first{{vreg(dst), vreg(src0)}, with_exec_and_m0};
inline constexpr Profile interpolate_second = tied(interpolate_first);
inline constexpr Profile interpolate_move = taking(Immediate::parameter, {{vreg(dst)}, with_exec_and_m0});

// Memory, by the dwords in one value.
template <uint8_t n>
inline constexpr Profile scalar_load{{sregs(dst, n), sregs(address, 2), sreg(soffset)}};
template <uint8_t n>
inline constexpr Profile scalar_buffer_load{{sregs(dst, n), sregs(resource, 4), sreg(soffset)}};

template <uint8_t n>
inline constexpr Profile ds_read{{vregs(dst, n), vreg(address)}, with_exec_and_m0};
template <uint8_t n>
inline constexpr Profile ds_write{{vreg(address), vregs(data, n)}, with_exec_and_m0};
template <uint8_t n>
inline constexpr Profile ds_write_two{{vreg(address), vregs(data, n), vregs(data1, n)}, with_exec_and_m0};
template <uint8_t n>
inline constexpr Profile ds_return{{vregs(dst, n), vreg(address), vregs(data, n)}, with_exec_and_m0};
template <uint8_t n>
inline constexpr Profile ds_return_two{{vregs(dst, n), vreg(address), vregs(data, n), vregs(data1, n)},
                                       with_exec_and_m0};
template <uint8_t n>
inline constexpr Profile ds_exchange_two{{vregs(dst, 2 * n), vreg(address), vregs(data, n), vregs(data1, n)},
                                         with_exec_and_m0};
inline constexpr Profile ds_address_only{{vreg(address)}, with_exec_and_m0};
inline constexpr Profile ds_counter{{vreg(dst)}, with_exec_and_m0};
inline constexpr Profile ds_no_operands{{}, with_exec_and_m0};
inline constexpr Profile ds_swizzle{{vreg(dst), vreg(address)}, with_exec};

template <uint8_t n>
inline constexpr Profile buffer_load{{vregs(dst, n), optional(address), sregs(resource, 4), scalar(soffset)},
                                     with_exec};
template <uint8_t n>
inline constexpr Profile buffer_store{{vregs(data, n), optional(address), sregs(resource, 4), scalar(soffset)},
                                      with_exec};

// Images, by the least number of address VGPRs.
template <uint8_t n>
inline constexpr Profile image_load{{vreg(dst), vregs(address, n), sregs(resource, 8)}, with_exec};
template <uint8_t n>
inline constexpr Profile image_store{{vreg(data), vregs(address, n), sregs(resource, 8)}, with_exec};
template <uint8_t n>
inline constexpr Profile image_sample{{vreg(dst), vregs(address, n), sregs(resource, 8), sregs(sampler, 4)}, with_exec};

inline constexpr Profile export_values{{optional(src0), optional(src1), optional(src2), optional(src3)}, with_exec};

}

}
