// Scalars that are known to fill a dword go together. Any other needs an access of its own size, since its neighbours
// may belong to other lanes.
#include "compiler/frontend/instructions/narrow_access.hpp"

#include "compiler/frontend/instructions/memory.hpp"
#include "compiler/frontend/translate/choices.hpp"

namespace lanewise::compiler::spirv {
namespace {

struct Piece {
    uint32_t offset;
    uint32_t bytes;
};

// The pieces that one access moves.
using Run = std::vector<Piece>;

std::vector<Run> runs_of(const Pointer& pointer) {
    std::vector<Piece> pieces;
    for_each_scalar(*pointer.type, *pointer.field, pointer.offset, [&](const Type& type, uint32_t offset) {
        pieces.push_back({offset, std::min(bytes_in(type.scalar), 4U)});
    });
    std::vector<Run> runs;
    for (auto first = pieces.begin(); first != pieces.end(); first += std::ssize(runs.back())) {
        auto last = first;
        uint32_t bytes = 0;
        while (last != pieces.end() && bytes < 4 && last->offset == first->offset + bytes)
            bytes += last++->bytes;
        const bool fills_dword = bytes == 4 && first->offset % 4 == 0 && pointer.is_dword_aligned;
        runs.emplace_back(first, fills_dword ? last : first + 1);
    }
    return runs;
}

bool is_part(const Run& run) { return run.size() == 1 && run[0].bytes < 4; }

// Nothing writes to a uniform block, and whole dwords can come through the caches for constants.
Value load_part(Translation& t, const Pointer& pointer, Piece piece) {
    ir::Builder& b = t.build;
    const bool is_shared = pointer.space == Pointer::Space::shared;
    if (!is_shared && t.shader.interface.blocks[pointer.slot].kind != Block::Kind::storage &&
        pointer.is_dword_aligned) {
        ir::Instruction whole = access_at(t, Op::load_buffer, pointer);
        whole.offset = piece.offset / 4 * 4;
        return b(Op::uextract, b.compute(whole), b.word(piece.offset % 4 * 8), b.word(8 * piece.bytes));
    }
    ir::Instruction part = access_at(t, is_shared ? Op::load_shared_part : Op::load_buffer_part, pointer);
    part.offset = piece.offset;
    part.operands.push_back(b.word(piece.bytes));
    return b.compute(std::move(part));
}

}

Scalars load_narrow(Translation& t, const Pointer& pointer) {
    ir::Builder& b = t.build;
    ir::Instruction access =
        access_at(t, pointer.space == Pointer::Space::shared ? Op::load_shared : Op::load_buffer, pointer);
    Scalars scalars;
    for (const Run& run : runs_of(pointer)) {
        access.offset = run[0].offset;
        const Value word = is_part(run) ? load_part(t, pointer, run[0]) : b.compute(access);
        for (const auto [offset, bytes] : run)
            scalars.push_back(run.size() == 1 ? word
                                              : b(Op::uextract, word, b.word(offset % 4 * 8), b.word(8 * bytes)));
    }
    return scalars;
}

void store_narrow(Translation& t, const Pointer& pointer, const Scalars& scalars) {
    ir::Builder& b = t.build;
    const bool is_shared = pointer.space == Pointer::Space::shared;
    size_t next = 0;
    for (const Run& run : runs_of(pointer)) {
        Value word = to_word(b, scalars.at(next++));
        for (const Piece piece : std::span(run).subspan(1))
            word = b(Op::ior, word, b(Op::shl, scalars.at(next++), b.word(piece.offset % 4 * 8)));
        const Op op = is_part(run) ? (is_shared ? Op::store_shared_part : Op::store_buffer_part)
                                   : (is_shared ? Op::store_shared : Op::store_buffer);
        ir::Instruction access = access_at(t, op, pointer);
        access.offset = run[0].offset;
        access.operands.push_back(word);
        if (is_part(run))
            access.operands.push_back(b.word(run[0].bytes));
        b.insert(std::move(access));
    }
}

}
