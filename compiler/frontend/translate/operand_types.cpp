#include "compiler/frontend/translate/operand_types.hpp"

namespace lanewise::compiler::spirv {
namespace {

// A letter for the result, and one for each operand:
//   b  a boolean            n  a number           m  a mask of four words       -  a literal, or anything
//   B  one or more          N  one or more        =  as the result              f  as the first operand
std::string_view signature_of(const Translation& t, const Instruction& in) {
    switch (in.op) {
    case spv::OpGroupNonUniformElect: return "bn";
    case spv::OpSubgroupAllKHR:
    case spv::OpSubgroupAnyKHR: return "bb";
    case spv::OpGroupNonUniformAll:
    case spv::OpGroupNonUniformAny: return "bnb";
    case spv::OpSubgroupAllEqualKHR:
    case spv::OpGroupNonUniformAllEqual: return "b";
    case spv::OpSubgroupBallotKHR: return "mb";
    case spv::OpGroupNonUniformBallot: return "mnb";
    case spv::OpGroupNonUniformInverseBallot: return "bnm";
    case spv::OpGroupNonUniformBallotBitExtract: return "bnmn";
    case spv::OpGroupNonUniformBallotBitCount: return "nn-m";
    case spv::OpGroupNonUniformBallotFindLSB:
    case spv::OpGroupNonUniformBallotFindMSB: return "nnm";
    case spv::OpSubgroupFirstInvocationKHR: return "-=";
    case spv::OpGroupNonUniformBroadcastFirst: return "-n=";
    case spv::OpSubgroupReadInvocationKHR: return "-=n";
    default: break;
    }
    const auto is_among = [&](spv::Op first, spv::Op last) { return in.op >= first && in.op <= last; };
    const bool is_clustered = in.operands.size() > 1 && in[1] == spv::GroupOperationClusteredReduce;
    if (is_among(spv::OpGroupNonUniformIAdd, spv::OpGroupNonUniformBitwiseXor))
        return is_clustered ? "Nn-=n" : "Nn-=";
    if (is_among(spv::OpGroupNonUniformLogicalAnd, spv::OpGroupNonUniformLogicalXor))
        return is_clustered ? "Bn-=n" : "Bn-=";
    if (is_among(spv::OpGroupNonUniformBroadcast, spv::OpGroupNonUniformQuadSwap))
        return "-n=n";
    if (is_among(spv::OpSDot, spv::OpSUDotAccSat))
        return in.op < spv::OpSDotAccSat ? "nNf" : "nNf=";
    return in.op == spv::OpExtInst && t.module.instruction_sets.at(in[0]) == "SPV_AMD_shader_trinary_minmax" ? "N--==="
                                                                                                             : "";
}

bool is_alike(const Type& a, const Type& b) {
    return a.scalars == b.scalars && a.leaf().is_boolean() == b.leaf().is_boolean() &&
           a.leaf().is_wide() == b.leaf().is_wide();
}

bool fits(const Translation& t, const Instruction& in, char letter, const Type& type) {
    const bool is_scalar = type.kind == Field::Kind::scalar, is_boolean = type.leaf().is_boolean();
    const bool is_plain = type.scalars != 0 && (is_scalar || type.kind == Field::Kind::vector);
    switch (letter) {
    case 'b': return is_plain && is_scalar && is_boolean;
    case 'n': return is_plain && is_scalar && !is_boolean;
    case 'B': return is_plain && is_boolean;
    case 'N': return is_plain && !is_boolean;
    case 'm': return is_plain && !is_boolean && type.scalars == 4;
    case '=': return is_alike(type, t.type(in.type));
    case 'f': return is_alike(type, t.type_of(in[0]));
    default: return true;
    }
}

}

void check_operand_types(const Translation& t, const Instruction& in) {
    const std::string_view signature = signature_of(t, in);
    for (size_t i = 0; i < signature.size(); ++i) {
        if (i > in.operands.size() ||
            (signature[i] != '-' && !fits(t, in, signature[i], i == 0 ? t.type(in.type) : t.type_of(in[i - 1]))))
            t.refuse("invalid SPIR-V: {} of {} is missing or has the wrong type", i == 0 ? "the result" : "an operand",
                     spelling(in.op));
    }
}

}
