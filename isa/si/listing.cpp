#include "isa/assembly/listing_writer.hpp"
#include "isa/si/encoding.hpp"
#include "isa/si/object_listing.hpp"
#include "isa/si/operand_rules.hpp"
#include "isa/si/printer.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::si {
namespace {

// A float's bits tell a reader little.
std::string literal_as_float(const Instruction& instruction) {
    for (const OperandSpec& spec : info(instruction).profile.operands) {
        if (instruction[spec.slot] == literal && spec.type == Type::f32)
            return format_real(std::bit_cast<float>(instruction.literal));
        if (instruction[spec.slot] == literal && spec.type == Type::f64)
            return format_real(std::bit_cast<double>(constant_bits(literal, Type::f64, instruction.literal)));
    }
    return "";
}

void write(assembly::ListingWriter& out, const Program& program, const ObjectListing& object, uint32_t address) {
    if (object.headers.contains(address))
        return out.write(object.headers.at(address));
    if (object.padding.contains(address))
        return out.write("    .p2align 8\n\n");
    const std::span<const uint32_t> rest = std::span(program.code).subspan(address / 4);
    const auto [instruction, words, problem] = decode(rest);
    if (!problem.empty())
        return out.write_instruction(assembly::words_directive(rest.first(words)), address, words, problem);
    const bool branches = info(instruction).has(Flag::branches);
    if (has_literal(instruction) && object.literals.contains(address + 4))
        return out.write_instruction(print(instruction, object.literals.at(address + 4)), address, words);
    const std::string text = print(instruction, branches ? out.label_at(branch_target(instruction, address)) : "");
    if (find_modified_integer_source(instruction)) // the assembler rejects this text
        out.write_instruction(assembly::words_directive(rest.first(words)), address, words, text);
    else if (std::ranges::equal(encode(instruction), rest.first(words)))
        out.write_instruction(text, address, words, literal_as_float(instruction));
    else
        out.write_instruction(assembly::words_directive(rest.first(words)), address, words,
                              text + ", with unused bits set");
}

// The remarks that name relocations would only repeat their instructions.
Program annotated(Program program, const ObjectListing& object) {
    std::erase_if(program.debug.remarks,
                  [&](const auto& remark) { return object.literals.contains(remark.address + 4); });
    program.debug.labels.insert(program.debug.labels.begin(), object.labels.begin(), object.labels.end());
    return program;
}

}

std::string listing_of(const Program& stored, const ListingOptions& options) {
    const ObjectListing object = list_object(stored);
    const Program program = annotated(stored, object);
    std::vector<uint32_t> places{0};
    std::vector<int64_t> targets;
    while (places.back() / 4 < program.code.size()) {
        if (const uint32_t end = object.end_of_data_at(places.back()); end != places.back()) {
            places.push_back(end);
            continue;
        }
        const Decoded decoded = decode(std::span(program.code).subspan(places.back() / 4));
        if (info(decoded.instruction).has(Flag::branches))
            targets.push_back(branch_target(decoded.instruction, places.back()));
        places.push_back(places.back() + 4 * decoded.words);
    }
    assembly::ListingWriter out(program, options, places);
    for (const int64_t target : targets)
        out.name_target(target);
    for (const uint32_t address : std::span(places).first(places.size() - 1)) {
        out.write_labels(address);
        out.write_source(address);
        write(out, program, object, address);
    }
    out.write_labels(places.back());
    return object.before + out.text() + object.after;
}

}
