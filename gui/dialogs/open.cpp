#include "driver/job/load.hpp"
#include "driver/paths.hpp"
#include "driver/tools/test_selection.hpp"
#include "gui/dialogs/dialogs.hpp"
#include "gui/kit/scroller.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

namespace lanewise::gui {
namespace {

namespace fs = std::filesystem;

class OpenDialog final : public Dialog {
public:
    explicit OpenDialog(const std::string& folder) { enter(folder); }

    std::string title() const override { return "Open a job, a shader or a lesson"; }
    ImVec2 size() const override { return {px(620), px(420)}; }

    bool draw(State& state, Box box) override {
        // The field gets a new name with each folder, since ImGui keeps the text of one that is being typed in.
        std::optional<std::string> chosen;
        if (text_field(std::format("##path{}", visits_).c_str(), box.cut_top(px(26)), typed_, "A path",
                       std::exchange(takes_focus_, false)))
            chosen = driver::path_in(folder_, typed_);
        box.cut_top(px(8));
        text(box.cut_bottom(px(24)), problem_.empty() ? "Click a file, or type a path and press Enter." : problem_,
             {problem_.empty() ? theme().muted : theme().error});
        fill(box, theme().panel, px(4));
        scroller_.rows(scroller_.frame(box, 0, double(entries_.size()) * px(22)), entries_.size(), px(22),
                       [&](uint64_t index, Box row) {
                           if (draw_entry(entries_[index], row))
                               chosen = driver::path_in(folder_, entries_[index].name);
                       });
        if (chosen && driver::is_file(*chosen)) {
            state.open(*chosen);
            return false;
        }
        if (chosen)
            enter(*chosen);
        return true;
    }

private:
    struct Entry {
        bool is_file = false;
        std::string name;

        auto operator<=>(const Entry&) const = default;
    };

    // The second half of a double click must not land on whatever the first has brought under the mouse.
    static bool draw_entry(const Entry& entry, Box row) {
        const Touch mouse = touch(row);
        if (mouse.hovers)
            fill(row, theme().raised);
        icon(row.cut_left(px(30)), entry.is_file ? Icon::file : Icon::folder,
             entry.is_file ? theme().muted : theme().accent);
        text(row, entry.name);
        return mouse.clicks && !mouse.double_clicks;
    }

    void enter(const std::string& folder) {
        takes_focus_ = true;
        std::error_code error;
        fs::directory_iterator next(folder, error);
        problem_ = error ? std::format("{}: {}", folder, error.message()) : "";
        if (error)
            return;
        entries_ = {{false, ".."}};
        for (; !error && next != fs::directory_iterator(); next.increment(error)) {
            const std::string path = next->path(), name = next->path().filename();
            if (const bool is_file = !driver::is_folder(path);
                name[0] != '.' &&
                (!is_file || driver::may_be_job(path) || driver::shader_kind(path) || name == driver::lesson_file))
                entries_.push_back({is_file, name});
        }
        std::sort(entries_.begin() + 1, entries_.end());
        typed_ = folder_ = driver::full_path(folder + "/");
        scroller_ = {};
        ++visits_;
    }

    std::string folder_;
    std::string typed_;
    std::string problem_;
    std::vector<Entry> entries_;
    Scroller scroller_;
    unsigned visits_ = 0;
    bool takes_focus_ = true;
};

}

std::unique_ptr<Dialog> open_dialog(const State& state) {
    return std::make_unique<OpenDialog>(state.has_job() ? driver::path_beside(state.view().debuggee->path(), ".")
                                                        : ".");
}

}
