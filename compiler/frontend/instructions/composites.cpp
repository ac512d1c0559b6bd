// Instructions that only rearrange scalars. Most make no code at all.
#include "compiler/frontend/translate/choices.hpp"
#include "compiler/frontend/translate/constants.hpp"
#include "compiler/frontend/translate/handles.hpp"

#include <algorithm>

namespace lanewise::compiler::spirv {
namespace {

Scalars concatenate(Translation& t, std::span<const Id> parts) {
    Scalars scalars;
    for (const Id part : parts) {
        t.spend(t.value(part).size());
        scalars.insert(scalars.end(), t.value(part).begin(), t.value(part).end());
    }
    return scalars;
}

// Where the scalars of the part that these indices lead to begin and end.
std::pair<ptrdiff_t, ptrdiff_t> find_part(const Translation& t, const Type& whole, std::span<const uint32_t> indices) {
    const Type* type = &whole;
    ptrdiff_t first = 0;
    for (const uint32_t index : indices) {
        if (index >= type->count)
            t.refuse("the index {} is past the end of a value with {} elements", index, type->count);
        first += type->scalars_before(index);
        type = &type->child(index);
    }
    return {first, first + type->scalars};
}

Scalars extract(const Translation& t, const Instruction& in) {
    const auto [first, end] = find_part(t, t.type_of(in[0]), in.operands.subspan(1));
    return {t.value(in[0]).begin() + first, t.value(in[0]).begin() + end};
}

Scalars insert(const Translation& t, const Instruction& in) {
    const auto [first, end] = find_part(t, t.type_of(in[1]), in.operands.subspan(2));
    Scalars scalars = t.value(in[1]);
    for (ptrdiff_t i = first; i < end; ++i)
        scalars[i] = t.value(in[0]).at(i - first);
    return scalars;
}

Scalars shuffle(Translation& t, const Instruction& in) {
    const Scalars both = concatenate(t, in.operands.first(2));
    const Value undefined = t.shader.values.undefined(t.shader.values.type(both.at(0)));
    Scalars scalars;
    const uint32_t words = t.type(in.type).leaf().scalars;
    for (const uint64_t index : in.operands.subspan(2))
        for (uint64_t word = index * words; word < (index + 1) * words; ++word)
            scalars.push_back(word < both.size() ? both[word] : undefined);
    return scalars;
}

Scalars insert_dynamic(Translation& t, const Instruction& in) {
    ir::Builder& b = t.build;
    Scalars scalars = t.value(in[0]);
    const Scalars& component = t.value(in[1]);
    const auto words = static_cast<uint32_t>(component.size());
    for (uint32_t i = 0; i < scalars.size(); ++i)
        scalars[i] = b(Op::select, b(Op::ieq, t.scalar(in[2]), b.word(i / words)), component[i % words], scalars[i]);
    return scalars;
}

Scalars extract_dynamic(Translation& t, const Instruction& in) {
    std::vector<Scalars> candidates(t.type(in.type).scalars); // for each word of the result
    for (size_t i = 0; const Value word : t.value(in[0]))
        candidates.at(i++ % candidates.size()).push_back(word);
    Scalars words;
    for (const Scalars& each : candidates)
        words.push_back(pick(t.build, each, t.scalar(in[1])));
    return words;
}

// There is one condition for the whole value, or one for each component. In copying an array of booleans from
// a block, glslang 12 gives an integer as the condition.
Scalars select(Translation& t, const Instruction& in) {
    const Scalars &conditions = t.value(in[0]), &if_false = t.value(in[2]);
    Scalars scalars = t.value(in[1]);
    for (size_t i = 0; i < scalars.size(); ++i)
        scalars[i] = t.build(Op::select, to_boolean(t.build, conditions.at(i * conditions.size() / scalars.size())),
                             scalars[i], if_false.at(i));
    return scalars;
}

std::optional<Scalars> rearrange(Translation& t, const Instruction& in) {
    switch (in.op) {
    case spv::OpUndef: return blank_value(t, t.type(in.type), !t.module.source.zeroes_variables);

    case spv::OpCopyObject:
    case spv::OpCopyLogical: return t.value(in[0]);
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite:
    case spv::OpCompositeConstruct: return concatenate(t, in.operands);
    case spv::OpCompositeExtract: return extract(t, in);
    case spv::OpCompositeInsert: return insert(t, in);
    case spv::OpVectorShuffle: return shuffle(t, in);
    case spv::OpVectorExtractDynamic: return extract_dynamic(t, in);
    case spv::OpSelect: return select(t, in);
    case spv::OpVectorInsertDynamic: return insert_dynamic(t, in);
    default: return std::nullopt;
    }
}

}

bool translate_composite(Translation& t, const Instruction& in) {
    if (!t.define_if(in, rearrange(t, in)))
        return false;
    if (t.type(in.type).images != 0)
        carry_handles(t, in);
    return true;
}

}
