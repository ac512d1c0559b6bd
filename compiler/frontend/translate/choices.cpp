#include "compiler/frontend/translate/choices.hpp"

#include "compiler/frontend/translate/variables.hpp"

namespace lanewise::compiler::spirv {

Value pick(ir::Builder& build, std::span<const Value> elements, Value index) {
    Value picked = elements[0];
    for (uint32_t i = 1; i < elements.size(); ++i)
        picked = build(Op::select, build(Op::ieq, index, build.word(i)), elements[i], picked);
    return picked;
}

Scalars choose(Translation& t, Value index, uint32_t choices, size_t count,
               const std::function<Scalars(uint32_t)>& make) {
    std::vector<Temporary> results;
    for (size_t i = 0; i < count; ++i)
        results.emplace_back(t.shader, ir::Type::word).store(t.build, t.build.word(0));
    for (uint32_t choice = 0; choice < choices; ++choice)
        t.build_if(t.build(Op::ieq, index, t.build.word(choice)), [&] {
            for (size_t i = 0; const Value word : make(choice))
                results.at(i++).store(t.build, word);
        });
    Scalars words;
    for (const Temporary& result : results)
        words.push_back(result.load(t.build));
    return words;
}

}
