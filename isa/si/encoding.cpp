// Each format's bit fields are declared once, as calls to a Codec that copies them in either direction.
#include "isa/si/encoding.hpp"

#include "isa/si/operand_rules.hpp"

#include <algorithm>
#include <format>
#include <vector>

namespace lanewise::si {
namespace {

class Codec {
public:
    enum class Direction : uint8_t { encode, decode };

    Codec(Direction direction, Instruction& instruction, uint64_t bits)
        : decoding_(direction == Direction::decode), instruction_(instruction), bits_(bits) {}

    uint64_t bits() const { return bits_; }
    const char* overflow() const { return overflow_; }
    void list_fields_in(std::vector<EncodedField>* listed) { listed_ = listed; }

    template <class T>
    void field(const char* name, unsigned first, unsigned width, T& value) {
        const uint64_t ones = (uint64_t{1} << width) - 1;
        if (decoding_)
            value = static_cast<T>(bits_ >> first & ones);
        else if (static_cast<uint64_t>(value) > ones)
            overflow_ = name;
        else
            bits_ |= static_cast<uint64_t>(value) << first;
        if (listed_)
            listed_->push_back({name, first, width, static_cast<uint32_t>(value)});
    }

    // An operand by its code, less the low bits that alignment makes zero. Slots that the opcode lacks are skipped.
    void operand(const char* name, unsigned first, unsigned width, Slot slot, unsigned aligned_bits = 0) {
        if (!has(slot))
            return;
        unsigned code = instruction_[slot].code() >> aligned_bits;
        field(name, first, width, code);
        if (decoding_)
            instruction_[slot] = Operand(code << aligned_bits);
    }

    // Eight bits that number a VGPR, except where the opcode takes a scalar there.
    void vector(const char* name, unsigned first, Slot slot) {
        const Accepts accepts = info(instruction_).profile[slot].accepts;
        if (accepts == Accepts::scalar || accepts == Accepts::scalar_register || accepts == Accepts::lane_mask)
            return operand(name, first, 8, slot);
        if (!has(slot) || operand_dwords(instruction_, slot) == 0)
            return;
        unsigned index = instruction_[slot].index();
        field(name, first, 8, index);
        instruction_[slot] = vgpr(index);
    }

private:
    bool has(Slot slot) const {
        const OperandSpec spec = info(instruction_).profile[slot];
        return spec && spec.accepts != Accepts::literal_only;
    }

    bool decoding_;
    Instruction& instruction_;
    uint64_t bits_;
    const char* overflow_ = nullptr;
    std::vector<EncodedField>* listed_ = nullptr;
};

using enum Slot;

void sopc_fields(Codec& codec, Instruction&) {
    codec.operand("SSRC0", 0, 8, src0);
    codec.operand("SSRC1", 8, 8, src1);
}

void sop1_fields(Codec& codec, Instruction&) {
    codec.operand("SSRC0", 0, 8, src0);
    codec.operand("SDST", 16, 7, dst);
}

void sop2_fields(Codec& codec, Instruction& instruction) {
    sop1_fields(codec, instruction);
    codec.operand("SSRC1", 8, 8, src1);
}

void sopp_fields(Codec& codec, Instruction& instruction) {
    if (info(instruction).profile.immediate != Immediate::none)
        codec.field("SIMM16", 0, 16, instruction.immediate);
}

void sopk_fields(Codec& codec, Instruction& instruction) {
    sopp_fields(codec, instruction);
    codec.operand("SDST", 16, 7, info(instruction).profile[dst] ? dst : src0);
}

void smrd_fields(Codec& codec, Instruction& instruction) {
    const Profile& profile = info(instruction).profile;
    codec.operand("SBASE", 9, 6, profile[resource] ? resource : address, 1);
    codec.operand("SDST", 15, 7, dst);
    if (!profile[soffset])
        return;
    bool is_immediate = instruction.soffset.is_none();
    codec.field("IMM", 8, 1, is_immediate);
    if (is_immediate)
        codec.field("OFFSET", 0, 8, instruction.offset);
    else
        codec.operand("OFFSET", 0, 8, soffset);
}

void vop1_fields(Codec& codec, Instruction&) {
    codec.operand("SRC0", 0, 9, src0);
    codec.vector("VDST", 17, dst);
}

void vop2_fields(Codec& codec, Instruction& instruction) {
    vop1_fields(codec, instruction);
    codec.vector("VSRC1", 9, info(instruction).profile[src1].accepts == Accepts::literal_only ? src2 : src1);
}

void vopc_fields(Codec& codec, Instruction&) {
    codec.operand("SRC0", 0, 9, src0);
    codec.vector("VSRC1", 9, src1);
}

void vop3_fields(Codec& codec, Instruction& instruction) {
    codec.vector("VDST", 0, dst);
    if (info(instruction).profile[carry]) {
        codec.operand("SDST", 8, 7, carry);
    } else {
        codec.field("ABS", 8, 3, instruction.abs);
        codec.field("CLAMP", 11, 1, instruction.clamp);
    }
    codec.operand("SRC0", 32, 9, src0);
    codec.operand("SRC1", 41, 9, src1);
    codec.operand("SRC2", 50, 9, src2);
    codec.field("OMOD", 59, 2, instruction.omod);
    codec.field("NEG", 61, 3, instruction.neg);
}

void vintrp_fields(Codec& codec, Instruction& instruction) {
    if (info(instruction).profile[src0])
        codec.vector("VSRC", 0, src0);
    else
        codec.field("VSRC", 0, 8, instruction.immediate);
    codec.field("ATTRCHAN", 8, 2, instruction.channel);
    codec.field("ATTR", 10, 6, instruction.attribute);
    codec.vector("VDST", 18, dst);
}

void ds_fields(Codec& codec, Instruction& instruction) {
    if (info(instruction).has(Flag::two_offsets)) {
        codec.field("OFFSET0", 0, 8, instruction.offset);
        codec.field("OFFSET1", 8, 8, instruction.offset1);
    } else {
        codec.field("OFFSET", 0, 16, instruction.offset);
    }
    codec.field("GDS", 17, 1, instruction.gds);
    codec.vector("ADDR", 32, address);
    codec.vector("DATA0", 40, data);
    codec.vector("DATA1", 48, data1);
    codec.vector("VDST", 56, dst);
}

void vector_memory_operands(Codec& codec, Instruction& instruction) {
    codec.vector("VADDR", 32, address);
    codec.vector("VDATA", 40, info(instruction).profile[dst] ? dst : data);
    codec.operand("SRSRC", 48, 5, resource, 2);
}

void buffer_fields(Codec& codec, Instruction& instruction) {
    if (info(instruction).profile.operands.empty())
        return;
    codec.field("OFFSET", 0, 12, instruction.offset);
    codec.field("OFFEN", 12, 1, instruction.offen);
    codec.field("IDXEN", 13, 1, instruction.idxen);
    codec.field("GLC", 14, 1, instruction.glc);
    codec.field("ADDR64", 15, 1, instruction.addr64);
    if (info(instruction).format == Format::mubuf)
        codec.field("LDS", 16, 1, instruction.lds);
    else
        codec.field("FORMAT", 19, 7, instruction.format);
    codec.field("SLC", 54, 1, instruction.slc);
    codec.field("TFE", 55, 1, instruction.tfe);
    codec.operand("SOFFSET", 56, 8, soffset);
    vector_memory_operands(codec, instruction);
}

void mimg_fields(Codec& codec, Instruction& instruction) {
    codec.field("DMASK", 8, 4, instruction.dmask);
    codec.field("UNORM", 12, 1, instruction.unorm);
    codec.field("GLC", 13, 1, instruction.glc);
    codec.field("DA", 14, 1, instruction.da);
    codec.field("R128", 15, 1, instruction.r128);
    codec.field("TFE", 16, 1, instruction.tfe);
    codec.field("LWE", 17, 1, instruction.lwe);
    codec.field("SLC", 25, 1, instruction.slc);
    codec.operand("SSAMP", 53, 5, sampler, 2);
    vector_memory_operands(codec, instruction);
}

void exp_fields(Codec& codec, Instruction& instruction) {
    codec.field("TGT", 4, 6, instruction.target);
    codec.field("COMPR", 10, 1, instruction.compressed);
    codec.field("DONE", 11, 1, instruction.done);
    codec.field("VM", 12, 1, instruction.valid_mask);
    const unsigned step = instruction.compressed ? 2 : 1;
    for (unsigned n = 0; n < 4; n += step) {
        unsigned enabled = instruction.src[n].is_none() ? 0 : (1 << step) - 1;
        codec.field("EN", n, step, enabled);
        if (enabled == 0)
            continue;
        unsigned index = instruction.src[n].index();
        codec.field("VSRC", 32 + 8 * (n / step), 8, index);
        instruction.src[n] = instruction.src[n + step - 1] = vgpr(index);
    }
}

struct Layout {
    Format format;
    const char* name;
    uint32_t prefix; // the top bits of the first word
    uint8_t prefix_width;
    uint8_t opcode_first;
    uint8_t opcode_width;
    uint8_t words;
    void (*fields)(Codec&, Instruction&);

    bool matches(uint32_t word) const { return word >> (32 - prefix_width) == prefix; }
    unsigned opcode_in(uint32_t word) const { return word >> opcode_first & ((1U << opcode_width) - 1); }
};

// A longer prefix takes opcodes away from a shorter one, so it comes first.
// clang-format off
constexpr std::array<Layout, 16> layouts{{
    {Format::sop1,   "SOP1",   0b101111101, 9, 8,  8, 1, sop1_fields},
    {Format::sopc,   "SOPC",   0b101111110, 9, 16, 7, 1, sopc_fields},
    {Format::sopp,   "SOPP",   0b101111111, 9, 16, 7, 1, sopp_fields},
    {Format::sopk,   "SOPK",   0b1011,      4, 23, 5, 1, sopk_fields},
    {Format::sop2,   "SOP2",   0b10,        2, 23, 7, 1, sop2_fields},
    {Format::vop1,   "VOP1",   0b0111111,   7, 9,  8, 1, vop1_fields},
    {Format::vopc,   "VOPC",   0b0111110,   7, 17, 8, 1, vopc_fields},
    {Format::vop2,   "VOP2",   0b0,         1, 25, 6, 1, vop2_fields},
    {Format::smrd,   "SMRD",   0b11000,     5, 22, 5, 1, smrd_fields},
    {Format::vintrp, "VINTRP", 0b110010,    6, 16, 2, 1, vintrp_fields},
    {Format::vop3,   "VOP3",   0b110100,    6, 17, 9, 2, vop3_fields},
    {Format::ds,     "DS",     0b110110,    6, 18, 8, 2, ds_fields},
    {Format::mubuf,  "MUBUF",  0b111000,    6, 18, 7, 2, buffer_fields},
    {Format::mtbuf,  "MTBUF",  0b111010,    6, 16, 3, 2, buffer_fields},
    {Format::mimg,   "MIMG",   0b111100,    6, 18, 7, 2, mimg_fields},
    {Format::exp,    "EXP",    0b111110,    6, 0,  0, 2, exp_fields},
}};
// clang-format on

const Layout& layout_of(Format format) { return *std::ranges::find(layouts, format, &Layout::format); }

// VOP3 has room for the opcodes of all the short formats: VOPC's from 0, VOP2's from 256 and VOP1's from 384.
unsigned opcode_field(const OpcodeInfo& row, Format encoded) {
    if (encoded == row.format || row.format == Format::vopc)
        return row.gfx6;
    return row.gfx6 + (row.format == Format::vop2 ? 256 : 384);
}

std::optional<Opcode> opcode_for(Format format, unsigned field) {
    constexpr size_t fields_per_format = 512;
    const auto key = [](Format f, unsigned number) { return static_cast<size_t>(f) * fields_per_format + number; };
    static const auto opcodes = [&] {
        std::vector<std::optional<Opcode>> found(layouts.size() * fields_per_format);
        for (size_t index = 0; index < opcode_count; ++index) {
            const OpcodeInfo& row = table::rows[index];
            found[key(row.format, row.gfx6)] = static_cast<Opcode>(index);
            if (row.has_two_forms())
                found[key(Format::vop3, opcode_field(row, Format::vop3))] = static_cast<Opcode>(index);
        }
        return found;
    }();
    return opcodes[key(format, field)];
}

void add_implied_operands(Instruction& instruction) {
    for (const OperandSpec& operand : info(instruction).profile.operands) {
        if (operand.accepts == Accepts::literal_only)
            instruction[operand.slot] = literal;
        if (operand.accepts == Accepts::lane_mask && encoded_format(instruction) != Format::vop3)
            instruction[operand.slot] = vcc;
    }
}

struct Packed {
    uint64_t bits;
    const char* overflow;
};

Packed pack(Instruction instruction, std::vector<EncodedField>* listed = nullptr) {
    const Layout& layout = layout_of(encoded_format(instruction));
    const uint32_t opcode = opcode_field(info(instruction), layout.format);
    Codec codec(Codec::Direction::encode, instruction,
                layout.prefix << (32 - layout.prefix_width) | opcode << layout.opcode_first);
    codec.list_fields_in(listed);
    layout.fields(codec, instruction);
    return {codec.bits(), codec.overflow()};
}

Instruction unpack(const Layout& layout, Opcode opcode, uint64_t bits) {
    Instruction instruction{.opcode = opcode, .vop3 = layout.format != info(opcode).format};
    Codec codec(Codec::Direction::decode, instruction, bits);
    layout.fields(codec, instruction);
    add_implied_operands(instruction);
    if (layout.words == 1 && has_literal(instruction))
        instruction.literal = static_cast<uint32_t>(bits >> 32);
    return instruction;
}

}

unsigned size_in_words(const Instruction& instruction) {
    return has_literal(instruction) ? 2 : layout_of(encoded_format(instruction)).words;
}

const char* overflowing_field(const Instruction& instruction) { return pack(instruction).overflow; }

const char* format_name(const Instruction& instruction) { return layout_of(encoded_format(instruction)).name; }

std::vector<EncodedField> fields_of(const Instruction& instruction) {
    const Layout& layout = layout_of(encoded_format(instruction));
    std::vector<EncodedField> fields{{"ENCODING", 32U - layout.prefix_width, layout.prefix_width, layout.prefix}};
    if (layout.opcode_width != 0)
        fields.push_back(
            {"OP", layout.opcode_first, layout.opcode_width, opcode_field(info(instruction), layout.format)});
    pack(instruction, &fields);
    if (has_literal(instruction))
        fields.push_back({"LITERAL", 32, 32, instruction.literal});
    std::ranges::sort(fields, {}, &EncodedField::first_bit);
    return fields;
}

MachineWords encode(const Instruction& instruction) {
    const uint64_t bits = pack(instruction).bits;
    MachineWords words{static_cast<uint32_t>(bits)};
    if (size_in_words(instruction) == 2)
        words.push_back(has_literal(instruction) ? instruction.literal : static_cast<uint32_t>(bits >> 32));
    return words;
}

Decoded decode(std::span<const uint32_t> words) {
    const auto layout = std::ranges::find_if(layouts, [&](const Layout& each) { return each.matches(words[0]); });
    if (layout == layouts.end())
        return {.problem = std::format("no instruction format starts with the bits {:06b}", words[0] >> 26)};
    const bool has_second = words.size() > 1;
    const std::optional<Opcode> opcode = opcode_for(layout->format, layout->opcode_in(words[0]));
    if (!opcode) {
        return {.words = has_second ? layout->words : 1U,
                .problem = std::format("gfx6 has no {} opcode {}", layout->name, layout->opcode_in(words[0]))};
    }
    const Instruction instruction = unpack(*layout, *opcode, words[0] | uint64_t{has_second ? words[1] : 0} << 32);
    const unsigned size = size_in_words(instruction);
    if (size > words.size())
        return {.problem = std::format("the code ends in the middle of {}", info(instruction).mnemonic)};
    if (const auto broken = find_broken_hardware_rule(instruction))
        return {instruction, size, std::format("{}: {}", info(instruction).mnemonic, broken->message)};
    return {instruction, size};
}

}
