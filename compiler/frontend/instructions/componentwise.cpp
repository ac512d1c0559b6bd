#include "compiler/frontend/instructions/componentwise.hpp"

namespace lanewise::compiler::spirv {
namespace {

void append_words(Translation& t, const Type& type, std::span<const Number>& numbers, Scalars& words) {
    for (uint32_t i = 0; i < type.count; ++i)
        append_words(t, type.child(i), numbers, words);
    if (type.kind != Field::Kind::scalar || numbers.empty())
        return;
    words.push_back(narrowed(t.build, numbers[0].low, type.scalar));
    if (type.is_wide())
        words.push_back(Calculator(t.build).sign_extended(numbers[0]).top());
    numbers = numbers.subspan(1);
}

}

Reading reading_of(spv::Op op) {
    switch (op) {
    case spv::OpConvertSToF:
    case spv::OpSConvert:
    case spv::OpSDiv:
    case spv::OpSRem:
    case spv::OpSMod:
    case spv::OpSLessThan:
    case spv::OpSGreaterThan:
    case spv::OpSLessThanEqual:
    case spv::OpSGreaterThanEqual:
    case spv::OpShiftRightArithmetic:
    case spv::OpGroupNonUniformSMin:
    case spv::OpGroupNonUniformSMax: return Reading::signed_integers;
    default: return Reading::unsigned_integers;
    }
}

Value widened(ir::Builder& b, Value word, ScalarType type, Reading reading) {
    if (type == ScalarType::f16)
        return b(Op::half2f, word);
    const bool extends = bytes_in(type) < 4 && reading == Reading::signed_integers;
    return extends ? b(Op::iextract, word, b.word(0), b.word(8 * bytes_in(type))) : word;
}

Value narrowed(ir::Builder& b, Value word, ScalarType type) {
    if (type == ScalarType::f16)
        return b(Op::f2half, word);
    return bytes_in(type) < 4 ? b(Op::iand, word, b.word((1U << 8 * bytes_in(type)) - 1)) : word;
}

Numbers numbers_of(Translation& t, Id value, Reading reading) {
    const Type& leaf = t.type_of(value).leaf();
    const Scalars& words = t.value(value);
    Numbers numbers;
    numbers.reserve(words.size());
    for (size_t i = 0; i < words.size(); i += leaf.scalars)
        numbers.push_back(leaf.is_wide() ? Number(words[i], words.at(i + 1))
                                         : widened(t.build, words[i], leaf.scalar, reading));
    return numbers;
}

Scalars words_of(Translation& t, const Type& type, std::span<const Number> numbers) {
    Scalars words;
    words.reserve(type.scalars);
    append_words(t, type, numbers, words);
    return words;
}

Numbers componentwise(Translation& t, std::span<const Id> operands, Reading reading,
                      const std::function<Number(const Numbers&)>& function) {
    std::vector<Numbers> given;
    size_t count = 0;
    for (const Id operand : operands)
        count = std::max(count, given.emplace_back(numbers_of(t, operand, reading)).size());
    Numbers results, components;
    for (size_t i = 0; i < count; ++i) {
        components.clear();
        for (const Numbers& operand : given)
            components.push_back(operand.at(operand.size() == 1 ? 0 : i));
        results.push_back(function(components));
    }
    return results;
}

Numbers componentwise_pairs(Translation& t, std::span<const Id> operands,
                            const std::function<std::pair<Number, Number>(const Numbers&)>& function) {
    Numbers seconds;
    Numbers results = componentwise(t, operands, Reading::unsigned_integers, [&](const Numbers& components) {
        const auto [first, second] = function(components);
        seconds.push_back(second);
        return first;
    });
    results.insert(results.end(), seconds.begin(), seconds.end());
    return results;
}

}
