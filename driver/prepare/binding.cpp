#include "driver/prepare/binding.hpp"

#include <algorithm>

namespace lanewise::driver {
namespace {

std::string_view title_of(const Block& block) { return block.instance.empty() ? block.name : block.instance; }

// A block's own names come before those of members, which several blocks may share.
std::vector<size_t> blocks_called(const ShaderInterface& interface, std::string_view name) {
    std::vector<size_t> own, by_member;
    for (size_t slot = 0; slot < interface.blocks.size(); ++slot) {
        const Block& block = interface.blocks[slot];
        if (!name.empty() && (block.instance == name || block.name == name))
            own.push_back(slot);
        else if (std::ranges::contains(names_of(block), name))
            by_member.push_back(slot);
    }
    return own.empty() ? by_member : own;
}

class Binder {
public:
    Binder(const ShaderInterface& interface, std::span<const BufferSpec> buffers)
        : interface_(interface), buffers_(buffers), bindings_(interface.blocks.size()) {}

    void bind_by_itself(size_t buffer) {
        const BufferSpec& spec = buffers_[buffer];
        for (const size_t slot : spec.binding ? blocks_at(spec) : unambiguous(spec.name, spec.where)) {
            if (bindings_[slot] && bindings_[slot] != buffer) {
                throw InputError(spec.where, "'{}' and '{}' are both bound to the block '{}'",
                                 buffers_[*bindings_[slot]].name, spec.name, title_of(interface_.blocks[slot]));
            }
            bind(slot, buffer);
        }
    }

    void rebind(const Node::Entry& entry) {
        std::vector<std::string_view> known;
        const std::vector<size_t> slots = unambiguous(entry.name(), entry.key.where());
        if (slots.empty()) {
            for (const Block& block : interface_.blocks)
                std::ranges::copy(names_of(block), std::back_inserter(known));
            fail_unknown(entry.key.where(), "block", entry.name(), known);
        }
        for (const BufferSpec& spec : buffers_)
            known.push_back(spec.name);
        const auto buffer = std::ranges::find(known, entry.value.text("a buffer's name"));
        if (buffer == known.end())
            fail_unknown(entry.value.where(), "buffer", entry.value.scalar, known);
        bind(slots[0], static_cast<size_t>(buffer - known.begin()));
    }

    Bindings take() { return std::move(bindings_); }

private:
    void bind(size_t slot, size_t buffer) {
        for (size_t other = 0; other < bindings_.size(); ++other) {
            if (other == slot || interface_.blocks[slot].shares_buffer_with(interface_.blocks[other]))
                bindings_[other] = buffer;
        }
    }

    // OpenGL numbers storage and uniform blocks apart. A buffer is more likely meant for the first kind.
    std::vector<size_t> blocks_at(const BufferSpec& spec) const {
        for (const Block::Kind kind : {Block::Kind::storage, Block::Kind::uniform}) {
            for (size_t slot = 0; slot < interface_.blocks.size(); ++slot) {
                const Block& block = interface_.blocks[slot];
                const bool is_numbered =
                    spec.is_storage ? kind == Block::Kind::storage && !block.name.starts_with(atomic_counters_name)
                                    : block.has_binding;
                if (block.kind == kind && is_numbered && block.set == spec.set && block.binding == spec.binding)
                    return {slot};
            }
        }
        return {};
    }

    std::vector<size_t> unambiguous(const std::string& name, const Location& where) const {
        const std::vector<size_t> slots = blocks_called(interface_, name);
        for (const size_t slot : slots) {
            const Block &first = interface_.blocks[slots[0]], &other = interface_.blocks[slot];
            if (slot != slots[0] && !first.shares_buffer_with(other))
                throw InputError(where, "'{}' could mean the block '{}' or '{}'; use one of those names", name,
                                 title_of(first), title_of(other));
        }
        return slots;
    }

    const ShaderInterface& interface_;
    std::span<const BufferSpec> buffers_;
    Bindings bindings_;
};

}

std::vector<std::string_view> names_of(const Block& block) {
    std::vector<std::string_view> names{block.instance};
    if (block.layout.children.size() == 1)
        names.push_back(block.layout.children[0].name);
    names.push_back(block.name);
    std::erase(names, "");
    if (names.empty() && block.kind == Block::Kind::push_constant)
        names.emplace_back("push_constants");
    return names;
}

std::string preferred_name(const ShaderInterface& interface, size_t slot) {
    const Block& block = interface.blocks[slot];
    for (const std::string_view name : names_of(block)) {
        if (blocks_called(interface, name) == std::vector{slot})
            return std::string(name);
    }
    return std::format("set{}_binding{}", block.set, block.binding);
}

bool is_used(const Block& block) { return std::ranges::contains(block.member_used, true); }

bool has_block(const ShaderInterface& interface, std::string_view name) {
    return !blocks_called(interface, name).empty();
}

Bindings bind_buffers(const ShaderInterface& interface, std::span<const BufferSpec> buffers, const Node& renames) {
    Binder binder(interface, buffers);
    for (size_t buffer = 0; buffer < buffers.size(); ++buffer)
        binder.bind_by_itself(buffer);
    for (const Node::Entry& entry : renames.entries("pairs of the form 'block: buffer'"))
        binder.rebind(entry);
    return binder.take();
}

}
