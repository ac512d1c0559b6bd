#include "driver/prepare/uniforms.hpp"

#include "driver/data/contents.hpp"
#include "isa/object/object_file.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <charconv>

namespace lanewise::driver {
namespace {

bool has_member(const Block& block, std::string_view name) {
    return std::ranges::contains(block.layout.children, name, &Field::name);
}

bool is_called(const Block& block, std::string_view name) {
    return std::ranges::contains(names_of(block), name) && (name == block.instance || !has_member(block, name));
}

struct Part {
    const Field* field = nullptr;
    uint64_t offset = 0;
};

// Follows a path such as "lights[1].colour". An array's name stands for its first element.
Part part_at(const Field& field, std::string_view path, uint64_t offset) {
    if (path.empty())
        return field.kind == Field::Kind::array ? part_at(field.children[0], path, offset) : Part{&field, offset};
    if (field.kind == Field::Kind::array) {
        uint32_t index = 0;
        const auto [stop, error] = std::from_chars(path.begin() + 1, path.end(), index);
        if (path[0] != '[' || stop == path.end() || *stop != ']' || index >= field.count)
            return {};
        return part_at(field.children[0], {stop + 1, path.end()}, offset + uint64_t{index} * field.stride);
    }
    path.remove_prefix(path[0] == '.' ? 1 : 0);
    const std::string_view name = path.substr(0, path.find_first_of(".["));
    const auto member = std::ranges::find(field.children, name, &Field::name);
    return name.empty() || member == field.children.end()
               ? Part{}
               : part_at(*member, path.substr(name.size()), offset + member->offset);
}

// A block's members may have the name of its type in front.
std::string_view path_within(const Block& block, const UniformWords& uniform) {
    const std::string_view path = uniform.path, prefix = path.substr(0, path.find('.'));
    const bool is_prefixed = block.kind == Block::Kind::uniform && prefix != path && block.name.starts_with(prefix) &&
                             (block.name == prefix || block.name == std::format("{}[{}]", prefix, uniform.block));
    return is_prefixed ? path.substr(prefix.size() + 1) : path;
}

}

UniformPacker::UniformPacker(const ShaderInterface& interface, const Bindings& bindings) : blocks_(bindings.size()) {
    for (size_t slot = 0; slot < blocks_.size(); ++slot) {
        const Block& block = interface.blocks[slot];
        if (block.kind == Block::Kind::storage || bindings[slot])
            continue;
        if (size_of(block.layout) > max_buffer_bytes || open_array(block.layout))
            throw InputError({}, "the uniform block '{}' is too large to fill from 'uniforms'", block.name);
        Packed& packed =
            blocks_[slot] = {&block, std::string((size_of(block.layout) + 3) / 4 * 4, '\0'), block.member_has_default};
        packed.has_value.resize(block.layout.children.size());
        for (size_t dword = 0; dword < std::min(block.defaults.size(), packed.bytes.size() / 4); ++dword)
            store(packed.bytes, 4 * dword, u32_type, block.defaults[dword]);
    }
}

void UniformPacker::take_initialisers(const ShaderInterface& other) {
    for (const Block& theirs : other.blocks) {
        for (size_t n = 0; n < theirs.member_has_default.size(); ++n) {
            if (theirs.member_has_default[n])
                take_initialiser(theirs.layout.children[n], object::bytes_of(theirs.defaults));
        }
    }
}

void UniformPacker::take_initialiser(const Field& theirs, std::string_view defaults) {
    for (Packed& packed : blocks_) {
        for (size_t n = 0;
             packed.block && packed.block->kind == Block::Kind::push_constant && n < packed.has_value.size(); ++n) {
            const Field& ours = packed.block->layout.children[n];
            if (ours.name != theirs.name || packed.has_value[n] || theirs.offset >= defaults.size())
                continue;
            defaults.copy(&packed.bytes[ours.offset], std::min(size_of(ours), size_of(theirs)), theirs.offset);
            packed.has_value[n] = true;
        }
    }
}

bool UniformPacker::give(const Node::Entry& entry) {
    const std::string& name = entry.name();
    const size_t dot = name.find('.');
    Packed* owner = nullptr;
    for (Packed& packed : blocks_) {
        if (packed.block && is_called(*packed.block, name.substr(0, dot))) {
            if (dot != name.npos)
                return give_member(packed, name.substr(dot + 1), entry.value);
            give_block(packed, entry.value);
            return true;
        }
    }
    for (Packed& packed : blocks_) {
        if (!packed.block || !has_member(*packed.block, name))
            continue;
        if (owner) {
            throw InputError(entry.key.where(),
                             "both '{1}' and '{2}' have a member '{0}'; write '{1}.{0}' or '{2}.{0}'", name,
                             owner->block->name, packed.block->name);
        }
        owner = &packed;
    }
    return owner && give_member(*owner, name, entry.value);
}

bool UniformPacker::give(const UniformWords& uniform) {
    for (Packed& packed : blocks_) {
        const std::string_view path = packed.block ? path_within(*packed.block, uniform) : "";
        const Part part = path.empty() ? Part{} : part_at(packed.block->layout, path, 0);
        if (!part.field || (uniform.is_optional && !common_type(*part.field)))
            continue;
        size_t count = 0;
        for_each_scalar(*part.field, size_of(*part.field), [&](uint64_t offset, NumberType type) {
            uint64_t word = count < uniform.words.size() ? uniform.words[count] : 0;
            if (type.bytes == 8 && !uniform.is_optional && ++count < uniform.words.size())
                word |= uint64_t{uniform.words[count]} << 32;
            if (uniform.is_optional && type.is_real())
                word = from_double(to_double(word, f32_type), type);
            else if (uniform.is_optional)
                word = static_cast<uint64_t>(static_cast<int64_t>(to_double(word, f32_type)));
            store(packed.bytes, part.offset + offset, type, type.kind == NumberType::Kind::boolean ? word != 0 : word);
            ++count;
        });
        // OpenGL checks a loose uniform's type. Into a block, piglit just copies bytes.
        if (count != uniform.words.size() && !uniform.is_optional && packed.block->kind != Block::Kind::uniform)
            throw InputError(uniform.where, "the shader's '{}' is a {}", uniform.path, type_name(*part.field));
        const std::vector<Field>& members = packed.block->layout.children;
        packed.has_value[std::ranges::find(members, path.substr(0, path.find_first_of(".[")), &Field::name) -
                         members.begin()] = true;
        return true;
    }
    return false;
}

bool UniformPacker::give_member(Packed& packed, std::string_view name, const Node& value) {
    const std::vector<Field>& members = packed.block->layout.children;
    const auto member = std::ranges::find(members, name, &Field::name);
    if (member == members.end())
        return false;
    pack(value, *member, member->offset, member->name, Gaps::refused,
         [&](uint64_t offset, NumberType type, uint64_t bits) {
             if (offset + type.bytes <= packed.bytes.size())
                 store(packed.bytes, offset, type, bits);
         });
    packed.has_value[static_cast<size_t>(member - members.begin())] = true;
    return true;
}

void UniformPacker::give_block(Packed& packed, const Node& value) {
    const Block& block = *packed.block;
    if (value.find("file") && !has_member(block, "file")) {
        value.refuse_unknown_keys({"file", "type"});
        Contents contents = read_contents(value, {.name = block.name, .layout = &block.layout});
        if (contents.bytes.size() < size_of(block.layout))
            throw InputError(value.where(), "the block has {} bytes, but the file only {}", size_of(block.layout),
                             contents.bytes.size());
        contents.bytes.resize(std::max(contents.bytes.size(), packed.bytes.size()));
        packed.bytes = std::move(contents.bytes);
        packed.has_value.assign(packed.has_value.size(), true);
        files_.push_back(contents.file);
        return;
    }
    std::vector<std::string_view> members;
    for (const Field& member : block.layout.children)
        members.push_back(member.name);
    for (const Node::Entry& entry : value.entries("the block's members by name, or a file")) {
        if (!give_member(packed, entry.name(), entry.value))
            fail_unknown(entry.key.where(), "member", entry.name(), members);
    }
}

void UniformPacker::refuse_missing(const Location& where) const {
    std::vector<std::string> missing;
    for (const Packed& packed : blocks_) {
        for (size_t i = 0; packed.block && i < std::min(packed.has_value.size(), packed.block->member_used.size());
             ++i) {
            const Field& member = packed.block->layout.children[i];
            if (packed.block->member_used[i] && !packed.has_value[i])
                missing.push_back(std::format("'{}' ({})", member.name, type_name(member)));
        }
    }
    if (!missing.empty())
        throw InputError(where, "the shader reads {}, but 'uniforms' gives no value", join(missing, ", "));
}

std::vector<std::string_view> UniformPacker::names() const {
    std::vector<std::string_view> names;
    for (const Packed& packed : blocks_) {
        if (!packed.block)
            continue;
        for (const Field& member : packed.block->layout.children)
            names.push_back(member.name);
        std::ranges::copy(names_of(*packed.block), std::back_inserter(names));
    }
    return names;
}

}
