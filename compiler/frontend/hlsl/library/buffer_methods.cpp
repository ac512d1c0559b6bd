// A structured buffer is a block with one array of its elements, and a byte address buffer one with an array of uints.
#include "compiler/frontend/hlsl/emit/conversions.hpp"
#include "compiler/frontend/hlsl/emit/memory.hpp"
#include "compiler/frontend/hlsl/library/intrinsics.hpp"
#include "compiler/frontend/hlsl/library/invocations.hpp"
#include "compiler/frontend/hlsl/library/methods.hpp"

namespace lanewise::compiler::hlsl {
namespace {

// `variable` is that of the buffer or of its counter. The caller sets the type.
Reference get_block(const Value& buffer, Id variable) {
    Reference block{.is_writable = buffer.type.object->has(ObjectInfo::writable),
                    .variable = variable,
                    .storage_class = buffer.buffer->storage_class,
                    .storage = buffer.buffer->block};
    if (buffer.buffer->array_length)
        block.indices.push_back(buffer.components.at(0).get_id());
    return block;
}

Reference get_buffer_element(Emitter& emitter, const Value& buffer, Scalar index) {
    Reference element = get_block(buffer, buffer.buffer->variable);
    element.type = buffer.type.element ? *buffer.type.element : make_scalar_type(ScalarKind::u32);
    element.storage = &element.storage->get_child(0).get_child(0);
    element.indices.insert(element.indices.end(), {emitter.builder.get_uint(0), index.get_id()});
    return element;
}

Scalar emit_element_count(Emitter& emitter, const Value& buffer) {
    Builder& builder = emitter.builder;
    const Id block = get_pointer(emitter, get_block(buffer, buffer.buffer->variable));
    return Scalar::from_id(builder, ScalarType::u32,
                           builder.emit(spv::OpArrayLength, builder.get_scalar_type(ScalarType::u32), {block, 0}));
}

// Returns the value before an increment, and after a decrement: in both cases the index of the element.
Scalar update_counter(MethodCall& call, bool increments) {
    Emitter& emitter = call.emitter;
    declare_counter(emitter, *call.object.buffer);
    Reference counter = get_block(call.object, call.object.buffer->counter_variable);
    counter.storage = &emitter.types.get(make_scalar_type(ScalarKind::u32));
    counter.indices.push_back(emitter.builder.get_uint(0));
    const Scalar step = make_uint(emitter.builder, increments ? 1 : UINT32_MAX);
    const Scalar old_value = emit_atomic(emitter, spv::OpAtomicIAdd, counter, std::array{step});
    return increments ? old_value : old_value + step;
}

Value call_structured_buffer_method(MethodCall& call) {
    Emitter& emitter = call.emitter;
    const ObjectInfo& info = call.info();
    const bool is_indexed = !info.has(ObjectInfo::appends) && !info.has(ObjectInfo::consumes);
    if (call.name == "GetDimensions") {
        call.write_output(ScalarKind::u32, emit_element_count(emitter, call.object));
        const uint64_t stride = call.object.buffer->block->get_child(0).footprint.stride;
        call.write_output(ScalarKind::u32, make_uint(emitter.builder, uint32_t(stride)));
        return {};
    }
    if (call.name == "Load" && is_indexed) {
        const Reference element = get_buffer_element(emitter, call.object, call.take(ScalarKind::u32)[0]);
        call.write_status();
        return load(emitter, element);
    }
    if (call.name == "Append" && info.has(ObjectInfo::appends)) {
        const Value value = load(emitter, call.take_operand());
        store(emitter, get_buffer_element(emitter, call.object, update_counter(call, true)), value);
        return {};
    }
    if (call.name == "Consume" && info.has(ObjectInfo::consumes))
        return load(emitter, get_buffer_element(emitter, call.object, update_counter(call, false)));
    if ((call.name != "IncrementCounter" && call.name != "DecrementCounter") || !is_indexed ||
        !info.has(ObjectInfo::writable))
        call.fail_no_method();
    return make_value(ScalarKind::u32, update_counter(call, call.name == "IncrementCounter"));
}

// Load<T> and Store<T> lay T out as C does, whatever the layout of other buffers.
void collect_byte_offsets(const StorageType& storage, uint32_t start, std::vector<uint32_t>& offsets) {
    if (storage.is_leaf)
        offsets.push_back(start);
    for (uint32_t i = 0; i < storage.child_count; ++i) {
        const StorageType& child = storage.get_child(i);
        collect_byte_offsets(
            child, start + (storage.offsets.empty() ? i * uint32_t(child.footprint.size) : storage.offsets[i]),
            offsets);
    }
}

// One scalar of a typed access to a byte address buffer.
class RawScalar {
public:
    RawScalar(const MethodCall& call, Scalar address, uint32_t offset, ScalarType type)
        : call_(call), address_(offset == 0 ? address : address + double(offset)), type_(type) {}

    Scalar read() const {
        const Scalar word = read_word(0);
        if (bytes_in(type_) == 8)
            return join_words(word, read_word(1), type_);
        if (bytes_in(type_) == 2)
            return bitcast(convert_scalar(word >> get_shift(), ScalarType::u16), type_);
        return type_ == ScalarType::boolean ? convert_scalar(word, type_) : bitcast(word, type_);
    }

    void write(Scalar value) const {
        if (bytes_in(type_) == 2)
            return write_half_word(value);
        if (bytes_in(type_) == 4)
            return write_word(0, type_ == ScalarType::boolean ? convert_scalar(value, ScalarType::u32)
                                                              : bitcast(value, ScalarType::u32));
        const auto [low, high] = split_words(value);
        write_word(0, low);
        write_word(1, high);
    }

private:
    Reference get_word(uint32_t index) const {
        return get_buffer_element(call_.emitter, call_.object,
                                  index == 0 ? address_ >> 2 : (address_ >> 2) + double(index));
    }
    Scalar get_shift() const { return (address_ & 2U) << 3; }
    Scalar read_word(uint32_t index) const { return load(call_.emitter, get_word(index)).components[0]; }
    void write_word(uint32_t index, Scalar word) const {
        store(call_.emitter, get_word(index), make_value(ScalarKind::u32, word));
    }

    // Another invocation may be writing the other half.
    void write_half_word(Scalar value) const {
        const Scalar shift = get_shift();
        const Reference word = get_word(0);
        emit_atomic(call_.emitter, spv::OpAtomicAnd, word, std::array{~(shift.make_constant(0xffff) << shift)});
        emit_atomic(call_.emitter, spv::OpAtomicOr, word,
                    std::array{convert_scalar(bitcast(value, ScalarType::u16), ScalarType::u32) << shift});
    }

    const MethodCall& call_;
    Scalar address_;
    ScalarType type_;
};

std::vector<RawScalar> get_raw_scalars(const MethodCall& call, Scalar address, const Type& type) {
    const std::vector<Type> types = get_component_types(type, call.emitter.location());
    std::vector<uint32_t> offsets;
    collect_byte_offsets(call.emitter.types.get(type, Layout::direct3d_storage), 0, offsets);
    std::vector<RawScalar> scalars;
    for (size_t i = 0; i < types.size(); ++i)
        scalars.emplace_back(call, address, offsets[i], get_representation(types[i].scalar));
    return scalars;
}

// The type of Load, Load2, Load3, Load4, Load<T> or the same forms of Store.
Type get_raw_access_type(const MethodCall& call, std::string_view verb) {
    const std::string_view suffix = call.name.substr(verb.size());
    if (!suffix.empty() && suffix != "2" && suffix != "3" && suffix != "4")
        call.fail_no_method();
    return call.template_argument.value_or(
        make_scalar_or_vector_type(ScalarKind::u32, suffix.empty() ? 1 : suffix[0] - '0'));
}

Value lower_raw_load(MethodCall& call) {
    Value result{get_raw_access_type(call, "Load")};
    for (const RawScalar& scalar : get_raw_scalars(call, call.take(ScalarKind::u32)[0], result.type))
        result.components.push_back(scalar.read());
    call.write_status();
    return result;
}

Value lower_raw_store(MethodCall& call) {
    const Scalar address = call.take(ScalarKind::u32)[0];
    const Operand& operand = call.take_operand();
    // Shader Model 5 converts the value of a plain Store to uint. DXC's Store is a template, and deduces the type.
    const bool is_deduced = call.name == "Store" && !call.template_argument &&
                            (call.emitter.is_hlsl_2021 || !operand.type().is_numeric() ||
                             bytes_in(get_representation(get_concrete_kind(operand.type().scalar))) != 4);
    const Value value = is_deduced ? make_concrete(call.emitter, load(call.emitter, operand))
                                   : load_as(call.emitter, operand, get_raw_access_type(call, "Store"));
    for (size_t i = 0; const RawScalar& scalar : get_raw_scalars(call, address, value.type))
        scalar.write(value.components[i++]);
    return {};
}

// The type of the operand decides whether a minimum or a maximum is signed.
Value lower_raw_extremum(MethodCall& call, const Reference& word) {
    const Value operand = load(call.emitter, call.take_operand());
    const ScalarKind kind =
        is_signed_integer(get_representation(operand.type.scalar)) ? ScalarKind::i32 : ScalarKind::u32;
    const TypedOpcodes opcodes = call.name == "InterlockedMin"
                                     ? TypedOpcodes{spv::OpNop, spv::OpAtomicSMin, spv::OpAtomicUMin}
                                     : TypedOpcodes{spv::OpNop, spv::OpAtomicSMax, spv::OpAtomicUMax};
    const Scalar old_value = emit_atomic(call.emitter, opcodes.select_for(get_representation(kind)), word,
                                         convert_implicitly(call.emitter, operand, word.type).components);
    if (call.count_remaining() != 0)
        call.write_output(kind, bitcast(old_value, get_representation(kind)));
    return {};
}

Value lower_raw_atomic(MethodCall& call) {
    const Reference word = get_buffer_element(call.emitter, call.object, call.take(ScalarKind::u32)[0] >> 2);
    if (call.name == "InterlockedMin" || call.name == "InterlockedMax")
        return lower_raw_extremum(call, word);
    Operands arguments{word};
    while (call.count_remaining() != 0)
        arguments.push_back(call.take_operand());
    return call_intrinsic(call.emitter, call.name, arguments);
}

Value call_byte_buffer_method(MethodCall& call) {
    const bool is_writable = call.info().has(ObjectInfo::writable);
    if (call.name.starts_with("Load"))
        return lower_raw_load(call);
    if (call.name.starts_with("Store") && is_writable)
        return lower_raw_store(call);
    if (call.name.starts_with("Interlocked") && is_writable && is_intrinsic(call.name))
        return lower_raw_atomic(call);
    if (call.name.starts_with("Interlocked") && is_writable)
        fail_unsupported(call.emitter.location(), "'{}' is not supported", call.name);
    if (call.name != "GetDimensions")
        call.fail_no_method();
    call.write_output(ScalarKind::u32, emit_element_count(call.emitter, call.object) << 2);
    return {};
}

}

Value call_buffer_method(MethodCall& call) {
    return call.object.type.is_object(ObjectInfo::Category::byte_buffer) ? call_byte_buffer_method(call)
                                                                         : call_structured_buffer_method(call);
}

Reference index_buffer(Emitter& emitter, const Value& buffer, Scalar index) {
    const ObjectInfo& info = *buffer.type.object;
    if (info.category != ObjectInfo::Category::structured_buffer || info.has(ObjectInfo::appends) ||
        info.has(ObjectInfo::consumes))
        fail(emitter.location(), "'{}' cannot be indexed", to_string(buffer.type));
    return get_buffer_element(emitter, buffer, index);
}

Reference get_buffer_contents(const Value& buffer) {
    Reference contents = get_block(buffer, buffer.buffer->variable);
    contents.type = *buffer.type.element;
    return contents;
}

void declare_counter(Emitter& emitter, BufferResource& buffer) {
    if (buffer.counter_variable != 0)
        return;
    Builder& builder = emitter.builder;
    const std::string name = buffer.name + "@count";
    const std::array members{BlockMember{"count", make_scalar_type(ScalarKind::u32)}};
    const StorageType& block = emitter.types.create_structure(name, members, Layout::vulkan_storage);
    builder.decorate(block.id, spv::DecorationBlock);
    buffer.counter_variable = builder.allocate_id();
    builder.define_variable(
        buffer.counter_variable, spv::StorageClassStorageBuffer,
        buffer.array_length ? emitter.types.create_array(block, *buffer.array_length, {}).id : block.id, name);
    if (buffer.counter_binding) {
        builder.decorate(buffer.counter_variable, spv::DecorationDescriptorSet, buffer.descriptor_set);
        builder.decorate(buffer.counter_variable, spv::DecorationBinding, buffer.counter_binding);
    }
}

}
