#include "driver/debugger/code/code.hpp"
#include "isa/r600/encoding.hpp"
#include "isa/r600/limits.hpp"
#include "isa/r600/printer.hpp"
#include "simulator/stepper.hpp"

namespace lanewise::debugger {
namespace {

using r600::AluInstruction;
using r600::CfFormat;
using r600::CfInstruction;
using r600::channels;
using r600::FetchInstruction;

constexpr uint32_t unit = 8; // the bytes of a control-flow or ALU instruction. A fetch has twice as many

Place gpr(unsigned index, unsigned channel) { return Place::vector(index * channels + channel); }
ValueType type_of(char letter) { return letter == 'f' ? ValueType::f32 : ValueType::bits; }

class AluAccesses {
public:
    AluAccesses(std::vector<Access>& list, r600::Issued issued, size_t part)
        : list_(list), alu_(*issued.instruction), row_(info(alu_.op)), part_(uint8_t(part)) {
        for (size_t i = 0; i < alu_.sources().size(); ++i)
            add_source(alu_.src[i], row_.sources()[i]);
        if (alu_.write)
            add(gpr(alu_.dst_gpr, alu_.dst_channel), true, row_.signature[0], alu_.dst_relative);
        if (row_.has(r600::flag::loads_address))
            add(Place::vector(sim::rows::ar), true, 'i');
        else if (row_.has_result())
            add(forwarding_place(issued.slot), true, row_.signature[0]);
    }

private:
    void add_source(r600::Source source, char type) {
        if (source.is_gpr())
            add(gpr(source.selector, source.channel), false, type, source.relative);
        if (source.is_forwarded())
            add(forwarding_place(source.selector == r600::sel::ps ? r600::Slot::t : r600::Slot(source.channel)), false,
                type);
    }

    void add(Place place, bool writes, char type, bool relative = false) {
        Access& access = list_.emplace_back(
            Access{place, 1, writes, row_.has(r600::flag::doubles) ? ValueType::bits : type_of(type), part_});
        if (alu_.predicate == r600::PredicateSelect::one)
            access.gate = Access::Gate::predicate_set;
        if (alu_.predicate == r600::PredicateSelect::zero)
            access.gate = Access::Gate::predicate_clear;
        if (relative && alu_.uses_address_register()) {
            access.pick = Access::Pick::register_;
            access.selector = Place::vector(sim::rows::ar);
            access.stride = channels;
        }
    }

    std::vector<Access>& list_;
    const AluInstruction& alu_;
    const r600::AluInfo& row_;
    uint8_t part_;
};

std::vector<Access> accesses_of(const FetchInstruction& fetch) {
    std::vector<Access> accesses;
    for (unsigned i = 0; i < source_channels(fetch.op); ++i) {
        if (fetch.src_swizzle[i] < channels)
            accesses.push_back({gpr(fetch.src_gpr, fetch.src_swizzle[i])});
    }
    for (unsigned channel = 0; channel < channels; ++channel) {
        if (fetch.dst_swizzle[channel] != r600::pick::masked)
            accesses.push_back({gpr(fetch.dst_gpr, channel), 1, true});
    }
    return accesses;
}

std::vector<Access> accesses_of(const CfInstruction& cf) {
    std::vector<Access> accesses;
    const CfFormat format = info(cf.op).format;
    if (format > CfFormat::export_ && (cf.type & CfInstruction::indexed) != 0)
        accesses.push_back({gpr(cf.index_gpr, 0)});
    for (unsigned channel = 0; format >= CfFormat::export_ && channel < channels; ++channel) {
        if (format == CfFormat::export_ ? cf.swizzle[channel] < channels : (cf.channel_mask >> channel & 1) != 0)
            accesses.push_back({gpr(cf.gpr, format == CfFormat::export_ ? cf.swizzle[channel] : channel)});
    }
    return accesses;
}

// The texture unit also works out derivatives, and keeps gradients and offsets for later.
Instruction::Reaches reach_of(const FetchInstruction& fetch, std::string_view name) {
    if (info(fetch.op).format != r600::FetchFormat::texture)
        return Instruction::Reaches::buffer;
    return name.starts_with("SET_") || name.contains("GRADIENTS") ? Instruction::Reaches::nothing
                                                                  : Instruction::Reaches::image;
}

class R600Code final : public Code {
public:
    explicit R600Code(std::shared_ptr<const Program> listed)
        : Code(std::move(listed)), generation_(program->target.generation),
          decoded_(r600::decode(program->code, generation_).code) {
        for (size_t position = 0; position < decoded_.size(); ++position) {
            add_control_flow(position);
            for (size_t member = 0; member < decoded_[position].fetches.size(); ++member)
                add_fetch({position, member});
            for (size_t member = 0; member < decoded_[position].groups.size(); ++member)
                add_group({position, member});
        }
        annotate();
    }

    Encoding encoding(const Instruction& instruction, size_t part) const override {
        if (instruction.index >= origins_.size())
            return {};
        const auto [position, member] = origins_[instruction.index];
        const CfInstruction& cf = decoded_[position];
        if (instruction.is_group)
            return {"ALU", fields_of(cf.groups[member].instructions[part], generation_)};
        if (instruction.in_clause)
            return {"Fetch", fields_of(cf.fetches[member], generation_)};
        return {"Control flow", fields_of(cf, generation_)};
    }

    std::optional<GroupDetails> group(const Instruction& instruction) const override {
        if (!instruction.is_group)
            return std::nullopt;
        const auto [position, member] = origins_[instruction.index];
        GroupDetails details = describe_group(decoded_, position, member, generation_);
        details.why_not_fuller = instruction.parts[0].remark;
        return details;
    }

    bool has_register(Place place) const override {
        return place != Place::vector(sim::rows::ps) || r600::traits_of(generation_).has_trans_slot();
    }

    std::string register_name(Place first, unsigned /*count*/) const override {
        if (first.number < sim::rows::pv)
            return print(r600::Source::gpr(unsigned(first.number / channels), first.number % channels));
        if (first.number < sim::rows::ps)
            return print(r600::Source{r600::sel::pv, uint8_t(first.number - sim::rows::pv)});
        return first.number == sim::rows::ps ? "PS" : first.number == sim::rows::ar ? "AR" : "no register";
    }

private:
    struct Origin {
        size_t position;
        size_t member;
    };

    Instruction& add(Origin origin, uint32_t address, uint32_t bytes) {
        origins_.push_back(origin);
        return instructions.emplace_back(Instruction{.address = address, .bytes = bytes});
    }

    void add_control_flow(size_t position) {
        const CfInstruction& cf = decoded_[position];
        Instruction& instruction = add({position, 0}, uint32_t(unit * position), unit);
        if (info(cf.op).flag == r600::CfInfo::has_target)
            instruction.target = unit * cf.address;
        instruction.stores = info(cf.op).format > CfFormat::export_;
        instruction.opens_clause = cf.has_clause();
        instruction.exports = info(cf.op).format == CfFormat::export_;
        instruction.reaches = instruction.stores ? Instruction::Reaches::buffer : Instruction::Reaches::nothing;
        if (instruction.target)
            instruction.flow = Instruction::Flow::steers;
        instruction.accesses = accesses_of(cf);
        instruction.parts = {{instruction.address, print(cf, instruction.target ? label_at(*instruction.target) : ""),
                              info(cf.op).help}};
    }

    void add_fetch(Origin origin) {
        const CfInstruction& cf = decoded_[origin.position];
        const FetchInstruction& fetch = cf.fetches[origin.member];
        Instruction& instruction = add(origin, cf.address_of(origin.member), 2 * unit);
        instruction.in_clause = true;
        instruction.stores = info(fetch.op).format == r600::FetchFormat::gds;
        instruction.accesses = accesses_of(fetch);
        instruction.parts = {{instruction.address, print(fetch), info(fetch.op).help}};
        instruction.reaches = reach_of(fetch, instruction.mnemonic());
    }

    void add_group(Origin origin) {
        constexpr size_t bars = std::string_view("|| ").size();
        const CfInstruction& cf = decoded_[origin.position];
        const r600::Group& group = cf.groups[origin.member];
        Instruction& instruction = add(origin, cf.address_of(origin.member), unit * group.size());
        instruction.in_clause = instruction.is_group = true;
        const std::vector<std::string> texts = print(group, kcache_locks(decoded_, origin.position), generation_);
        for (const r600::Issued issued : assign_slots(group, generation_)) {
            const size_t part = instruction.parts.size();
            instruction.parts.push_back({uint32_t(instruction.address + unit * part), texts[part].substr(bars),
                                         info(issued.instruction->op).help});
            const AluAccesses added(instruction.accesses, issued, part);
            if (info(issued.instruction->op).form == r600::AluForm::lds)
                instruction.reaches = Instruction::Reaches::lds;
            if (issued.instruction->update_exec)
                instruction.flow = Instruction::Flow::tests;
        }
    }

    Generation generation_;
    r600::Code decoded_;
    std::vector<Origin> origins_; // by instruction
};

}

std::shared_ptr<const Code> list_r600_code(std::shared_ptr<const Program> program) {
    return std::make_shared<R600Code>(std::move(program));
}

}
