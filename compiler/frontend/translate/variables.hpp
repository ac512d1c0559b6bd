#pragma once

#include "compiler/frontend/translate/translation.hpp"

// Finds a home for each variable.
namespace lanewise::compiler::spirv {

// What glslang calls the variable that it copies an argument to. To the user, that is the parameter.
inline constexpr std::string_view argument_copy = "param";

// The same for an array that it copies in order to index it. The user has no such variable.
inline constexpr std::string_view indexed_copy = "indexable";

// A variable of each lane's own. It is the translator's, not the user's, until it takes the name of `id`.
Pointer new_variable(Translation& t, const Type& type);
void name_variable(Translation& t, const Pointer& variable, Id id, std::string function);

// An OpVariable inside a function, or outside. Those outside are allocated at their first use, so unused ones are free.
Pointer allocate_local(Translation& t, const Instruction& variable);
Pointer allocate_global(Translation& t, const Instruction& variable);

// One scalar of the translator's own, which needs no SPIR-V type.
class Temporary {
public:
    Temporary(ir::Shader& shader, ir::Type type) : slot_(static_cast<uint32_t>(shader.variables.size())) {
        shader.variables.push_back({.type = type});
    }

    Value load(ir::Builder& build) const {
        return build.compute({.op = Op::load_variable, .operands = {build.word(0)}, .slot = slot_});
    }
    void store(ir::Builder& build, Value value) const {
        build.insert({.op = Op::store_variable, .operands = {build.word(0), value}, .slot = slot_});
    }

private:
    uint32_t slot_;
};

}
