#pragma once

#include "driver/prepare/binding.hpp"

namespace lanewise::driver {

// Packs a step's `uniforms` into the uniform and push-constant blocks that have no buffer.
class UniformPacker {
public:
    UniformPacker(const ShaderInterface& interface, const Bindings& bindings);

    // In OpenGL, the stages share their loose uniforms, so an initialiser in one serves all.
    void take_initialisers(const ShaderInterface& other);

    // False if the shader has nothing of that name.
    bool give(const Node::Entry& entry);
    bool give(const UniformWords& uniform);

    // Throws at `where` if the shader reads something that has no value.
    void refuse_missing(const Location& where) const;

    const std::string& bytes(size_t slot) const { return blocks_[slot].bytes; }
    const std::vector<std::string>& files_read() const { return files_; }
    std::vector<std::string_view> names() const;

private:
    struct Packed {
        const Block* block = nullptr; // null if it is not one for uniforms
        std::string bytes;
        std::vector<bool> has_value;
    };

    void take_initialiser(const Field& theirs, std::string_view defaults);
    bool give_member(Packed& packed, std::string_view name, const Node& value);
    void give_block(Packed& packed, const Node& value);

    std::vector<Packed> blocks_;
    std::vector<std::string> files_;
};

}
