// Whole programs to and from words. fields.cpp has the single instructions.
#include "isa/r600/encoding.hpp"

#include "isa/r600/fields.hpp"

#include <algorithm>

namespace lanewise::r600 {
namespace {

// Clauses may overlap, so a small file could otherwise decode to a huge program.
constexpr size_t most_decoded_units = size_t{1} << 22;

template <class Instruction, class... Extra>
Codec::Words words_of(Instruction instruction, Generation generation, std::vector<EncodedField>* listed,
                      Extra... extra) {
    Codec codec(generation, listed);
    codec.transfer(instruction, extra...);
    return codec.words();
}

template <class Instruction, class... Extra>
std::vector<EncodedField> list_fields(const Instruction& instruction, Generation generation, Extra... extra) {
    std::vector<EncodedField> listed;
    words_of(instruction, generation, &listed, extra...);
    std::ranges::sort(listed, {}, &EncodedField::first_bit);
    return listed;
}

unsigned clause_units(const CfInstruction& cf) {
    return (cf.address_of(cf.groups.size() + cf.fetches.size()) / 8) - cf.address;
}

class Writer {
public:
    explicit Writer(Generation generation) : generation_(generation) {}

    void write(const CfInstruction& cf, size_t position) {
        at_ = 2 * position;
        put(words_of(cf, generation_, nullptr), 2);
        at_ = size_t{2} * cf.address;
        for (const FetchInstruction& fetch : cf.fetches)
            put(words_of(fetch, generation_, nullptr), 4);
        for (const Group& group : cf.groups) {
            for (const AluInstruction& each : group.instructions)
                put(words_of(each, generation_, nullptr, &each + 1 == group.instructions.end()), 2);
            Codec::Words literals{};
            std::ranges::copy(group.literals, literals.begin());
            put(literals, (group.literals.size() + 1) / 2 * 2);
        }
    }

    std::vector<uint32_t> words;

private:
    void put(const Codec::Words& some, size_t count) {
        words.resize(std::max(words.size(), at_ + count));
        for (size_t i = 0; i < count; ++i)
            words[at_++] = some[i];
    }

    Generation generation_;
    size_t at_ = 0;
};

class Reader {
public:
    Reader(std::span<const uint32_t> words, Generation generation) : words_(words), generation_(generation) {}

    DecodedCode run() {
        size_t end = words_.size() / 2;
        for (size_t position = 0; position < end && !decoded_.problem; ++position) {
            CfInstruction cf;
            if (!codec_at(position, 1).transfer(cf))
                fail(position, "this is no control-flow instruction");
            else if (cf.has_clause())
                end = std::min<size_t>(end, read_clause(cf, position));
            if (!decoded_.problem)
                decoded_.code.push_back(std::move(cf));
        }
        return std::move(decoded_);
    }

private:
    Codec codec_at(size_t unit, size_t units) const { return {generation_, words_.subspan(2 * unit, 2 * units)}; }

    void fail(size_t unit, std::string message, bool in_group = false) {
        decoded_.problem = {static_cast<uint32_t>(8 * unit), in_group, std::move(message)};
    }

    // Returns where the clause starts.
    size_t read_clause(CfInstruction& cf, size_t position) {
        const bool is_alu = info(cf.op).format == CfFormat::alu;
        const size_t end = cf.address + size_t{cf.count + 1U} * (is_alu ? 1 : 2);
        units_read_ += end - cf.address;
        if (cf.address <= position)
            fail(position, "the clause lies among the control-flow instructions");
        else if (end > words_.size() / 2)
            fail(position, "the clause runs past the end of the code");
        else if (units_read_ > most_decoded_units)
            fail(position, "the clauses add up to more than 32 MiB");
        for (size_t unit = cf.address; unit < end && !decoded_.problem;)
            unit =
                is_alu ? read_group(cf.groups.emplace_back(), unit, end) : read_fetch(cf.fetches.emplace_back(), unit);
        return cf.address;
    }

    // These two return where the next one starts.
    size_t read_fetch(FetchInstruction& fetch, size_t unit) {
        if (!codec_at(unit, 2).transfer(fetch))
            fail(unit, "this is no fetch instruction");
        return unit + 2;
    }

    size_t read_group(Group& group, size_t start, size_t end) {
        size_t unit = start;
        unsigned literals = 0;
        for (bool is_last = false; !is_last && !decoded_.problem; ++unit) {
            AluInstruction instruction;
            if (unit == end)
                fail(start, "the clause ends in the middle of a group");
            else if (group.instructions.size() == traits_of(generation_).slots)
                fail(start, std::format("the group has more than {} instructions", group.instructions.size()), true);
            else if (!codec_at(unit, 1).transfer(instruction, is_last))
                fail(unit, "this is no ALU instruction");
            else
                group.instructions.push_back(instruction);
            for (const Source source : instruction.sources())
                literals = std::max(literals, source.selector == sel::literal ? source.channel + 1U : 0);
        }
        const size_t next = unit + (literals + 1) / 2;
        if (next > end && !decoded_.problem)
            fail(start, "the clause ends before the group's literals");
        for (unsigned i = 0; i < literals && next <= end; ++i)
            group.literals.push_back(words_[2 * unit + i]);
        return next;
    }

    std::span<const uint32_t> words_;
    Generation generation_;
    DecodedCode decoded_;
    size_t units_read_ = 0;
};

}

void lay_out(Code& code) {
    auto next = static_cast<uint32_t>(code.size());
    for (const CfFormat format : {CfFormat::fetch, CfFormat::alu}) {
        for (CfInstruction& cf : code) {
            if (info(cf.op).format != format)
                continue;
            // A fetch is 128 bits long, and aligned to that.
            cf.address = next + (format == CfFormat::fetch ? next % 2 : 0);
            next = cf.address + clause_units(cf);
            cf.count = static_cast<uint8_t>((format == CfFormat::fetch ? cf.fetches.size() : clause_units(cf)) - 1);
        }
    }
}

std::vector<uint32_t> encode(const Code& code, Generation generation) {
    Writer writer(generation);
    for (size_t position = 0; position < code.size(); ++position)
        writer.write(code[position], position);
    return std::move(writer.words);
}

DecodedCode decode(std::span<const uint32_t> words, Generation generation) { return Reader(words, generation).run(); }

std::vector<EncodedField> fields_of(const CfInstruction& instruction, Generation generation) {
    return list_fields(instruction, generation);
}
std::vector<EncodedField> fields_of(const AluInstruction& instruction, Generation generation) {
    return list_fields(instruction, generation, false);
}
std::vector<EncodedField> fields_of(const FetchInstruction& instruction, Generation generation) {
    return list_fields(instruction, generation);
}

}
