#include "gui/state.hpp"

#include "driver/paths.hpp"
#include "driver/tools/test_selection.hpp"
#include "gui/dialogs/dialogs.hpp"

#include <bit>
#include <utility>

namespace lanewise::gui {

namespace {

bool is_about_speed(Purpose purpose) { return purpose >= Purpose::profile; }

}

void State::refresh() {
    is_analysing = analyses.is_busy() || (tour && tour->is_marking());
    const std::shared_ptr<const View> last = std::exchange(status, worker.status()).view;
    if ((last ? last->debuggee : nullptr) != (has_job() ? view().debuggee : nullptr))
        take_new_job(last.get());
    if (status.open_error) {
        take_open_error(*status.open_error);
        worker.dismiss_open_error();
    }
    if (!status.is_busy && watch_.take_change())
        take_changed_files();
    if (!has_job())
        return;
    follow_view(last.get());
    if (tour && tour->is_arriving && !status.is_busy)
        arrive_at_stop();
    const auto* timed = analyses.started_profile();
    if (timed && timed->result() && !view().was_given_profile && !status.is_busy) {
        worker.post([profile = timed->result()](Session& session) { session.set_profile(profile); });
        status.is_busy = true;
    }
}

void State::follow_view(const View* last) {
    const bool is_other_code = !last || &last->code() != &view().code();
    if (is_other_code) {
        selection.reset();
        cursor.reset();
        asking = {.panel = asking.panel};
    }
    const LaneMask lanes = view().stop.lanes;
    if ((is_other_code || last->arrival != view().arrival) && lanes != 0 && !debugger::has_lane(lanes, lane))
        lane = unsigned(std::countr_zero(lanes));
    if (const auto quads = view().debuggee->quads_of(view().now->time.group); lane / 4 < quads.size())
        pixel = debugger::pixel_of(quads[lane / 4], lane);
}

void State::take_new_job(const View* last) {
    analyses.turn_to(has_job() ? view().debuggee : nullptr, has_job() && std::exchange(is_same_job_, !status.is_busy));
    watch_.watch(has_job() ? view().debuggee->inputs() : std::span<const std::string>());
    if (!has_job())
        return;
    start_marking();
    if (opening_.kind != Opening::Kind::variant && editing && !editing->draft.is_modified())
        editing.reset();
    if (last && opening_.kind != Opening::Kind::other_job)
        return;
    const bool draws =
        std::ranges::any_of(view().debuggee->steps(), [](const auto& step) { return step.stage() == Stage::fragment; });
    purpose = opening_.purpose.value_or(draws ? Purpose::pixels : Purpose::step);
    is_optimised_ = {false, true};
    pixel.reset();
    image.clear();
}

// The job that was open stays so. A fix to the faulty file, from anywhere, brings another try.
void State::take_open_error(const InputError& error) {
    const bool is_mending = opening_.kind == Opening::Kind::changed_files || !has_job() || (tour && tour->work);
    start_marking();
    if (is_mending) {
        std::vector<std::string> paths{opening_.path, error.where().file};
        if (has_job())
            std::ranges::copy(view().debuggee->inputs(), std::back_inserter(paths));
        watch_.watch(paths);
    }
    if (!is_mending || !edit_at(error))
        dialog = error_dialog(error, opening_.kind == Opening::Kind::other_job);
}

void State::take_changed_files() {
    if (editing && editing->draft.has_changed_on_disk()) {
        editing->is_outdated = true;
        if (!editing->draft.is_modified())
            editing.reset();
    }
    reload();
    status.is_busy = true;
}

void State::start_opening(Opening opening, bool is_same_job) {
    opening_ = std::move(opening);
    is_same_job_ &= is_same_job;
    worker.open(opening_.path, opening_.options, opening_.kind != Opening::Kind::other_job);
}

void State::open_first(const std::string& path, std::optional<Purpose> wanted) {
    Opening opening{path, options, Opening::Kind::other_job, wanted};
    opening.options.optimised |= wanted && is_about_speed(*wanted);
    start_opening(std::move(opening));
}

// The command line's target, passes and inputs were meant for the command line's file.
void State::open(const std::string& path) {
    if (driver::is_lesson(path))
        return showing_errors([&] { open_lesson(path); });
    if (driver::is_folder(path))
        return showing_errors([&] { open_course(path); });
    debugger::OpenOptions fresh{.simulator = options.simulator};
    fresh.preparing.frontend.include_folders = options.preparing.frontend.include_folders;
    unless_unsaved([=](State& s) {
        s.tour.reset();
        s.start_opening({path, fresh, Opening::Kind::other_job});
    });
}

void State::showing_errors(const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError& error) {
        dialog = error_dialog(error);
    }
}

bool State::select(std::string_view name) {
    const debugger::RowView* row = view().find(name);
    if (row)
        selection = {row->row->place, row->name, row->type};
    return row != nullptr;
}

std::string State::selected_text() const {
    if (selection->stored_as)
        return format_number(view().now->read_memory(selection->place), *selection->stored_as);
    const debugger::LaneRow* row = view().now->find(selection->place);
    return format_value(row ? row->bits_in(lane) : 0, selection->type);
}

void State::close() {
    unless_unsaved([](State& s) {
        s.tour.reset();
        s.watch_.watch({});
        s.worker.close();
    });
}

void State::quit() {
    unless_unsaved([](State& s) { s.quits = true; });
}

void State::reopen(const std::function<void(debugger::OpenOptions&)>& change) {
    Opening opening{view().debuggee->path(), view().debuggee->options(), Opening::Kind::variant};
    change(opening.options);
    start_opening(std::move(opening));
}

void State::use_optimised_code(bool optimised) {
    Opening opening{view().debuggee->path(), view().debuggee->options(), Opening::Kind::variant};
    if (view().debuggee->can_keep_variables() && std::exchange(opening.options.optimised, optimised) != optimised)
        start_opening(std::move(opening), true);
}

// A job that is being mended may never have opened.
void State::reload() {
    if (!has_job() || (editing && editing->error && opening_.kind == Opening::Kind::other_job))
        return start_opening(opening_);
    start_opening({view().debuggee->path(), view().debuggee->options(), Opening::Kind::changed_files});
}

void State::arrange_for(Purpose wanted) {
    if (tour)
        tour->arranges = false;
    const bool was = is_about_speed(std::exchange(purpose, wanted)), is = is_about_speed(wanted);
    if (was == is)
        return;
    is_optimised_[was] = view().debuggee->options().optimised;
    use_optimised_code(is_optimised_[is]);
}

void State::edit(const std::string& path, unsigned line) {
    showing_errors([&] {
        editing = {.draft = debugger::Draft(path), .goes_to_line = line};
        asking.panel = "source";
    });
}

bool State::edit_at(const InputError& error) {
    const Location& where = error.where();
    if (editing && editing->draft.is_modified())
        return false;
    if (!can_edit_at(error) && !editing)
        return false;
    if (can_edit_at(error) && !(editing && driver::same_file(editing->draft.path(), where.file)))
        edit(where.file, where.line);
    if (editing) {
        editing->error = error;
        editing->goes_to_line = can_edit_at(error) ? std::optional(where.line) : std::nullopt;
    }
    return true;
}

void State::save(const std::function<void(State&)>& then) {
    const auto write = [then](State& s) {
        try {
            s.editing->draft.save();
            s.editing->is_outdated = false;
        } catch (const InputError& error) {
            s.dialog = choice_dialog("The file cannot be saved", render(error), {{"Go on editing"}});
            return;
        }
        then(s);
    };
    if (!editing->draft.is_modified())
        then(*this);
    else if (!editing->draft.has_changed_on_disk())
        write(*this);
    else
        dialog = choice_dialog(
            "The file has changed",
            std::format("Another program has changed {} since you began to edit it.", editing->draft.path()),
            {{"Cancel"}, {"Overwrite it", write}});
}

void State::save_and_rerun() { save(&State::reload); }

void State::stop_editing() {
    unless_unsaved([](State&) {});
}

void State::unless_unsaved(const std::function<void(State&)>& then) {
    const auto leave = [then](State& s) {
        s.editing.reset();
        then(s);
    };
    if (!editing || !editing->draft.is_modified())
        return leave(*this);
    dialog = choice_dialog("Save your changes?", std::format("{} has edits that are not saved.", editing->draft.path()),
                           {{"Save", [leave](State& s) { s.save(leave); }}, {"Discard", leave}, {"Cancel"}});
}

const driver::Buffer* State::shown_image() const {
    const debugger::Debuggee& job = *view().debuggee;
    const auto named = std::ranges::find(job.buffers(), image, &driver::Buffer::name);
    return named != job.buffers().end() && named->image ? &*named : job.picture();
}

bool can_edit_at(const InputError& error) { return error.where().line != 0 && driver::is_file(error.where().file); }

debugger::TrapSite State::cursor_or_next() const { return cursor ? *cursor : site_of(view().code(), view().next()); }

}
