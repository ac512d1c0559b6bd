// The dialogs that ask for a few values.
#include "driver/debugger/stops/condition.hpp"
#include "gui/commands.hpp"
#include "gui/dialogs/dialogs.hpp"
#include "support/text.hpp"

#include <utility>

namespace lanewise::gui {
namespace {

class Prompt final : public Dialog {
public:
    Prompt(std::string title, std::vector<Question> questions, Accept accept, std::string help)
        : title_(std::move(title)), questions_(std::move(questions)), accept_(std::move(accept)),
          help_(std::move(help)) {}

    std::string title() const override { return title_; }

    ImVec2 size() const override {
        const float width = px(460);
        return {width, px(34) * float(questions_.size()) + height_of_paragraph(help_, width) +
                           height_of_paragraph(refusal_, width) + px(44)};
    }

    bool draw(State& state, Box box) override {
        Box buttons = box.cut_bottom(px(26));
        bool accepts = button(buttons.cut_right(px(90)), "OK", Emphasis::primary);
        buttons.cut_right(px(8));
        const bool cancels = button(buttons.cut_right(px(90)), "Cancel");
        for (Question& question : questions_) {
            Box row = box.cut_top(px(26));
            box.cut_top(px(8));
            text(row.cut_left(px(90)), question.label);
            accepts |= text_field(("##" + question.label).c_str(), row, question.answer, question.hint,
                                  std::exchange(takes_focus_, false));
        }
        paragraph(box, help_, {theme().muted});
        paragraph(box, refusal_, {theme().error});
        return !cancels && !(accepts && is_accepted(state));
    }

private:
    bool is_accepted(State& state) {
        std::vector<std::string> answers;
        for (const Question& question : questions_)
            answers.emplace_back(trim(question.answer));
        try {
            accept_(state, answers);
            return true;
        } catch (const InputError& error) {
            refusal_ = error.what();
            takes_focus_ = true;
            return false;
        }
    }

    std::string title_;
    std::vector<Question> questions_;
    Accept accept_;
    std::string help_;
    std::string refusal_;
    bool takes_focus_ = true;
};

// A register that is shown as a float takes "2" to mean 2.0.
std::optional<driver::NumberType> type_to_read(const Selection& value) {
    return value.stored_as || value.type != ValueType::f32 ? value.stored_as : driver::f32_type;
}

}

std::unique_ptr<Dialog> prompt(std::string title, std::vector<Question> questions, Accept accept, std::string help) {
    return std::make_unique<Prompt>(std::move(title), std::move(questions), std::move(accept), std::move(help));
}

std::unique_ptr<Dialog> trap_dialog(const State& state, const debugger::TrapSite& site) {
    const debugger::Trap* known = state.view().traps.find(site);
    const debugger::Trap trap = known ? *known : debugger::Trap{site};
    std::vector<Question> questions{{"Condition", trap.condition, "lane < 8 && sum >= 1.5"}};
    if (!std::holds_alternative<debugger::OnChange>(site))
        questions.push_back({"From visit", std::to_string(trap.first_visit)});
    const auto accept = [trap, view = state.status.view](State& s, std::span<const std::string> answers) {
        debugger::Condition::check(answers[0], view->code());
        const auto first_visit = uint32_t(answers.size() > 1 ? driver::parse_count(answers[1], 1, UINT32_MAX) : 1);
        s.worker.post([changed = debugger::Trap{trap.site, answers[0], first_visit}](Session& session) {
            session.set_trap(changed);
        });
    };
    return prompt("Stop at " + describe(site), std::move(questions), accept,
                  "Compare variables, registers, lane, wave or group with numbers. It stops if all comparisons hold in "
                  "any active lane.");
}

std::unique_ptr<Dialog> edit_dialog(const State& state) {
    const Selection value = *state.selection;
    std::vector<Question> questions{{"Value", state.selected_text()}};
    if (value.place.has_lanes())
        questions.push_back({"Lanes", std::to_string(state.lane), "5, or 0-7, or all"});
    const auto accept = [value](State& s, std::span<const std::string> answers) {
        const uint64_t bits = debugger::parse_value(answers[0], type_to_read(value));
        const LaneMask lanes = answers.size() > 1 ? debugger::parse_lanes(answers[1]) : debugger::all_lanes;
        s.worker.post([=](Session& session) { session.edit(value.place, lanes, bits); });
    };
    return prompt("Edit " + value.name, std::move(questions), accept,
                  "Hex, as in 0x3f800000, gives the bits themselves. The run goes on from here with the new value, and "
                  "no file is changed.");
}

std::unique_ptr<Dialog> go_to_dialog(const State& state) {
    const debugger::Moment now = state.view().now->moment;
    const auto accept = [job = state.view().debuggee](State& s, std::span<const std::string> answers) {
        const uint64_t group = driver::parse_count(answers[0], 0, job->group_count() - 1);
        const debugger::Moment moment{
            group, uint32_t(driver::parse_count(answers[1], 0, job->step_of(group).launch->waves_per_group() - 1)),
            driver::parse_count(answers[2], 0, INT64_MAX)};
        s.worker.post([moment](Session& session) { session.go_to(moment); });
    };
    return prompt("Go to",
                  {{"Workgroup", std::to_string(now.group)}, {"Wave", std::to_string(now.wave)}, {"Step", "0"}}, accept,
                  "Workgroups are numbered from 0 through the whole job, with x counting fastest. Each wave of a draw "
                  "counts as one.");
}

std::unique_ptr<Dialog> pixel_dialog(const State& state) {
    const auto accept = [](State& s, std::span<const std::string> answers) {
        go_to_pixel(s, debugger::parse_pixel(answers[0]));
    };
    return prompt("Go to a pixel",
                  {{"Pixel", state.pixel ? std::format("{},{}", state.pixel->x, state.pixel->row) : "", "X,Y"}}, accept,
                  state.view().debuggee->is_bottom_up() ? "As in OpenGL, 0,0 is at the bottom left."
                                                        : "As in Vulkan, 0,0 is at the top left.");
}

}
