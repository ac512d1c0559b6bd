#include "isa/si/kernel_header.hpp"

#include "isa/object/object_file.hpp"

namespace lanewise::si {
namespace {

constexpr NamedField fields[] = {
    {"amd_code_version_major", "", {0, 0, 32}, 1},
    {"amd_code_version_minor", "", {4, 0, 32}, 2},
    {"amd_machine_kind", "", {8, 0, 16}, 1},
    {"amd_machine_version_major", "", {10, 0, 16}, 6},
    {"amd_machine_version_minor", "", {12, 0, 16}},
    {"amd_machine_version_stepping", "", {14, 0, 16}},
    {"kernel_code_entry_byte_offset", "", entry_offset_field, kernel_code_layout.bytes},
    {"kernel_code_prefetch_byte_size", "", {32, 0, 64}},
    {"max_scratch_backing_memory_byte_size", "", {40, 0, 64}},
    {"", "group_segment_fixed_size", descriptor_layout.lds_bytes},
    {"", "private_segment_fixed_size", descriptor_layout.scratch_bytes},
    {"", "kernarg_size", descriptor_layout.argument_bytes},

    {"granulated_workitem_vgpr_count", "", vgpr_blocks_field},
    {"granulated_wavefront_sgpr_count", "", sgpr_blocks_field},
    {"priority", "", {48, 10, 2}},
    {"float_mode", "", {48, 12, 8}},
    {"", "float_round_mode_32", {48, 12, 2}},
    {"", "float_round_mode_16_64", {48, 14, 2}},
    {"", "float_denorm_mode_32", {48, 16, 2}},
    {"", "float_denorm_mode_16_64", {48, 18, 2}, 0, 3},
    {"priv", "", {48, 20, 1}},
    {"enable_dx10_clamp", "dx10_clamp", {48, 21, 1}, 0, 1},
    {"debug_mode", "", {48, 22, 1}},
    {"enable_ieee_mode", "ieee_mode", {48, 23, 1}, 0, 1},
    {"enable_wgp_mode", "", {48, 29, 1}},
    {"enable_mem_ordered", "", {48, 30, 1}},
    {"enable_fwd_progress", "", {48, 31, 1}},

    {"enable_sgpr_private_segment_wave_byte_offset", "system_sgpr_private_segment_wavefront_offset", {52, 0, 1}},
    {"user_sgpr_count", "user_sgpr_count", user_sgpr_count_field},
    {"enable_trap_handler", "", {52, 6, 1}},
    {"enable_sgpr_workgroup_id_x", "system_sgpr_workgroup_id_x", {52, 7, 1}, 0, 1},
    {"enable_sgpr_workgroup_id_y", "system_sgpr_workgroup_id_y", {52, 8, 1}},
    {"enable_sgpr_workgroup_id_z", "system_sgpr_workgroup_id_z", {52, 9, 1}},
    {"enable_sgpr_workgroup_info", "system_sgpr_workgroup_info", {52, 10, 1}},
    {"enable_vgpr_workitem_id", "system_vgpr_workitem_id", {52, 11, 2}},
    {"enable_exception_msb", "", {52, 13, 2}},
    {"granulated_lds_size", "", {52, 15, 9}},
    {"enable_exception", "", {52, 24, 7}},
    {"", "exception_fp_ieee_invalid_op", {52, 24, 1}},
    {"", "exception_fp_denorm_src", {52, 25, 1}},
    {"", "exception_fp_ieee_div_zero", {52, 26, 1}},
    {"", "exception_fp_ieee_overflow", {52, 27, 1}},
    {"", "exception_fp_ieee_underflow", {52, 28, 1}},
    {"", "exception_fp_ieee_inexact", {52, 29, 1}},
    {"", "exception_int_div_zero", {52, 30, 1}},

    {"enable_sgpr_private_segment_buffer", "user_sgpr_private_segment_buffer", {56, 0, 1}},
    {"enable_sgpr_dispatch_ptr", "user_sgpr_dispatch_ptr", {56, 1, 1}},
    {"enable_sgpr_queue_ptr", "user_sgpr_queue_ptr", {56, 2, 1}},
    {"enable_sgpr_kernarg_segment_ptr", "user_sgpr_kernarg_segment_ptr", {56, 3, 1}},
    {"enable_sgpr_dispatch_id", "user_sgpr_dispatch_id", {56, 4, 1}},
    {"enable_sgpr_flat_scratch_init", "user_sgpr_flat_scratch_init", {56, 5, 1}},
    {"enable_sgpr_private_segment_size", "user_sgpr_private_segment_size", {56, 6, 1}},
    {"enable_sgpr_grid_workgroup_count_x", "", {56, 7, 1}},
    {"enable_sgpr_grid_workgroup_count_y", "", {56, 8, 1}},
    {"enable_sgpr_grid_workgroup_count_z", "", {56, 9, 1}},
    {"enable_wavefront_size32", "", {56, 10, 1}},
    {"", "uses_dynamic_stack", descriptor_layout.dynamic_stack},
    {"enable_ordered_append_gds", "", {56, 16, 1}},
    {"private_element_size", "", {56, 17, 2}},
    {"is_ptr64", "", {56, 19, 1}},
    {"is_dynamic_callstack", "", kernel_code_layout.dynamic_stack},
    {"is_debug_enabled", "", {56, 21, 1}},
    {"is_xnack_enabled", "", {56, 22, 1}},

    {"workitem_private_segment_byte_size", "", kernel_code_layout.scratch_bytes},
    {"workgroup_group_segment_byte_size", "", kernel_code_layout.lds_bytes},
    {"gds_segment_byte_size", "", {68, 0, 32}},
    {"kernarg_segment_byte_size", "", kernel_code_layout.argument_bytes},
    {"workgroup_fbarrier_count", "", {80, 0, 32}},
    {"wavefront_sgpr_count", "", {84, 0, 16}},
    {"workitem_vgpr_count", "", {86, 0, 16}},
    {"reserved_vgpr_first", "", {88, 0, 16}},
    {"reserved_vgpr_count", "", {90, 0, 16}},
    {"reserved_sgpr_first", "", {92, 0, 16}},
    {"reserved_sgpr_count", "", {94, 0, 16}},
    {"debug_wavefront_private_segment_offset_sgpr", "", {96, 0, 16}},
    {"debug_private_segment_buffer_sgpr", "", {98, 0, 16}},
    {"kernarg_segment_alignment", "", {100, 0, 8}, 4},
    {"group_segment_alignment", "", {101, 0, 8}, 4},
    {"private_segment_alignment", "", {102, 0, 8}, 4},
    {"wavefront_size", "", {103, 0, 8}, 6},
    {"call_convention", "", {104, 0, 32}, UINT32_MAX},
    {"runtime_loader_kernel_symbol", "", {120, 0, 64}},
};

}

uint64_t HeaderField::read(std::string_view header) const {
    return object::number_at(header, byte, 8) >> first_bit & max();
}

void HeaderField::write(std::string& header, uint64_t value) const {
    const uint64_t others = object::number_at(header, byte, 8) & ~(max() << first_bit);
    object::put_number(header, byte, 8, others | (value & max()) << first_bit);
}

std::span<const NamedField> header_fields() { return fields; }

std::string default_header(HeaderKind kind) {
    const bool is_descriptor = kind == HeaderKind::descriptor;
    std::string header(is_descriptor ? descriptor_layout.bytes : kernel_code_layout.bytes, '\0');
    for (const NamedField& named : header_fields()) {
        if (const uint64_t value = is_descriptor ? named.descriptor_default : named.kernel_code_default; value != 0)
            named.field.write(header, value);
    }
    return header;
}

}
