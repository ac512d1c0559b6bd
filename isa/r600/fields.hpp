#pragma once

#include "isa/r600/encoding.hpp"

// Each format's bit fields, declared once as calls to a Codec that copies them in either direction.
namespace lanewise::r600 {

class Codec {
public:
    using Words = std::array<uint32_t, 4>;

    Codec(Generation generation, std::vector<EncodedField>* listed) : generation_(generation), listed_(listed) {}
    Codec(Generation generation, std::span<const uint32_t> to_decode);

    const Words& words() const { return words_; }
    Generation generation() const { return generation_; }
    bool is_old() const { return traits_of(generation_).has_old_encoding; }

    // These return false if the words hold no opcode of this generation.
    bool transfer(CfInstruction& instruction);
    bool transfer(AluInstruction& instruction, bool& ends_group);
    bool transfer(FetchInstruction& instruction);

    template <class T>
    void field(std::string_view name, unsigned word, unsigned first, unsigned bits, T& value) {
        if (decoding_)
            value = static_cast<T>(peek(word, first, bits));
        else
            put({name, 32 * word + first, bits, static_cast<uint32_t>(value)});
    }

    // Finds the row when decoding, among those that `is_candidate` passes.
    template <class Op, class Row, size_t rows, class Filter>
    bool opcode(std::string_view name, unsigned word, unsigned first, unsigned bits, Op& op, const Row (&table)[rows],
                Filter is_candidate) {
        if (!decoding_)
            put({name, 32 * word + first, bits, info(op).on(generation_).opcode});
        for (size_t row = 0; decoding_ && row < rows; ++row) {
            if (table[row].on(generation_).opcode == peek(word, first, bits) && is_candidate(table[row])) {
                op = static_cast<Op>(row);
                return true;
            }
        }
        return !decoding_;
    }

private:
    uint32_t peek(unsigned word, unsigned first, unsigned bits) const {
        return words_[word] >> first & ((1U << bits) - 1);
    }
    void put(EncodedField field);

    Generation generation_;
    bool decoding_ = false;
    std::vector<EncodedField>* listed_ = nullptr;
    Words words_{};
};

}
