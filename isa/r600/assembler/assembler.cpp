// A clause is written under the control-flow instruction that runs it, but lies after all of them in memory. So each
// control-flow line only reserves its words, and the clauses are laid out once the whole text has been read.
#include "isa/r600/assembler/assembler.hpp"

#include "isa/assembly/unknown_mnemonic.hpp"
#include "isa/features.hpp"
#include "isa/r600/assembler/instruction_syntax.hpp"
#include "isa/r600/encoding.hpp"
#include "isa/r600/limits.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <utility>

namespace lanewise::r600 {
namespace {

using assembly::Output;
using assembly::Reader;
using assembly::Token;

size_t most_encodable_fetches(const Traits& traits) { return traits.has_old_encoding ? traits.fetch_clause : 64; }

template <class Op>
std::optional<Op> find_op(Names names, const Token& token) {
    const auto found = std::ranges::find_if(names, [&](std::string_view name) { return token.is(name); });
    return found == names.end() ? std::nullopt : std::optional(static_cast<Op>(found - names.begin()));
}

void check_claims(const WrittenAlu& written, Slot slot) {
    const char letter = slot_names[static_cast<size_t>(slot)];
    if (written.slot.value_or(slot) != slot) {
        throw InputError(written.where,
                         "this goes to slot {}: an instruction takes the slot of its destination's channel, and t only "
                         "if it must or that one is taken",
                         letter);
    }
    if (written.swizzle_is_for_trans.value_or(slot == Slot::t) != (slot == Slot::t))
        throw InputError(written.where, "this goes to slot {}, whose bank swizzles are named {}_...", letter,
                         slot == Slot::t ? "SCL" : "VEC");
}

class Dialect : public assembly::Dialect {
public:
    explicit Dialect(const Target& target) : target_(target), generation_(target.generation) {}

    uint32_t padding_word() const override { return 0; }
    bool is_prefix(const Token& name) const override { return slot_called(name).has_value(); }

    void read_instruction(Reader& in, Output& out) override {
        if (out.section_index() != Output::text_section)
            throw InputError({}, "R600 code must be in .text");
        const Token& start = in.peek();
        const bool joins = in.accept("||");
        const std::optional<Slot> slot = in.peek(1).is(":") ? slot_called(in.peek()) : std::nullopt;
        if (slot) {
            in.take();
            in.expect(":");
        }
        if (!joins)
            close_group();
        // NOP is both an ALU and a control-flow instruction. With no slot it is the second.
        const auto control = joins || slot ? std::nullopt : find_op<CfOp>(mnemonics<table::control_flow>(), in.peek());
        const auto fetch = joins || slot ? std::nullopt : find_op<FetchOp>(mnemonics<table::fetch>(), in.peek());
        if (control)
            return add_control_flow(in, *control, out);
        if (fetch)
            return add_fetch(in, *fetch);
        if (const auto alu = find_op<AluOp>(mnemonics<table::alu>(), in.peek()))
            return add_alu(in, *alu, slot, joins);
        if ((joins || slot) && (find_op<CfOp>(mnemonics<table::control_flow>(), in.peek()) || in.at_end_of_line()))
            throw InputError(in.where(start), "'{}' starts an ALU instruction; x, y, z, w and t cannot be labels",
                             start.text);
        if (in.peek().kind != Token::Kind::name)
            in.fail_expecting("an instruction, a label or a directive");
        assembly::refuse_mnemonic(in.where(in.peek()), in.peek().text, generation_);
    }

    void finish(Output& out) override {
        close_group();
        if (!code_.empty())
            place_clauses(out);
        code_.clear();
        written_.clear();
    }

private:
    struct Written {
        size_t position;
        Location where;
        std::optional<uint32_t> clause_address;
        std::vector<SourceLine> lines; // of each instruction of its clause
    };

    static std::optional<Slot> slot_called(const Token& name) {
        const size_t index = name.text.size() == 1 ? slot_names.find(lower_case(name.text)) : slot_names.npos;
        return index == slot_names.npos ? std::nullopt : std::optional(static_cast<Slot>(index));
    }

    void require(const Location& where, const OpcodeInfo& row) const {
        if (!row.exists_on(generation_))
            throw MissingFeature(
                where, "{} lacks {}, which is an instruction of {}", target_.name, row.mnemonic(),
                targets_where([&](Generation each) { return each != Generation::gfx6 && row.exists_on(each); }));
    }

    void add_control_flow(Reader& in, CfOp op, Output& out) {
        require(in.where(in.peek()), info(op));
        const Location where = in.where(in.take());
        if (in.here.number % 8 != 0)
            throw InputError(where, "an odd number of words comes before this instruction");
        if (info(op).format == CfFormat::rat) {
            if (const auto rat_op = find_op<RatOp>(mnemonics<table::rat>(), in.peek()))
                require(in.where(in.peek()), info(*rat_op));
        }
        WrittenCf cf = read_control_flow(in, op, generation_);
        code_.resize(static_cast<size_t>(in.here.number / 8));
        written_.push_back({code_.size(), where, cf.clause_address});
        code_.push_back(std::move(cf.instruction));
        out.append(std::string(8, '\0'));
        context_.locks = kcache_locks(code_, code_.size() - 1);
    }

    CfInstruction& open_clause(Reader& in, CfFormat format) {
        const Token& mnemonic = in.take();
        if (code_.empty() || info(code_.back().op).format != format)
            throw InputError(in.where(mnemonic), "{} belongs in a clause; put a line with {} above it", mnemonic.text,
                             format == CfFormat::alu ? "ALU" : "TEX");
        written_.back().lines.push_back({in.file_index(in.file()), mnemonic.line});
        return code_.back();
    }

    void add_fetch(Reader& in, FetchOp op) {
        require(in.where(in.peek()), info(op));
        CfInstruction& cf = open_clause(in, CfFormat::fetch);
        cf.fetches.push_back(read_fetch(in, op, generation_));
    }

    void add_alu(Reader& in, AluOp op, std::optional<Slot> slot, bool joins) {
        require(in.where(in.peek()), info(op));
        const Location where = in.where(in.peek());
        CfInstruction& cf = open_clause(in, CfFormat::alu);
        if (joins && group_.empty())
            throw InputError(where, "'||' joins an instruction to the one above it, and there is none in this clause");
        if (group_.size() == traits_of(generation_).slots)
            throw InputError(where, "a group has at most {} instructions", group_.size());
        group_.push_back(read_alu(in, op, context_, generation_));
        group_.back().slot = slot;
        group_.back().where = where;
        cf.kcache = {context_.locks[0], context_.locks[1]};
    }

    Group build_group(std::span<const WrittenAlu> members, const std::optional<Swizzles>& swizzles) const {
        Group group;
        for (const WrittenAlu& member : members) {
            AluInstruction alu = member.instruction;
            alu.bank_swizzle = swizzles ? (*swizzles)[group.instructions.size()] : alu.bank_swizzle;
            group.instructions.push_back(alu);
        }
        for (size_t channel = 0; channel < max_literals; ++channel) {
            if (std::ranges::any_of(std::span(context_.literals).subspan(channel), &std::optional<uint32_t>::has_value))
                group.literals.push_back(context_.literals[channel].value_or(0));
        }
        return group;
    }

    void close_group() {
        if (group_.empty())
            return;
        const Group as_written = build_group(group_, std::nullopt);
        const auto issued = assign_slots(as_written, generation_);
        for (size_t i = 0; i < group_.size(); ++i)
            check_claims(group_[i], issued[i].slot);
        const bool searches = std::ranges::none_of(group_, &WrittenAlu::has_swizzle);
        code_.back().groups.push_back(build_group(group_, searches ? find_bank_swizzles(issued) : std::nullopt));
        group_.clear();
        context_.literals = {};
    }

    void check_length(const Written& written) const {
        const CfInstruction& cf = code_[written.position];
        const size_t units = (cf.address_of(cf.groups.size()) - cf.address_of(0)) / 8;
        if (cf.has_clause() && written.lines.empty())
            throw InputError(written.where, "this clause is empty; its instructions go on the lines below it");
        if (units > max_alu_clause)
            throw InputError(written.where,
                             "this clause takes {} slots with its literals, and only {} can be encoded; split it",
                             units, max_alu_clause);
        if (cf.fetches.size() > most_encodable_fetches(traits_of(generation_)))
            throw InputError(written.where, "a clause may have {} fetches; split it",
                             traits_of(generation_).fetch_clause);
    }

    void place_clauses(Output& out) {
        out.enter(Output::text_section);
        const std::vector<uint32_t> given = object::words_of(out.section().bytes);
        for (const Written& written : written_)
            check_length(written);
        code_.resize((given.size() + 1) / 2);
        lay_out(code_);
        std::vector<bool> is_taken(code_.size(), true);
        for (const Written& written : written_) {
            CfInstruction& cf = code_[written.position];
            cf.address = written.clause_address.value_or(cf.address);
            if (!written.lines.empty())
                claim_space(written, is_taken);
            add_lines(written, out);
        }
        out.section().bytes = object::bytes_of(with_given_words(encode(code_, generation_), given));
    }

    void claim_space(const Written& written, std::vector<bool>& is_taken) const {
        const CfInstruction& cf = code_[written.position];
        const size_t end = cf.address_of(cf.groups.size() + cf.fetches.size()) / 8;
        if (2 * end > max_code_words)
            throw InputError(written.where, "the code is longer than the limit of {} words", max_code_words);
        is_taken.resize(std::max(is_taken.size(), end));
        for (size_t unit = cf.address; unit < end; ++unit) {
            if (is_taken[unit])
                throw InputError(written.where, "this clause would overlap other code, at {}", unit);
            is_taken[unit] = true;
        }
    }

    void add_lines(const Written& written, Output& out) const {
        const CfInstruction& cf = code_[written.position];
        auto line = written.lines.begin();
        for (size_t member = 0; member < cf.groups.size() + cf.fetches.size(); ++member) {
            for (uint32_t i = 0; i < (cf.groups.empty() ? 1 : cf.groups[member].instructions.size()); ++i, ++line)
                out.add_line({.number = cf.address_of(member) + 8 * i, .section = Output::text_section}, line->file,
                             line->line);
        }
    }

    // Words from directives stand among the control-flow instructions, where the Code has only fillers.
    std::vector<uint32_t> with_given_words(std::vector<uint32_t> encoded, std::vector<uint32_t> given) const {
        for (const Written& written : written_)
            std::copy_n(&encoded[2 * written.position], 2, &given[2 * written.position]);
        given.resize(2 * code_.size());
        std::ranges::copy(given, encoded.begin());
        return encoded;
    }

    const Target& target_;
    Generation generation_;
    Code code_;
    std::vector<Written> written_;
    std::vector<WrittenAlu> group_; // the one being read
    GroupContext context_;
};

}

Program read_assembly(std::string_view text, const std::string& file, const Target& target) {
    Dialect dialect(target);
    return assembly::assemble(text, file, target, dialect);
}

}
