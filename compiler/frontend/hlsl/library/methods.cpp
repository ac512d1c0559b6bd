#include "compiler/frontend/hlsl/library/methods.hpp"

#include "compiler/frontend/hlsl/emit/memory.hpp"

namespace lanewise::compiler::hlsl {

const Operand& MethodCall::take_operand() {
    if (count_remaining() == 0)
        fail(emitter.location(), "too few arguments for '{}' of '{}'", name, to_string(object.type));
    return arguments_[next_++];
}

Scalars MethodCall::take(ScalarKind kind, size_t count) {
    return load_as(emitter, take_operand(), make_scalar_or_vector_type(kind, count)).components;
}

void MethodCall::write_output(ScalarKind kind, Scalar value) {
    store(emitter, take_operand(), make_value(kind, value));
}

void MethodCall::write_status() {
    if (count_remaining() != 0)
        write_output(ScalarKind::u32, make_uint(emitter.builder, 1));
}

void MethodCall::fail_no_method() const {
    fail(emitter.location(), "'{}' has no method '{}'", to_string(object.type), name);
}

Value call_method(MethodCall call) {
    const bool is_texture = call.object.type.is_object(ObjectInfo::Category::texture);
    if (!is_texture && !call.object.type.is_buffer())
        call.fail_no_method();
    if (call.template_argument && !call.object.type.is_object(ObjectInfo::Category::byte_buffer))
        fail(call.emitter.location(), "'{}' of '{}' takes no template argument", call.name,
             to_string(call.object.type));
    Value result = is_texture ? call_texture_method(call) : call_buffer_method(call);
    if (call.count_remaining() != 0)
        fail(call.emitter.location(), "too many arguments for '{}' of '{}'", call.name, to_string(call.object.type));
    return result;
}

}
