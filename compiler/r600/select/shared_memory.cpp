// Shared memory is LDS, which is reached from within ALU clauses, a dword at a time.
#include "compiler/r600/select/selection.hpp"

namespace lanewise::r600::codegen {
namespace {

using enum AluOp;
using ir::Op;

// In the order of ir::Atomic.
constexpr std::array<AtomicForms<AluOp>, 10> atomics{{
    {lds_add_ret, lds_add},
    {lds_min_int_ret, lds_min_int},
    {lds_max_int_ret, lds_max_int},
    {lds_min_uint_ret, lds_min_uint},
    {lds_max_uint_ret, lds_max_uint},
    {lds_and_ret, lds_and},
    {lds_or_ret, lds_or},
    {lds_xor_ret, lds_xor},
    {lds_xchg_ret, lds_xchg_ret},
    {lds_cmp_xchg_ret, lds_cmp_store},
}};

Operand address_of(Selection& s, const ir::Instruction& access, size_t dword = 0) {
    return s.plus(s[access.operands[0]], access.offset + 4 * uint32_t(dword));
}

void select_atomic(Selection& s, const ir::Instruction& access) {
    const AtomicForms<AluOp> forms = atomics.at(size_t(access.atomic));
    const bool is_used = s.uses[access.result()] != 0 || forms.silent == forms.returning;
    // The value to compare with comes first, if there is one.
    const Operand third = access.operands.size() == 3 ? s[access.operands[1]] : Operand{};
    const Operand address = address_of(s, access);
    s.guard(s.alu(is_used ? forms.returning : forms.silent, is_used ? s.define(access.result()) : Operand{},
                  {address, s[access.operands.back()], third}));
}

void select_part(Selection& s, const ir::Instruction& access) {
    const Operand address = address_of(s, access);
    const bool is_byte = s[access.operands.back()].number == 1;
    if (access.op == Op::load_shared_part)
        s.alu(is_byte ? lds_ubyte_read_ret : lds_ushort_read_ret, s.define(access.result()), {address});
    else
        s.alu(is_byte ? lds_byte_write : lds_short_write, {}, {address, s[access.operands[1]]});
}

}

void select_shared_access(Selection& s, const ir::Instruction& access) {
    if (has(access.op, ir::trait::narrow)) {
        select_part(s, access);
    } else if (access.op == Op::atomic_shared) {
        select_atomic(s, access);
    } else if (access.op == Op::load_shared) {
        for (size_t i = 0; i < access.results.size(); ++i)
            s.alu(lds_read_ret, s.define(access.results[i]), {address_of(s, access, i)});
    } else {
        for (size_t i = 1; i < access.operands.size(); ++i)
            s.guard(s.alu(lds_write, {}, {address_of(s, access, i - 1), s[access.operands[i]]}));
    }
}

}
