#pragma once

#include "compiler/frontend/hlsl/emit/value.hpp"

// The methods and the subscripts of textures and buffers.
namespace lanewise::compiler::hlsl {

// A call whose arguments are consumed from left to right, since most methods have optional ones at the end.
class MethodCall {
public:
    MethodCall(Emitter& owner, Value called_object, std::string_view method_name, std::optional<Type> type_argument,
               const Operands& arguments)
        : emitter(owner), object(std::move(called_object)), name(method_name),
          template_argument(std::move(type_argument)), arguments_(arguments) {}

    const ObjectInfo& info() const { return *object.type.object; }
    size_t count_remaining() const { return arguments_.size() - next_; }

    const Operand& take_operand();
    Scalars take(ScalarKind kind, size_t count = 1);
    void write_output(ScalarKind kind, Scalar value);

    // The optional last argument of a read. Every access is resident.
    void write_status();

    [[noreturn]] void fail_no_method() const;

    Emitter& emitter;
    const Value object;
    const std::string_view name;
    const std::optional<Type> template_argument;

private:
    const Operands& arguments_;
    size_t next_ = 0;
};

Value call_method(MethodCall call);
Value call_texture_method(MethodCall& call);
Value call_buffer_method(MethodCall& call);

// texture[coordinates], or texture.mips[level][coordinates] and texture.sample[index][coordinates].
Reference index_texture(Emitter& emitter, const Value& texture, const Value& coordinates,
                        std::optional<Scalar> level_or_sample);
Reference index_buffer(Emitter& emitter, const Value& buffer, Scalar index);

// The structure in a ConstantBuffer or a TextureBuffer.
Reference get_buffer_contents(const Value& buffer);

// Declares the variable of the buffer's hidden counter, unless it has one.
void declare_counter(Emitter& emitter, BufferResource& buffer);

}
