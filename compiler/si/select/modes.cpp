// Lowers the plan of execution modes. The lanes that stand for pixels are kept in an SGPR pair from the start, and a
// demotion clears their bits there. Outside any `if` or loop, each mode's mask is made afresh from that pair. Inside
// one that runs in whole quads, EXEC is saved, narrowed to it, and restored.
#include "compiler/si/select/selection.hpp"

namespace lanewise::si::codegen {

using enum Opcode;

ModeSwitcher::ModeSwitcher(Selection& s, const ModePlan& plan) : s_(s), plan_(plan) {
    if (s.shader.stage == Stage::fragment)
        live_ = s.save_exec("the lanes that stand for pixels");
}

void ModeSwitcher::switch_quads(Mode mode, bool is_outermost) {
    if (!is_outermost && mode == Mode::exact)
        with_helpers_ = s_.save_exec("Exact: helper lanes must have no effect", s_and_saveexec_b64, live_);
    else if (!is_outermost)
        s_.scalar(s_mov_b64, exec_ref, with_helpers_).remark = "WQM: the helper lanes come back";
    else if (mode == Mode::exact)
        s_.scalar(s_mov_b64, exec_ref, live_).remark = "Exact: only the lanes that stand for pixels";
    else if (plan_.wakes_helpers)
        s_.scalar(s_wqm_b64, exec_ref, exec_ref).remark = "WQM: helper lanes fill each quad that has a pixel";
}

void ModeSwitcher::prepare_for(const ir::Instruction& instruction, bool is_outermost) {
    const Mode mode = plan_[instruction];
    s_.predication = {.mode = mode};
    if (s_.in_whole_wave && mode != Mode::whole_wave)
        s_.scalar(s_mov_b64, exec_ref, before_whole_wave_).remark = "back from WWM";
    else if (!s_.in_whole_wave && mode == Mode::whole_wave)
        before_whole_wave_ = s_.save_exec("WWM: all 64 lanes", s_or_saveexec_b64, Ref::constant(~0U, 2));
    s_.in_whole_wave = mode == Mode::whole_wave;
    if (!s_.in_whole_wave && std::exchange(mode_, mode) != mode)
        switch_quads(mode, is_outermost);
}

void ModeSwitcher::find_helpers(Ref dst) { s_.scalar(s_not_b64, dst, live_); }

void ModeSwitcher::drop_demoted() {
    if (mode_ == Mode::exact)
        s_.scalar(s_and_b64, exec_ref, exec_ref, live_);
}

void ModeSwitcher::demote(Ref condition) {
    const Ref leaving = condition == Ref::constant(~0U, 2)
                            ? exec_ref
                            : s_.scalar(s_and_b64, s_.make_mask(), condition, exec_ref)[Slot::dst];
    MachineInstruction& narrow = s_.scalar(s_andn2_b64, live_, live_, leaving);
    narrow.remark = "discard: these lanes become helpers";
    narrow.predication.discards = true;
}

}
