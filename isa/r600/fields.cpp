#include "isa/r600/fields.hpp"

#include <algorithm>
#include <functional>

namespace lanewise::r600 {
namespace {

constexpr uint32_t lds_marker = 0x11; // the op3 opcode that makes an instruction an LDS operation
constexpr uint32_t memory_marker = 2; // the fetch opcode that leads to MEM_OP
constexpr uint32_t gds_marker = 4;    // the MEM_OP that leads to GDS_OP

template <size_t count>
void swizzle_fields(Codec& codec, const std::array<std::string_view, count>& names, unsigned word, unsigned first,
                    Swizzle& swizzle) {
    for (unsigned i = 0; i < count; ++i)
        codec.field(names[i], word, first + 3 * i, 3, swizzle[i]);
}

constexpr std::array<std::string_view, 4> source_selects{"SRC_SEL_X", "SRC_SEL_Y", "SRC_SEL_Z", "SRC_SEL_W"};
constexpr std::array<std::string_view, 4> result_selects{"DST_SEL_X", "DST_SEL_Y", "DST_SEL_Z", "DST_SEL_W"};

void kcache_fields(Codec& codec, CfInstruction& cf) {
    codec.field("KCACHE_BANK0", 0, 22, 4, cf.kcache[0].bank);
    codec.field("KCACHE_BANK1", 0, 26, 4, cf.kcache[1].bank);
    codec.field("KCACHE_MODE0", 0, 30, 2, cf.kcache[0].mode);
    codec.field("KCACHE_MODE1", 1, 0, 2, cf.kcache[1].mode);
    codec.field("KCACHE_ADDR0", 1, 2, 8, cf.kcache[0].line);
    codec.field("KCACHE_ADDR1", 1, 10, 8, cf.kcache[1].line);
}

void alu_clause_fields(Codec& codec, CfInstruction& cf) {
    kcache_fields(codec, cf);
    if (cf.op == CfOp::alu_extended) {
        for (unsigned set = 0; set < kcache_sets; ++set)
            codec.field("KCACHE_BANK_INDEX_MODE", 0, 4 + 2 * set, 2, cf.bank_index[set]);
        return;
    }
    codec.field("ADDR", 0, 0, 22, cf.address);
    codec.field("COUNT", 1, 18, 7, cf.count);
    if (codec.generation() == Generation::r600)
        codec.field("USES_WATERFALL", 1, 25, 1, cf.uses_waterfall);
    else
        codec.field("ALT_CONST", 1, 25, 1, cf.alternate_constants);
    codec.field("WHOLE_QUAD_MODE", 1, 30, 1, cf.whole_quad_mode);
}

// R700 doubled the length of a fetch clause, and had to put the new bit elsewhere.
void old_count_fields(Codec& codec, CfInstruction& cf) {
    const bool has_fourth_bit = codec.generation() == Generation::r700;
    unsigned low = has_fourth_bit ? cf.count % 8 : cf.count, high = has_fourth_bit ? cf.count / 8 : 0;
    codec.field("COUNT", 1, 10, 3, low);
    if (has_fourth_bit)
        codec.field("COUNT_3", 1, 19, 1, high);
    cf.count = static_cast<uint8_t>(8 * high + low);
    codec.field("CALL_COUNT", 1, 13, 6, cf.call_count);
}

void control_fields(Codec& codec, CfInstruction& cf) {
    codec.field("ADDR", 0, 0, 24, cf.address);
    codec.field("POP_COUNT", 1, 0, 3, cf.pop_count);
    codec.field("CF_CONST", 1, 3, 5, cf.constant);
    codec.field("COND", 1, 8, 2, cf.condition);
    codec.field("WHOLE_QUAD_MODE", 1, 30, 1, cf.whole_quad_mode);
    if (codec.is_old())
        return old_count_fields(codec, cf);
    codec.field("JUMPTABLE_SEL", 0, 24, 3, cf.jump_table);
    codec.field("COUNT", 1, 10, 6, cf.count);
}

// R600 has no acknowledgements. That bit of the type makes it read instead, which has a row of its own.
void type_field(Codec& codec, CfInstruction& cf) {
    constexpr uint8_t reads = CfInstruction::acknowledged;
    uint8_t type = cf.type | (cf.op == CfOp::mem_scratch_read ? reads : 0);
    codec.field("TYPE", 0, 13, 2, type);
    if (cf.op == CfOp::mem_scratch && (type & reads) != 0 && info(CfOp::mem_scratch_read).exists_on(codec.generation()))
        cf.op = CfOp::mem_scratch_read;
    cf.type = cf.op == CfOp::mem_scratch_read ? type & ~reads : type;
}

bool export_fields(Codec& codec, CfInstruction& cf) {
    type_field(codec, cf);
    codec.field("RW_GPR", 0, 15, 7, cf.gpr);
    codec.field("RW_REL", 0, 22, 1, cf.gpr_relative);
    codec.field("INDEX_GPR", 0, 23, 7, cf.index_gpr);
    codec.field("ELEM_SIZE", 0, 30, 2, cf.element_size);
    codec.field("BURST_COUNT", 1, codec.is_old() ? 17 : 16, 4, cf.burst_count);
    if (codec.is_old())
        codec.field("WHOLE_QUAD_MODE", 1, 30, 1, cf.whole_quad_mode);
    else
        codec.field("MARK", 1, 30, 1, cf.mark);
    if (info(cf.op).format == CfFormat::export_) {
        swizzle_fields(codec, source_selects, 1, 0, cf.swizzle);
    } else {
        codec.field("ARRAY_SIZE", 1, 0, 12, cf.array_size);
        codec.field("COMP_MASK", 1, 12, 4, cf.channel_mask);
    }
    if (info(cf.op).format != CfFormat::rat) {
        codec.field("ARRAY_BASE", 0, 0, 13, cf.array_base);
        return true;
    }
    codec.field("RAT_ID", 0, 0, 4, cf.rat);
    codec.field("RAT_INDEX_MODE", 0, 11, 2, cf.rat_index);
    return codec.opcode("RAT_INST", 0, 4, 6, cf.rat_op, table::rat, [](const OpcodeInfo&) { return true; });
}

bool is_alu_clause(const CfInfo& row) { return row.format == CfFormat::alu || row.format == CfFormat::alu_extended; }

void selector_field(Codec& codec, std::string_view name, unsigned word, unsigned first, Source& source) {
    constexpr unsigned encoded_file = 256, shift = sel::first_file_constant - encoded_file;
    unsigned selector = source.selector - (codec.is_old() && source.is_file_constant() ? shift : 0);
    codec.field(name, word, first, 9, selector);
    source.selector = static_cast<uint16_t>(selector + (codec.is_old() && selector >= encoded_file ? shift : 0));
}

void source_fields(Codec& codec, AluInstruction& alu) {
    struct Place {
        std::array<std::string_view, 4> names;
        unsigned word, first;
    };
    constexpr std::array<Place, 3> places{{{{"SRC0_SEL", "SRC0_REL", "SRC0_CHAN", "SRC0_NEG"}, 0, 0},
                                           {{"SRC1_SEL", "SRC1_REL", "SRC1_CHAN", "SRC1_NEG"}, 0, 13},
                                           {{"SRC2_SEL", "SRC2_REL", "SRC2_CHAN", "SRC2_NEG"}, 1, 0}}};
    const AluForm form = info(alu.op).form;
    for (size_t i = 0; i < (form == AluForm::op2 ? 2 : 3); ++i) {
        const auto& [names, word, first] = places[i];
        selector_field(codec, names[0], word, first, alu.src[i]);
        codec.field(names[1], word, first + 9, 1, alu.src[i].relative);
        codec.field(names[2], word, first + 10, 2, alu.src[i].channel);
        if (form != AluForm::lds)
            codec.field(names[3], word, first + 12, 1, alu.src[i].negate);
    }
}

// The offset's six bits lie wherever the op3 form has one that an LDS operation does not need.
void lds_offset_fields(Codec& codec, AluInstruction& alu) {
    constexpr std::array<unsigned, 6> places{59, 44, 60, 63, 12, 25};
    for (unsigned bit = 0; bit < places.size(); ++bit) {
        unsigned value = alu.lds_offset >> bit & (bit + 1 == places.size() ? ~0U : 1);
        codec.field("IDX_OFFSET", places[bit] / 32, places[bit] % 32, 1, value);
        alu.lds_offset |= value << bit;
    }
}

void op2_fields(Codec& codec, AluInstruction& alu) {
    codec.field("SRC0_ABS", 1, 0, 1, alu.src[0].absolute);
    codec.field("SRC1_ABS", 1, 1, 1, alu.src[1].absolute);
    codec.field("UPDATE_EXEC_MASK", 1, 2, 1, alu.update_exec);
    codec.field("UPDATE_PRED", 1, 3, 1, alu.update_predicate);
    codec.field("WRITE_MASK", 1, 4, 1, alu.write);
    const bool has_fog = codec.generation() == Generation::r600;
    if (has_fog)
        codec.field("FOG_MERGE", 1, 5, 1, alu.fog_merge);
    codec.field("OMOD", 1, has_fog ? 6 : 5, 2, alu.omod);
}

void result_fields(Codec& codec, FetchInstruction& fetch) {
    codec.field("FETCH_WHOLE_QUAD", 0, 7, 1, fetch.whole_quad);
    codec.field("SRC_GPR", 0, 16, 7, fetch.src_gpr);
    codec.field("SRC_REL", 0, 23, 1, fetch.src_relative);
    codec.field("DST_GPR", 1, 0, 7, fetch.dst_gpr);
    codec.field("DST_REL", 1, 7, 1, fetch.dst_relative);
    swizzle_fields(codec, result_selects, 1, 9, fetch.dst_swizzle);
}

void data_format_fields(Codec& codec, FetchInstruction& fetch) {
    result_fields(codec, fetch);
    codec.field("SRC_SEL_X", 0, 24, 2, fetch.src_swizzle[0]);
    codec.field("DATA_FORMAT", 1, 22, 6, fetch.data_format);
    codec.field("NUM_FORMAT_ALL", 1, 28, 2, fetch.numbers);
    codec.field("FORMAT_COMP_ALL", 1, 30, 1, fetch.is_signed);
    codec.field("SRF_MODE_ALL", 1, 31, 1, fetch.no_zero);
    codec.field("ENDIAN_SWAP", 2, 16, 2, fetch.endian_swap);
}

void vertex_fields(Codec& codec, FetchInstruction& fetch) {
    data_format_fields(codec, fetch);
    codec.field("FETCH_TYPE", 0, 5, 2, fetch.index);
    codec.field("BUFFER_ID", 0, 8, 8, fetch.resource);

    codec.field("USE_CONST_FIELDS", 1, 21, 1, fetch.use_resource_format);
    codec.field("OFFSET", 2, 0, 16, fetch.offset);
    codec.field("CONST_BUF_NO_STRIDE", 2, 18, 1, fetch.no_stride);

    codec.field("ALT_CONST", 2, 20, 1, fetch.alternate_constants);
    if (!codec.is_old())
        codec.field("BUFFER_INDEX_MODE", 2, 21, 2, fetch.resource_index);
    if (codec.generation() == Generation::cayman) {
        codec.field("STRUCTURED_READ", 0, 28, 2, fetch.structured);
        codec.field("LDS_REQ", 0, 30, 1, fetch.to_lds);
        codec.field("COALESCED_READ", 0, 31, 1, fetch.coalesced);
    } else {
        codec.field("MEGA_FETCH_COUNT", 0, 26, 6, fetch.mega_fetch_count);
        codec.field("MEGA_FETCH", 2, 19, 1, fetch.mega_fetch);
    }
}

void memory_fields(Codec& codec, FetchInstruction& fetch) {
    data_format_fields(codec, fetch);
    codec.field("ELEM_SIZE", 0, 5, 2, fetch.element_size);
    codec.field("UNCACHED", 0, 11, 1, fetch.uncached);
    codec.field("INDEXED", 0, 12, 1, fetch.indexed);
    codec.field("SRC_SEL_Y", 0, 13, 2, fetch.src_swizzle[1]);
    codec.field("BURST_COUNT", 0, 26, 4, fetch.burst_count);
    codec.field("LDS_REQ", 0, 30, 1, fetch.to_lds);
    codec.field("COALESCED_READ", 0, 31, 1, fetch.coalesced);
    codec.field("ARRAY_BASE", 2, 0, 13, fetch.offset);
    codec.field("ARRAY_SIZE", 2, 20, 12, fetch.array_size);
}

void texture_fields(Codec& codec, FetchInstruction& fetch) {
    result_fields(codec, fetch);

    codec.field("RESOURCE_ID", 0, 8, 8, fetch.resource);
    codec.field("ALT_CONST", 0, 24, 1, fetch.alternate_constants);
    if (codec.is_old()) {
        codec.field("BC_FRAC_MODE", 0, 5, 1, fetch.fractions);
    } else {
        codec.field("INST_MOD", 0, 5, 2, fetch.modifier);
        codec.field("RESOURCE_INDEX_MODE", 0, 25, 2, fetch.resource_index);
        codec.field("SAMPLER_INDEX_MODE", 0, 27, 2, fetch.sampler_index);
    }
    codec.field("LOD_BIAS", 1, 21, 7, fetch.lod_bias);
    codec.field("COORD_TYPE", 1, 28, 4, fetch.normalised);
    codec.field("OFFSET_X", 2, 0, 5, fetch.texel_offsets[0]);
    codec.field("OFFSET_Y", 2, 5, 5, fetch.texel_offsets[1]);
    codec.field("OFFSET_Z", 2, 10, 5, fetch.texel_offsets[2]);
    codec.field("SAMPLER_ID", 2, 15, 5, fetch.sampler);
    swizzle_fields(codec, source_selects, 2, 20, fetch.src_swizzle);
}

void gds_fields(Codec& codec, FetchInstruction& fetch) {
    codec.field("SRC_GPR", 0, 11, 7, fetch.src_gpr);
    codec.field("SRC_REL_MODE", 0, 18, 2, fetch.src_relative);
    swizzle_fields<3>(codec, {"SRC_SEL_X", "SRC_SEL_Y", "SRC_SEL_Z"}, 0, 20, fetch.src_swizzle);
    codec.field("DST_GPR", 1, 0, 7, fetch.dst_gpr);
    codec.field("DST_REL_MODE", 1, 7, 2, fetch.dst_relative);
    codec.field("SRC_GPR2", 1, 16, 7, fetch.second_src_gpr);
    codec.field("UAV_INDEX_MODE", 1, 24, 2, fetch.resource_index);
    codec.field("UAV_ID", 1, 26, 4, fetch.resource);
    codec.field("ALLOC_CONSUME", 1, 30, 1, fetch.consume);
    codec.field("BCAST_FIRST_REQ", 1, 31, 1, fetch.broadcast_first);
    swizzle_fields(codec, result_selects, 2, 0, fetch.dst_swizzle);
}

}

Codec::Codec(Generation generation, std::span<const uint32_t> to_decode) : generation_(generation), decoding_(true) {
    std::ranges::copy(to_decode, words_.begin());
}

void Codec::put(EncodedField field) {
    if (listed_ != nullptr)
        listed_->push_back(field);
    else if (!field.fits())
        throw std::logic_error(std::format("{} does not fit the field {}", field.value, field.name));
    words_[field.first_bit / 32] |= field.value << field.first_bit % 32;
}

bool Codec::transfer(CfInstruction& cf) {
    field("BARRIER", 1, 31, 1, cf.barrier);
    // The opcodes of ALU clauses are shorter than the rest, and only they have the top bit set.
    if (decoding_ ? peek(1, 29, 1) != 0 : is_alu_clause(info(cf.op))) {
        const bool known = opcode("CF_INST", 1, 26, 4, cf.op, table::control_flow, is_alu_clause);
        alu_clause_fields(*this, cf);
        return known;
    }
    if (!opcode("CF_INST", 1, is_old() ? 23 : 22, is_old() ? 7 : 8, cf.op, table::control_flow,
                std::not_fn(is_alu_clause)))
        return false;
    field("VALID_PIXEL_MODE", 1, is_old() ? 22 : 20, 1, cf.valid_pixel_mode);
    field("END_OF_PROGRAM", 1, 21, 1, cf.end_of_program);
    if (info(cf.op).format >= CfFormat::export_)
        return export_fields(*this, cf);
    control_fields(*this, cf);
    return true;
}

bool Codec::transfer(AluInstruction& alu, bool& ends_group) {
    field("LAST", 0, 31, 1, ends_group);
    const AluForm form = !decoding_                                  ? info(alu.op).form
                         : peek(1, 15, 3) == 0                       ? AluForm::op2
                         : peek(1, 13, 5) == lds_marker && !is_old() ? AluForm::lds
                                                                     : AluForm::op3;
    const auto has_form = [&](const AluInfo& row) { return row.form == form; };
    const unsigned first = generation_ == Generation::r600 ? 8 : 7;
    const bool known = form == AluForm::op2   ? opcode("ALU_INST", 1, first, 18 - first, alu.op, table::alu, has_form)
                       : form == AluForm::op3 ? opcode("ALU_INST", 1, 13, 5, alu.op, table::alu, has_form)
                                              : opcode("LDS_OP", 1, 21, 6, alu.op, table::alu, has_form);
    if (!known)
        return false;
    source_fields(*this, alu);
    field("INDEX_MODE", 0, 26, 3, alu.index_mode);
    field("PRED_SEL", 0, 29, 2, alu.predicate);
    field("BANK_SWIZZLE", 1, 18, 3, alu.bank_swizzle);
    field("DST_CHAN", 1, 29, 2, alu.dst_channel);
    if (uint32_t marker = lds_marker; form == AluForm::lds) {
        field("ALU_INST", 1, 13, 5, marker);
        lds_offset_fields(*this, alu);
        return true;
    }
    field("DST_GPR", 1, 21, 7, alu.dst_gpr);
    field("DST_REL", 1, 28, 1, alu.dst_relative);
    field("CLAMP", 1, 31, 1, alu.clamp);
    if (form == AluForm::op2)
        op2_fields(*this, alu);
    else
        alu.write = true;
    return true;
}

bool Codec::transfer(FetchInstruction& fetch) {
    using enum FetchFormat;
    const auto among = [](FetchFormat a, FetchFormat b) {
        return [=](const FetchInfo& row) { return row.format == a || row.format == b; };
    };
    const bool is_plain = decoding_ ? peek(0, 0, 5) != memory_marker : among(vertex, texture)(info(fetch.op));
    const bool is_gds =
        !is_plain && !is_old() && (decoding_ ? peek(0, 8, 3) == gds_marker : info(fetch.op).format == gds);
    if (uint32_t marker = memory_marker; !is_plain)
        field("MEM_INST", 0, 0, 5, marker);
    if (uint32_t marker = gds_marker; is_gds)
        field("MEM_OP", 0, 8, 3, marker);
    const bool known = is_plain ? opcode("FETCH_INST", 0, 0, 5, fetch.op, table::fetch, among(vertex, texture))
                       : is_gds ? opcode("GDS_OP", 1, 9, 6, fetch.op, table::fetch, among(gds, gds))
                                : opcode("MEM_OP", 0, 8, 3, fetch.op, table::fetch, among(memory, tessellation));
    constexpr std::array by_format{vertex_fields, texture_fields, memory_fields, gds_fields, gds_fields};
    by_format[static_cast<size_t>(info(fetch.op).format)](*this, fetch);
    return known;
}

}
