// Spreads each group's reads over the three cycles. The packer has made sure that some swizzles fit, but they could not
// be fixed until each source had its GPR.
#include "compiler/r600/passes.hpp"

namespace lanewise::r600::codegen {

void choose_bank_swizzles(Code& code, Generation generation) {
    for (CfInstruction& clause : code) {
        for (Group& group : clause.groups) {
            const Swizzles swizzles = find_bank_swizzles(assign_slots(group, generation)).value();
            for (size_t i = 0; i < group.instructions.size(); ++i)
                group.instructions[i].bank_swizzle = swizzles[i];
        }
    }
}

}
