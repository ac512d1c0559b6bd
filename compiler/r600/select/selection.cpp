#include "compiler/r600/select/selection.hpp"

#include <algorithm>

namespace lanewise::r600::codegen {

Selection::Selection(const compiler::PlannedShader& planned_shader, const Target& given_target, bool should_optimise)
    : Matcher(planned_shader.shader), planned(planned_shader), target(given_target),
      bindings(abi::bindings(shader.interface)), image_slots(abi::image_slots(shader.interface)),
      pixel_inputs(pixel_inputs_read(shader)), optimise(should_optimise), arrays(shader.variables.size()) {
    function.blocks.emplace_back();

    function.generation = target.generation;
    function.stage = shader.stage;
    function.start_gprs =
        shader.stage == Stage::compute ? abi::group_id_gpr + 1
        : shader.stage == Stage::vertex
            ? 1
            : register_of(PixelInput::facing) / channels + ((pixel_inputs & bit_of(PixelInput::facing)) != 0 ? 1 : 0);
    inputs_.resize(size_t{function.start_gprs} * channels);
    // All are defined before anything else is, and those that nothing reads are dropped.
    for (unsigned number = 0; number < inputs_.size(); ++number) {
        inputs_[number] = emit({.kind = Node::Kind::define, .dst = function.make_temp()}).dst;
        function.temps.back() = {
            .alignment = channels, .phase = uint8_t(number % channels), .spillable = false, .fixed = number};
    }
}

Operand Selection::operator[](ir::Value value) const {
    if (operands_[value].kind != Operand::Kind::none)
        return operands_[value];
    const uint32_t bits = shader.values.constant_bits(value).value_or(0);
    return Operand::constant(shader.values.type(value) == ir::Type::boolean ? -bits : bits);
}

Operand Selection::operator[](backend::SignedValue value) const {
    Operand operand = (*this)[value.value];
    operand.negate = value.negate;
    operand.absolute = value.absolute;
    return operand;
}

Node& Selection::emit(const Node& node) {
    if (info(node.op).has(flag::doubles))
        require(Feature::doubles);
    if (!can_use(node.op))
        throw MissingFeature({shader.files.at(line.file), line.line}, "{} lacks {}, which this needs; cypress has it",
                             target.name, info(node.op).mnemonic());
    Node& added = function.blocks.back().nodes.emplace_back(node);
    added.line = line;
    return added;
}

// Moves operands until the instruction would be legal in a group of its own.
Node& Selection::alu(AluOp op, Operand dst, std::array<Operand, 3> sources) {
    if (!can_use(op) && !info(op).has(flag::doubles))
        return emulate(*this, op, dst, sources);
    const auto half = [](const Operand& each) { return std::pair(each.bank, each.number / 2); };
    const bool three_halves =
        std::ranges::all_of(sources, [](const Operand& each) { return each.kind == Operand::Kind::uniform; }) &&
        half(sources[0]) != half(sources[1]) && half(sources[1]) != half(sources[2]) &&
        half(sources[0]) != half(sources[2]);
    if (three_halves)
        sources[0] = compute(AluOp::mov, {sources[0]});
    for (Operand& source : sources)
        if (source.absolute && info(op).form != AluForm::op2)
            source = compute(AluOp::mov, {source});
    return emit({.op = op, .dst = dst, .src = sources});
}

void Selection::assign(const ir::Instruction& assignment) {
    const Operand value = (*this)[assignment.operands[0]], index = (*this)[assignment.operands[1]];
    const std::vector<Node>& emitted = function.blocks.back().nodes;
    const bool is_fresh = !emitted.empty() && emitted.back().dst == value && !emitted.back().is_marker() &&
                          !emitted.back().assignment && !emitted.back().has_parts() &&
                          uses[assignment.operands[0]] == 1;
    if (is_fresh && index.is_constant())
        bind(assignment.result(), value);
    else
        alu(AluOp::mov, define(assignment.result()), {value, {}, index.is_constant() ? Operand{} : in_gpr(index)});
    function.blocks.back().nodes.back().assignment = {
        .variable = assignment.slot, .scalar = assignment.offset + (index.is_constant() ? index.number : 0)};
}

void Selection::guard(Node& node) const {
    node.condition = predicate;
    node.when_false = predicate.is_temp() && predicate_inverted;
}

Operand Selection::plus(Operand base, uint32_t offset) {
    if (base.is_constant())
        return Operand::constant(base.number + offset);
    return offset == 0 ? base : compute(AluOp::add_int, {base, Operand::constant(offset)});
}

// Most were made by a shift, which then only has to be shorter.
Operand Selection::quarter_of(ir::Value multiple_of_four) {
    const Operand whole = (*this)[multiple_of_four];
    if (whole.is_constant())
        return Operand::constant(whole.number / 4);
    const auto [known, is_new] = quarters_.try_emplace(multiple_of_four);
    if (!is_new)
        return known->second;
    const ir::Instruction* scaling = match(multiple_of_four, ir::Op::shl);
    const uint32_t shift = scaling == nullptr ? 0 : shader.values.constant_bits(scaling->operands[1]).value_or(0) % 32;
    if (shift < 2)
        return known->second = compute(AluOp::lshr_int, {whole, Operand::constant(2)});
    const Operand elements = (*this)[scaling->operands[0]];
    return known->second = shift == 2 ? elements : compute(AluOp::lshl_int, {elements, Operand::constant(shift - 2)});
}

Operand Selection::gather(const std::vector<Operand>& values) {
    const Operand tuple = function.make_tuple(static_cast<unsigned>(values.size()));
    for (unsigned i = 0; i < values.size(); ++i) {
        if (values[i].kind == Operand::Kind::none)
            emit({.kind = Node::Kind::define, .dst = tuple.part(i)});
        else
            copy(tuple.part(i), values[i]);
    }
    return tuple;
}

void Selection::bind_results(const ir::Instruction& instruction, Operand tuple) {
    for (unsigned i = 0; i < tuple.width; ++i)
        bind(instruction.results[i], tuple.part(i));
}

Operand Selection::input(unsigned gpr, unsigned channel) { return inputs_.at(gpr * channels + channel); }

// A workgroup's invocations fill its waves in order.
Operand Selection::lane_id() {
    if (shader.stage != Stage::compute)
        return emit({.op = AluOp::mbcnt_32lo_accum_prev_int,
                     .dst = function.make_tuple(1),
                     .src = {Operand::constant(~0U)}})
            .dst;
    const Extent& size = shader.group_size;
    Operand invocation = input(abi::local_id_gpr, 0);
    for (unsigned axis = 1, stride = size[0]; axis < 3; stride *= size[axis++])
        if (size[axis] != 1)
            invocation =
                compute(AluOp::muladd_uint24, {input(abi::local_id_gpr, axis), Operand::constant(stride), invocation});
    return compute(AluOp::and_int, {invocation, Operand::constant(wave_size - 1)});
}

void Selection::end_block(MachineBlock::Ending ending) {
    quarters_.clear();
    function.blocks.back().ending = ending;
    function.blocks.back().line = line;
    function.blocks.emplace_back();
}

void Selection::refuse(std::string_view cause) const {
    throw InputError({shader.files.at(line.file), line.line}, "{}", cause);
}

}
