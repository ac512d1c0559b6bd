#include "isa/si/syntax.hpp"

#include "isa/stage.hpp"

#include <algorithm>
#include <format>

namespace lanewise::si {
namespace {

bool is_image(const OpcodeInfo& row) { return row.format == Format::mimg; }
bool is_access(const OpcodeInfo& row) { return is_vector_memory(row.format) && !row.profile.operands.empty(); }
bool is_buffer_access(const OpcodeInfo& row) { return is_access(row) && !is_image(row); }
bool is_untyped_access(const OpcodeInfo& row) { return is_access(row) && row.format == Format::mubuf; }
bool is_ds(const OpcodeInfo& row) { return row.format == Format::ds; }
bool has_two_offsets(const OpcodeInfo& row) { return row.has(Flag::two_offsets); }
bool has_one_ds_offset(const OpcodeInfo& row) { return is_ds(row) && !has_two_offsets(row); }
bool is_export(const OpcodeInfo& row) { return row.format == Format::exp; }
bool is_valu(const OpcodeInfo& row) { return is_vector_alu(row.format); }

template <auto member>
constexpr Modifier modifier(std::string_view name, bool (*applies)(const OpcodeInfo&), unsigned max = 1) {
    using Value = std::remove_reference_t<decltype(std::declval<Instruction&>().*member)>;
    return {name, max, applies, [](const Instruction& instruction) -> unsigned { return instruction.*member; },
            [](Instruction& instruction, unsigned value) { instruction.*member = static_cast<Value>(value); }};
}

}

std::span<const NamedRegisters> named_registers() {
    static constexpr NamedRegisters names[] = {
        {"vcc", {vcc, 2}},
        {"vcc_lo", {vcc_lo, 1}},
        {"vcc_hi", {vcc_hi, 1}},
        {"exec", {exec, 2}},
        {"exec_lo", {exec_lo, 1}},
        {"exec_hi", {exec_hi, 1}},
        {"tba", {tba, 2}},
        {"tba_lo", {tba, 1}},
        {"tba_hi", {tba + 1, 1}},
        {"tma", {tma, 2}},
        {"tma_lo", {tma, 1}},
        {"tma_hi", {tma + 1, 1}},
        {"m0", {m0, 1}},
        {"vccz", {vccz, 1}},
        {"execz", {execz, 1}},
        {"scc", {scc, 1}},
        {"lds_direct", {lds_direct, 1}},
        {"src_vccz", {vccz, 1}},
        {"src_execz", {execz, 1}},
        {"src_scc", {scc, 1}},
        {"src_lds_direct", {lds_direct, 1}},
    };
    return names;
}

bool registers_exist(RegisterRange range) {
    for (const RegisterFile& file : register_files) {
        if (file.holds(range.first))
            return file.holds(range.first + (range.count - 1));
    }
    return std::ranges::contains(named_registers(), range, &NamedRegisters::range);
}

unsigned spelt_dwords(const Instruction& instruction, Slot slot) {
    Instruction plain = instruction;
    plain.lwe = false;
    plain.r128 = instruction.r128 && !registers_exist({instruction.resource, 8});
    return operand_dwords(plain, slot);
}

const char* slot_name(Slot slot) {
    static constexpr std::array<const char*, all_slots.size()> names{
        "destination", "carry mask", "first source",        "second source", "third source", "fourth source",
        "address",     "data",       "second data operand", "descriptor",    "sampler",      "scalar offset"};
    return names[static_cast<size_t>(slot)];
}

std::span<const Modifier> modifiers() {
    static constexpr std::array all{
        modifier<&Instruction::dmask>("dmask", is_image, 15),
        modifier<&Instruction::unorm>("unorm", is_image),
        modifier<&Instruction::idxen>("idxen", is_buffer_access),
        modifier<&Instruction::offen>("offen", is_buffer_access),
        modifier<&Instruction::addr64>("addr64", is_buffer_access),
        modifier<&Instruction::offset>("offset", is_buffer_access, 4095),
        modifier<&Instruction::offset>("offset", has_one_ds_offset, 65535),
        modifier<&Instruction::offset>("offset0", has_two_offsets, 255),
        modifier<&Instruction::offset1>("offset1", has_two_offsets, 255),
        modifier<&Instruction::glc>("glc", is_access),
        modifier<&Instruction::slc>("slc", is_access),
        modifier<&Instruction::r128>("r128", is_image),
        modifier<&Instruction::lds>("lds", is_untyped_access),
        modifier<&Instruction::tfe>("tfe", is_access),
        modifier<&Instruction::lwe>("lwe", is_image),
        modifier<&Instruction::da>("da", is_image),
        modifier<&Instruction::gds>("gds", is_ds),
        modifier<&Instruction::done>("done", is_export),
        modifier<&Instruction::compressed>("compr", is_export),
        modifier<&Instruction::valid_mask>("vm", is_export),
        modifier<&Instruction::clamp>("clamp", is_valu),
    };
    return all;
}

Operand operand_for_integer(int64_t value, Type type) {
    const auto bits = static_cast<uint64_t>(value);
    if (const auto constant = inline_constant(bits, type))
        return *constant;
    // A double's literal is its high half.
    const bool is_high_half = type == Type::f64 && bits >> 32 == 0;
    return is_high_half ? inline_constant(bits << 32, type).value_or(literal) : literal;
}

Names hardware_register_names() {
    static constexpr std::string_view names[] = {"",
                                                 "HW_REG_MODE",
                                                 "HW_REG_STATUS",
                                                 "HW_REG_TRAPSTS",
                                                 "HW_REG_HW_ID",
                                                 "HW_REG_GPR_ALLOC",
                                                 "HW_REG_LDS_ALLOC",
                                                 "HW_REG_IB_STS"};
    return names;
}

Names message_names() {
    static constexpr auto names = [] {
        std::array<std::string_view, 16> list{"", "MSG_INTERRUPT", "MSG_GS", "MSG_GS_DONE"};
        list.back() = "MSG_SYSMSG";
        return list;
    }();
    return names;
}

Names message_operation_names(unsigned message) {
    static constexpr std::string_view geometry[] = {"GS_OP_NOP", "GS_OP_CUT", "GS_OP_EMIT", "GS_OP_EMIT_CUT"};
    static constexpr std::string_view system[] = {"", "SYSMSG_OP_ECC_ERR_INTERRUPT", "SYSMSG_OP_REG_RD",
                                                  "SYSMSG_OP_HOST_TRAP_ACK", "SYSMSG_OP_TTRACE_PC"};
    return message == 2 || message == 3 ? Names(geometry) : message == 15 ? Names(system) : Names();
}

Names data_format_names() {
    static constexpr std::string_view names[] = {
        "BUF_DATA_FORMAT_INVALID",     "BUF_DATA_FORMAT_8",        "BUF_DATA_FORMAT_16",
        "BUF_DATA_FORMAT_8_8",         "BUF_DATA_FORMAT_32",       "BUF_DATA_FORMAT_16_16",
        "BUF_DATA_FORMAT_10_11_11",    "BUF_DATA_FORMAT_11_11_10", "BUF_DATA_FORMAT_10_10_10_2",
        "BUF_DATA_FORMAT_2_10_10_10",  "BUF_DATA_FORMAT_8_8_8_8",  "BUF_DATA_FORMAT_32_32",
        "BUF_DATA_FORMAT_16_16_16_16", "BUF_DATA_FORMAT_32_32_32", "BUF_DATA_FORMAT_32_32_32_32",
        "BUF_DATA_FORMAT_RESERVED_15"};
    return names;
}

Names number_format_names() {
    static constexpr std::string_view names[] = {
        "BUF_NUM_FORMAT_UNORM", "BUF_NUM_FORMAT_SNORM", "BUF_NUM_FORMAT_USCALED",   "BUF_NUM_FORMAT_SSCALED",
        "BUF_NUM_FORMAT_UINT",  "BUF_NUM_FORMAT_SINT",  "BUF_NUM_FORMAT_SNORM_OGL", "BUF_NUM_FORMAT_FLOAT"};
    return names;
}

std::string export_target_name(unsigned target) {
    using namespace export_target;
    constexpr unsigned positions = 4;
    if (target < max_colour_targets)
        return std::format("mrt{}", target);
    if (target == depth || target == nothing)
        return target == depth ? "mrtz" : "null";
    if (target - position < positions)
        return std::format("pos{}", target - position);
    return target - first_parameter < max_parameters ? std::format("param{}", target - first_parameter) : "";
}

}
