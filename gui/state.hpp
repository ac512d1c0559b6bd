#pragma once

#include "driver/debugger/analyses/analyses.hpp"
#include "driver/debugger/files.hpp"
#include "driver/debugger/worker.hpp"
#include "gui/kit/widgets.hpp"
#include "gui/settings.hpp"
#include "gui/tour.hpp"

namespace lanewise::gui {

using debugger::Code;
using debugger::Direction;
using debugger::Instruction;
using debugger::Place;
using debugger::Session;
using debugger::ValueType;
using debugger::View;

struct State;

// A box in the middle of the window, which has the mouse and the keys until it closes.
class Dialog {
public:
    virtual ~Dialog() = default;

    virtual std::string title() const = 0;
    virtual ImVec2 size() const = 0; // below the title

    // Returns whether it stays open.
    virtual bool draw(State& state, Box box) = 0;
};

// How the lanes' values are written. `heat` fits all lanes in, and `typed` goes by each row's own type.
enum class Format : uint8_t { heat, typed, hex, integer, real };

// The value that "Who wrote this?", watching and editing are about. Its lane is State::lane.
struct Selection {
    Place place;
    std::string name;
    ValueType type = ValueType::bits;
    std::optional<driver::NumberType> stored_as; // in LDS and memory
};

// What the window is arranged for. The last two are about the optimised code.
enum class Purpose : uint8_t { step, pixels, profile, compiler };
inline constexpr std::array<std::string_view, 4> purpose_names{"step", "pixels", "profile", "compiler"};

struct Editing {
    debugger::Draft draft;
    std::optional<InputError> error;      // from the last try to run it
    std::optional<unsigned> goes_to_line; // in the next frame, taking the keyboard
    bool is_outdated = false;             // another program has changed the file under the edits
};

// What the parts of the window share. The rest is in the view, or private to a panel.
struct State {
    explicit State(const std::function<void()>& on_change)
        : worker(on_change), analyses(on_change), on_change_(on_change), watch_(on_change) {}

    bool has_job() const { return status.view != nullptr; }
    const View& view() const { return *status.view; }

    // Takes the worker's latest results, and reads files again that have changed.
    void refresh();

    // These three ask first, if there are edits that have not been saved.
    void open(const std::string& path); // a job, a shader, a lesson or a course
    void close();
    void quit();

    void open_first(const std::string& path, std::optional<Purpose> wanted); // the command line's
    void reopen(const std::function<void(debugger::OpenOptions&)>& change);  // at the same line
    void reload();
    void use_optimised_code(bool optimised);
    void arrange_for(Purpose wanted);

    // These two throw an InputError.
    void open_course(const std::string& folder);
    void open_lesson(const std::string& path, size_t first_stop = 0);
    void go_to_stop(size_t index);
    void restart_exercise();

    bool select(std::string_view name); // false if no variable or register of that name has a value
    std::string selected_text() const;
    void showing_errors(const std::function<void()>& work); // in a dialog

    void edit(const std::string& path, unsigned line);
    bool edit_at(const InputError& error); // false if it is not in a text file, or other edits are in the way
    void save_and_rerun();
    void stop_editing();

    // The line or instruction that was clicked, or else the one that runs next.
    debugger::TrapSite cursor_or_next() const;

    debugger::Worker worker;
    debugger::Worker::Status status;
    debugger::Analyses analyses;
    bool is_analysing = false;     // as of the last refresh()
    debugger::OpenOptions options; // the command line's
    Settings settings;

    course::Course course; // on the start screen
    std::optional<Tour> tour;
    std::string exercises_folder; // for the student's copies. With none, exercises are opened where they are

    Purpose purpose = Purpose::step;
    Format format = Format::heat;
    unsigned lane = 0;
    std::optional<Selection> selection;
    std::optional<debugger::TrapSite> cursor;
    std::string image;                    // the one that is shown, unless it is the job's last
    std::optional<debugger::Pixel> pixel; // the lane's, or the last that was
    std::string pass;                     // whose changes are shown
    std::optional<Editing> editing;
    std::unique_ptr<Dialog> dialog;
    bool quits = false;

    // What one part of the window asks of the others. It holds for the frame after the one that asks.
    struct Requests {
        uint32_t lit_line = 0; // these two are indices into Code::lines
        uint32_t line = 0;     // to bring into view, as are the next two
        std::optional<uint32_t> instruction;
        std::string panel;
        std::string_view menu; // to open at the mouse
    };

    Requests asking;
    Requests asked;

    const driver::Buffer* shown_image() const;

private:
    // The job that was last asked for, which may have failed to open.
    struct Opening {
        enum class Kind : uint8_t { other_job, variant, changed_files };

        std::string path;
        debugger::OpenOptions options;
        Kind kind = Kind::other_job;
        std::optional<Purpose> purpose;
    };

    void start_opening(Opening opening, bool is_same_job = false);
    void take_open_error(const InputError& error);
    void take_new_job(const View* last);
    void take_changed_files();
    void follow_view(const View* last);
    void unless_unsaved(const std::function<void(State&)>& then);
    void save(const std::function<void(State&)>& then);

    void start_stop(size_t index);
    void arrive_at_stop();
    void start_marking();

    std::function<void()> on_change_;
    debugger::FileWatch watch_;
    Opening opening_;
    bool is_same_job_ = true;                       // as the analyses are of
    std::array<bool, 2> is_optimised_{false, true}; // in the first two arrangements, and in the last two
};

bool can_edit_at(const InputError& error);

}
