#pragma once

#include "compiler/frontend/translate/layout.hpp"
#include "compiler/ir/builder.hpp"

#include <deque>
#include <functional>

// The state of one translation from SPIR-V to IR, and the parts of the translator that share it.
namespace lanewise::compiler::spirv {

using ir::Op;
using ir::Value;

// A SPIR-V value of any type is the IR values of its scalars, in the order of declaration and column by column.
// A 64-bit number is two of them, the low word first.
using Scalars = ir::Values;

// One of the interface's images: `slot`, plus `dynamic` if an array is indexed at run time.
struct ImageChoice {
    uint32_t slot = 0;
    uint32_t end_slot = 0; // of its variable
    std::optional<Value> dynamic;
};

// A value of an image, sampler or sampled-image type. Like a pointer, it exists only in the translator.
struct Handle {
    ImageChoice image;
    ImageChoice sampler;
    bool coherent = false;
    Scalars texel; // the coordinates, if it stands for a pointer to one texel
};

// A handle's place in a variable. See handles.cpp.
struct HandleHolder {
    uint32_t variable = 0;
    Handle ranges;
    uint32_t read_in_loop = 0; // as Translation::outermost_loop was at the last load
};

// Pointers exist only in the translator, which follows each from its variable to a load, a store or an atomic.
struct Pointer {
    enum class Space : uint8_t { variable, shared, buffer, built_in, image };

    Space space = Space::variable;
    uint32_t slot = 0; // of the variable or block, or the spv::BuiltIn
    const Type* type = nullptr;
    const Field* field = nullptr; // how `type` is laid out
    uint32_t offset = 0;
    std::optional<Value> dynamic_offset;
    bool coherent = false;
    std::optional<uint32_t> member; // of the block, once the pointer is inside one

    // An array of blocks fills the slots up to `end_slot`. Until its dimensions are indexed, `field` is one block's.
    unsigned block_dimensions = 0;
    uint32_t end_slot = 0;
    std::optional<Value> dynamic_slot;

    ImageChoice image;            // the first in `type`; in a variable, its holder
    bool is_dword_aligned = true; // whatever `dynamic_offset` is
};

class Translation {
public:
    Translation(const Module& input, const FrontendOptions& chosen);

    // Blames the current line.
    template <class... Args>
    [[noreturn]] void refuse(std::format_string<Args...> cause, Args&&... args) const {
        throw InputError(module.location(build.line), cause, std::forward<Args>(args)...);
    }

    const Type& type(Id id) const;
    const Type& type_of(Id value) const;
    const Scalars& value(Id id) const;
    Value scalar(Id id) const; // of a 64-bit integer, such as an index, the low word

    uint32_t constant(Id id) const;
    Pointer pointer(Id id);
    bool is_pointer(Id id) const { return pointers_.contains(id) || global_variables.contains(id); }

    void define(const Instruction& instruction, Scalars scalars);
    bool define_if(const Instruction& instruction, std::optional<Scalars> scalars); // returns whether there were any
    void define(Id id, const Pointer& pointer) { pointers_[id] = pointer; }
    // The id's type is unsupported, which matters only if something uses it.
    void define_unusable(const Instruction& instruction) {
        values_[instruction.result] = {&type(instruction.type), {}};
    }

    void require_supported(const Type& type) const;
    void require_value_type(const Type& type) const; // also small enough to be taken apart
    void spend(size_t operations);

    // glslang appends the types of the parameters, after a bracket.
    std::string function_name(Id id) const {
        const std::string name(module.name(id));
        return name.substr(0, name.find('('));
    }

    const Field& field_of(const Type& type, Packing packing);
    const Type& keep(Type type) { return kept_types_.emplace_back(std::move(type)); }
    const Field& keep(Field field) { return kept_fields_.emplace_back(std::move(field)); }

    // Has `fill` build at the end of another block.
    void build_in(ir::Block& block, const std::function<void()>& fill);
    void build_if(Value condition, const std::function<void()>& fill);
    void build_loop(ir::Hint hint, const std::function<void()>& fill_trip);

    const Module& module;
    const FrontendOptions& options;
    ir::Shader shader;
    ir::Builder build{shader, shader.body};
    ir::Block prologue; // gives global variables their first values
    std::unordered_map<Id, Type> types;
    std::unordered_map<Id, const Instruction*> global_variables;
    std::unordered_map<Id, uint32_t> source_variables;
    std::unordered_map<Id, std::vector<Handle>> handles; // one for each image and sampler in the value
    std::vector<HandleHolder> holders;
    uint32_t outermost_loop = 0; // a number for the one being translated, if any
    bool is_all_precise = false;
    bool must_flush_denormals = false;                  // the execution mode DenormFlushToZero, for 32-bit floats
    std::unordered_map<Id, Scalars> old_shadow_results; // all four components of a lookup that SPIR-V gives one of
    // Each input and output, and the variable that holds it.
    std::vector<std::pair<const Instruction*, Pointer>> varyings;
    bool has_integer_centres = false;       // pixels are at whole coordinates
    Id function = 0;                        // the one being inlined
    std::unordered_map<Id, Pointer> tables; // the variable that holds a constant, for indexing at run time

private:
    struct Definition {
        const Type* type;
        Scalars scalars;
    };
    const Definition& definition(Id id) const;

    // Recursion is refused, so inlining a function again may reuse its ids.
    std::pmr::monotonic_buffer_resource arena_;
    std::pmr::unordered_map<Id, Definition> values_{module.source.words.size() / 8, &arena_};
    std::pmr::unordered_map<Id, Pointer> pointers_{module.source.words.size() / 32, &arena_};
    std::map<std::pair<const Type*, Packing>, Field> fields_;
    std::deque<Field> kept_fields_;
    std::deque<Type> kept_types_;
    size_t operations_ = 0;
};

// A family of instructions is a function that translates one and returns true, or returns false if it is not its own.
bool translate_conversion(Translation& t, const Instruction& in);
bool translate_arithmetic(Translation& t, const Instruction& in);
bool translate_composite(Translation& t, const Instruction& in);
bool translate_memory(Translation& t, const Instruction& in);
bool translate_synchronisation(Translation& t, const Instruction& in);
bool translate_subgroup(Translation& t, const Instruction& in);
bool translate_image(Translation& t, const Instruction& in);
bool translate_pixel(Translation& t, const Instruction& in);
bool translate_extended(Translation& t, const Instruction& in);
bool translate_integer_dot(Translation& t, const Instruction& in);
bool translate_matrix(Translation& t, const Instruction& in);

// Offers the instruction to each family, and refuses it if none takes it.
void translate_instruction(Translation& t, const Instruction& in);

}
