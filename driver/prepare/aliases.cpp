#include "driver/prepare/aliases.hpp"

#include "compiler/ir/ir.hpp"

namespace lanewise::driver {

std::vector<size_t> find_aliases(const ShaderInterface& interface, const Bindings& bindings) {
    const auto is_written = [&](size_t buffer) {
        for (size_t slot = 0; slot < bindings.size(); ++slot) {
            if (bindings[slot] == buffer && interface.blocks[slot].written)
                return true;
        }
        return false;
    };
    std::vector<size_t> slots;
    for (size_t slot = 0; slot < bindings.size(); ++slot) {
        const Block& block = interface.blocks[slot];
        const bool is_only_read = block.kind == Block::Kind::storage && !block.written && is_used(block);
        if (is_only_read && bindings[slot] && is_written(*bindings[slot]))
            slots.push_back(slot);
    }
    return slots;
}

Program compile_with_aliases(const ShaderSpec& shader, const Program& first, std::span<const size_t> slots,
                             compiler::Options options) {
    ShaderInterface bound = *first.interface;
    if (shader.kind != ShaderKind::source)
        throw InputError(shader.where,
                         "this code was compiled on the understanding that '{}' does not change, but it writes "
                         "that buffer through another block; use its source, or two buffers",
                         bound.blocks[slots[0]].name);
    for (const size_t slot : slots)
        bound.blocks[slot].written = true;
    options.target = first.target;
    return compiler::compile(translate_as_bound(shader, bound), options).program;
}

ir::Shader translate_as_bound(const ShaderSpec& shader, const ShaderInterface& bound) {
    ir::Shader translated = translate(load_module(shader), shader.frontend);
    std::vector<Block>& blocks = translated.interface.blocks;
    for (size_t slot = 0; slot < std::min(blocks.size(), bound.blocks.size()); ++slot)
        blocks[slot].written |= bound.blocks[slot].written;
    return translated;
}

compiler::Compiled compile_as_bound(const ShaderSpec& shader, const Program& bound, const compiler::Options& options) {
    Seconds unused;
    return shader.kind == ShaderKind::source ? compiler::compile(translate_as_bound(shader, *bound.interface), options)
                                             : load_shader(shader, options, unused);
}

}
