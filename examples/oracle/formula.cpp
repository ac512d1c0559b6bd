#include "formula.hpp"

#include <functional>
#include <map>
#include <sstream>
#include <vector>

namespace formula {
namespace {

struct Operator {
    std::function<uint32_t(uint32_t, uint32_t)> meaning;
    const char* instruction;
    bool carries = false;
};

const std::map<char, Operator> operators{
    {'+', {std::plus(), "v_add_i32", true}},    {'-', {std::minus(), "v_sub_i32", true}},
    {'*', {std::multiplies(), "v_mul_lo_u32"}}, {'&', {std::bit_and(), "v_and_b32"}},
    {'^', {std::bit_xor(), "v_xor_b32"}},
};

}

uint32_t evaluate(std::string_view formula, uint32_t x) {
    std::vector<uint32_t> stack;
    for (const char symbol : formula) {
        if (!operators.contains(symbol)) {
            stack.push_back(symbol == 'x' ? x : uint32_t(symbol - '0'));
            continue;
        }
        const uint32_t right = stack.back();
        stack.pop_back();
        stack.back() = operators.at(symbol).meaning(stack.back(), right);
    }
    return stack.back();
}

// v0 holds the byte offset and v1 holds x. The stack starts at v2.
std::string compile(std::string_view formula) {
    std::ostringstream code;
    code << "s_lshl_b32 s8, s8, 6\n"
            "v_or_b32 v0, s8, v0\n"
            "v_lshlrev_b32 v0, 2, v0\n"
            "buffer_load_dword v1, v0, s[0:3], 0 offen\n"
            "s_waitcnt vmcnt(0)\n";
    int top = 1;
    for (const char symbol : formula) {
        if (const auto found = operators.find(symbol); found != operators.end()) {
            --top;
            code << found->second.instruction << " v" << top << (found->second.carries ? ", vcc" : "") << ", v" << top
                 << ", v" << top + 1 << "\n";
        } else {
            code << "v_mov_b32 v" << ++top << ", " << (symbol == 'x' ? "v1" : std::string(1, symbol)) << "\n";
        }
    }
    code << "buffer_store_dword v2, v0, s[4:7], 0 offen\n"
            "s_endpgm\n";
    return code.str();
}

}
