#pragma once

#include "compiler/ir/ir.hpp"

// The passes that both machines share. Each is described at the top of its file and returns whether it changed
// anything.
namespace lanewise::ir {

struct LaneAbilities {
    bool vote;
    bool see_whole_quad; // by fine derivatives
};

bool keep_variables(Shader& shader);
bool promote_variables(Shader& shader);
bool simplify_control_flow(Shader& shader);
bool fold(Shader& shader);
bool fold_ranges(Shader& shader);
bool fold_lane_reads(Shader& shader);
bool number_values(Shader& shader);
bool remove_dead_code(Shader& shader);
bool remove_dead_code_but_loops(Shader& shader);
bool unroll_loops(Shader& shader);
bool hoist_invariants(Shader& shader);
bool reduce_strength(Shader& shader);
bool group_trips(Shader& shader);
bool rotate_loops(Shader& shader);
bool sink(Shader& shader);
bool lower_division(Shader& shader, bool has_urcp);
bool lower_integer_gather(Shader& shader);
bool lower_discard(Shader& shader, LaneAbilities can);

bool fold_offsets(Shader& shader);
bool fuse_doubles(Shader& shader);
bool merge_accesses(Shader& shader);

}
