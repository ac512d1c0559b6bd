#include "isa/text.hpp"

#include "isa/object/code_object.hpp"
#include "isa/r600/assembler/assembler.hpp"
#include "isa/r600/printer.hpp"
#include "isa/si/assembler/assembler.hpp"
#include "isa/si/printer.hpp"
#include "support/text.hpp"

namespace lanewise {

Program assemble(std::string_view text, const std::string& file, const Target& target) {
    return target.generation == Generation::gfx6 ? si::read_assembly(text, file, target)
                                                 : r600::read_assembly(text, file, target);
}

std::string disassemble(const Program& program, const ListingOptions& options) {
    if (program.target.generation == Generation::gfx6)
        return si::listing_of(program, options);
    if (!program.object || program.object->kernels.empty())
        return r600::listing_of(program, options);
    std::vector<std::string> listings;
    for (const object::Kernel& kernel : program.object->kernels)
        listings.push_back(r600::listing_of(kernel_program(program, kernel), options));
    return join(listings, "\n");
}

}
