#pragma once

#include "compiler/frontend/spirv/module.hpp"

#include <list>

// A function's control flow as a tree. It is the IR's shape but for one freedom: a jump may leave several loops.
namespace lanewise::compiler::spirv {

// A boolean value, or whether a switch's selector is one of `cases`.
struct Condition {
    Id value = 0;
    std::optional<std::vector<uint64_t>> cases;
};

struct Node;
using Region = std::list<Node>;

struct Node {
    enum class Kind : uint8_t {
        code,   // all of `block` but its branch
        choice, // regions[0] if the condition holds, otherwise regions[1]
        loop,   // regions[0], over and over
        scope,  // regions[0], once
        jump,   // to just after the loop or scope around it that has the same label
    };

    Kind kind;
    const BasicBlock* block = nullptr; // where it comes from
    Id label = 0;
    Condition condition;
    std::vector<Region> regions;
};

// Whether the tree says all that there is to say about a block's terminator. Any other is part of the block's code.
inline bool only_jumps(spv::Op op) {
    return op == spv::OpBranch || op == spv::OpBranchConditional || op == spv::OpSwitch || op == spv::OpReturn ||
           op == spv::OpUnreachable;
}

inline bool discards(spv::Op op) { return op == spv::OpKill || op == spv::OpTerminateInvocation; }

Region structure(const Module& module, const Function& function);

}
