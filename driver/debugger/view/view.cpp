#include "driver/debugger/view/view.hpp"

#include "driver/paths.hpp"
#include "isa/si/printer.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::debugger {
namespace {

constexpr uint64_t furthest_look = 4096; // through a wave's history, in steps

template <class Change>
void for_each_row(View& view, const Access& access, Change change) {
    for (unsigned i = 0; i < access.count; ++i) {
        if (const RowView* row = view.find(access.first + i))
            change(view.rows[size_t(row - view.rows.data())]);
    }
}

bool is_mask_register(Place place) {
    return std::ranges::any_of(std::array{si::vcc_lo, si::vcc_hi, si::exec_lo, si::exec_hi},
                               [&](si::Operand half) { return place == Place::scalar(half.code()); });
}

bool writes_vector(const Instruction& instruction) {
    return std::ranges::any_of(instruction.accesses,
                               [](const Access& each) { return each.writes && each.first.has_lanes(); });
}

// A register takes its note, and a float its type, from the instruction that last wrote it.
void label_registers(View& view) {
    std::vector<bool> is_labelled(view.rows.size());
    const uint64_t step = view.now->moment.step;
    for (uint64_t back = 1; back <= furthest_look && view.wave_history().at(step - back); ++back) {
        const Instruction& writer = view.code().instructions[view.wave_history().at(step - back)->instruction];
        for (const Access& access : writer.accesses) {
            if (!access.writes || access.pick == Access::Pick::register_)
                continue;
            for_each_row(view, access, [&](RowView& row) {
                const auto index = size_t(&row - view.rows.data());
                if (is_labelled[index])
                    return;
                is_labelled[index] = true;
                const bool is_result = access.first.has_lanes() || !writes_vector(writer); // or else it is a carry
                const bool is_passing =
                    access.first == Place::scalar(si::scc.code()) || access.first.number >= sim::rows::pv;
                row.note = is_result && !is_passing ? writer.parts[access.part].computes : "";
                row.type = access.type == ValueType::f32    ? access.type
                           : access.type == ValueType::mask ? ValueType::bits
                                                            : row.type;
                row.starts_mask = access.type == ValueType::mask && !writer.loads_late &&
                                  row.row->place == access.first && access.first.number < si::max_sgprs;
            });
        }
    }
}

// The first arm's mask is made before all that lie within that arm, and the second's after them.
uint32_t other_arm(std::span<const DebugInfo::Mask> masks, uint32_t id) {
    using enum DebugInfo::Mask::Kind;
    const bool is_first = masks[id].kind == and_;
    uint32_t other = id;
    do
        other += is_first ? 1 : -1;
    while (masks[other].a != masks[id].a || masks[other].kind != (is_first ? and_not : and_));
    return other;
}

// Those at the start of the line's latest visit, before it can have switched any off.
void find_line_lanes(View& view) {
    view.line_lanes.assign(view.code().lines.size(), std::nullopt);
    const WaveHistory& history = view.wave_history();
    const uint64_t now = view.now->moment.step;
    uint32_t line = 0;
    for (uint64_t step = std::max(history.first_step, now - std::min(now, furthest_look));
         step <= now && history.at(step); ++step) {
        const Instruction& instruction = view.code().instructions[history.at(step)->instruction];
        if (instruction.own_line() != 0 && instruction.line != line)
            view.line_lanes[line = instruction.line] = history.at(step)->exec;
        line = instruction.repeats_line ? 0 : line;
    }
}

// A mask is seen in EXEC while code runs under it. One arm of an `if` also tells what the other has, even if that has
// no code or is jumped over.
void find_mask_lanes(View& view) {
    using enum DebugInfo::Mask::Kind;
    const std::vector<DebugInfo::Mask>& masks = view.code().program->debug.masks;
    view.mask_lanes.assign(masks.size(), std::nullopt);
    view.mask.reset();
    const WaveHistory& history = view.wave_history();
    const uint64_t now = view.now->moment.step;
    for (uint64_t step = std::max(history.first_step, now - std::min(now, furthest_look));
         step <= now && history.at(step); ++step) {
        const Instruction& instruction = view.code().instructions[history.at(step)->instruction];
        if (!instruction.explanation || !instruction.explanation->predication.mask ||
            instruction.flow == Instruction::Flow::steers || instruction.mode == Instruction::Mode::whole_wave)
            continue;
        const uint32_t id = *(view.mask = instruction.explanation->predication.mask);
        const LaneMask lanes = *(view.mask_lanes[id] = history.at(step)->exec);
        if (const DebugInfo::Mask& mask = masks[id];
            (mask.kind == and_ || mask.kind == and_not) && view.mask_lanes[mask.a])
            view.mask_lanes[other_arm(masks, id)] = *view.mask_lanes[mask.a] & ~lanes;
    }
}

std::string describe_pick(const Access& access, const Code& code, const WaveState& state) {
    const std::string name = code.register_name(access.first, access.count);
    if (access.pick == Access::Pick::first_lane)
        return std::format("{} of {}, {}", format_lanes(access.lanes), name,
                           state.exec() == 0 ? "since none is active" : "the first that is active");
    if (access.pick == Access::Pick::lane)
        return std::format("{} of {}", format_lanes(access.lanes), name);
    const auto index = int32_t(state.read(*access.selector, unsigned(std::countr_zero(access.lanes))));
    return std::format("{} ({} is {})", name, code.name_of(*access.selector), index);
}

void mark_picks(View& view, const Instruction& instruction, const WaveState& state, std::string_view verb) {
    constexpr size_t most_named = 4;
    std::vector<Access> accesses;
    resolve(instruction.accesses, state, accesses);
    std::vector<std::string> picks;
    for (const Access& access : accesses) {
        if (access.pick == Access::Pick::nothing)
            continue;
        for_each_row(view, access, [&](RowView& row) { row.picked |= access.lanes; });
        if (picks.size() <= most_named)
            picks.push_back(picks.size() == most_named ? "..." : describe_pick(access, view.code(), state));
    }
    if (!picks.empty())
        view.pick = std::format("{} {}.", verb, join(picks, ", "));
}

std::string effect_of(const sim::InFlight& operation) {
    std::vector<std::string> names;
    for (const si::RegisterRange range : operation.guarded)
        names.push_back(print(range));
    if (names.empty())
        return operation.event == si::Event::message ? "sends" : "stores";
    return (counter_of(operation.event) == si::Counter::exp ? "reads " : "loads ") + join(names, ", ");
}

}

unsigned Clock::counter(si::Counter which) const {
    unsigned count = 0;
    for (const Flight& flight : in_flight)
        count += flight.counter == which ? flight.amount : 0;
    return count;
}

const Instruction* View::last() const {
    const WaveHistory::Sample* sample = wave_history().at(now->moment.step - 1);
    return sample ? &code().instructions[sample->instruction] : nullptr;
}

uint32_t View::line() const {
    uint32_t found = next().line;
    for (uint64_t step = now->moment.step - 1; found == 0 && code().has_lines() && wave_history().at(step); --step)
        found = code().instructions[wave_history().at(step)->instruction].line;
    return found;
}

const RowView* View::find(std::string_view name) const {
    const auto found = std::ranges::find_if(
        rows, [&](const RowView& row) { return row.name == name || row.name.starts_with(std::string(name) + "."); });
    return found == rows.end() ? nullptr : &*found;
}

const RowView* View::find(Place place) const {
    const LaneRow* row = now->find(place);
    return row ? &rows[size_t(row - now->rows.data())] : nullptr;
}

void View::annotate() {
    rows.clear();
    rows.reserve(now->rows.size());
    pick.clear();
    for (const LaneRow& row : now->rows) {
        RowView& shown =
            rows.emplace_back(RowView{&row, code().name_of(row.place), "",
                                      row.place.is_register() ? apparent_type(row.values, row.known) : ValueType::bits,
                                      changed_lanes(row, *before)});
        if (is_mask_register(row.place))
            shown.type = ValueType::bits;
        if (row.place.kind == Place::Kind::variable) {
            const VariableScalar& variable = code().variables[row.place.number];
            shown.type = variable.type;
            shown.note = variable.function == "main" ? "" : variable.function;
        }
    }
    label_registers(*this);
    find_line_lanes(*this);
    find_mask_lanes(*this);
    if (now->has_ended())
        return;
    std::vector<Access> accesses;
    resolve(next().accesses, *now, accesses);
    for (const Access& access : accesses)
        for_each_row(*this, access, [&](RowView& row) { (access.writes ? row.written : row.read) |= access.lanes; });
    mark_picks(*this, next(), *now, "It picks");
    if (pick.empty() && before->moment.step + 1 == now->moment.step)
        mark_picks(*this, code().at(before->progress().pc), *before, "The last instruction picked");
}

std::optional<Place> View::first_store() const {
    if (const auto [changed, old] = std::ranges::mismatch(now->lds, before->lds); changed != now->lds.end())
        return Place{Place::Kind::lds, uint64_t(changed - now->lds.begin())};
    const std::optional<uint64_t> address = now->memory->first_difference(*before->memory);
    return address ? std::optional(Place{Place::Kind::memory, *address}) : std::nullopt;
}

std::vector<Pending> View::pending() const {
    std::vector<Pending> all;
    const std::optional<si::WaitCounts> limits = next().waits_for;
    for (const sim::InFlight& operation : now->details.in_flight) {
        const si::Counter counter = counter_of(operation.event);
        all.push_back({&code().at(operation.address), counter, effect_of(operation), operation.followers,
                       limits && operation.followers >= (*limits)[counter]});
    }
    return all;
}

std::vector<OperandValue> View::operands(const Instruction& instruction, size_t part, unsigned lane) const {
    std::vector<Access> accesses;
    resolve(instruction.accesses, *now, accesses);
    std::vector<OperandValue> values;
    for (const Access& access : accesses) {
        const bool picks_lane = access.pick == Access::Pick::lane || access.pick == Access::Pick::first_lane;
        const bool is_other_lanes = access.selector && access.selector->has_lanes() && !has_lane(access.lanes, lane);
        const RowView* row = find(access.first);
        if (access.part != part || is_other_lanes || !row)
            continue;
        const unsigned shown = picks_lane ? unsigned(std::countr_zero(access.lanes)) : lane;
        const bool is_pair = access.type == ValueType::mask || access.type == ValueType::f64;
        std::vector<std::string> texts;
        for (unsigned i = 0; i < (is_pair ? 1U : access.count); ++i) {
            const RowView* each = find(access.first + i);
            const ValueType type = access.type == ValueType::bits && each ? each->type : access.type;
            texts.push_back(format_value(now->read_as(access.first + i, shown, type), type));
        }
        values.push_back({code().register_name(access.first, access.count), access.writes, join(texts, " "),
                          has_lane(row->row->in_flight, shown) ? "in flight"
                          : picks_lane                         ? format_lanes(access.lanes)
                                                               : row->note});
    }
    return values;
}

const Instruction* View::nearest_group() const {
    for (const uint64_t stride : {uint64_t{1}, ~uint64_t{0}}) {
        for (uint64_t look = stride == 1 ? 0 : 1; look < furthest_look; ++look) {
            const WaveHistory::Sample* sample = wave_history().at(now->moment.step + look * stride);
            if (!sample)
                break;
            if (const Instruction& instruction = code().instructions[sample->instruction]; instruction.is_group)
                return &instruction;
        }
    }
    return nullptr;
}

std::optional<Moment> View::next_to_reach(Instruction::Reaches least, Direction direction) const {
    for (Moment moment = now->moment;;) {
        moment.step += direction == Direction::forward ? 1 : -1;
        const WaveHistory::Sample* sample = wave_history().at(moment.step);
        if (!sample)
            return std::nullopt;
        if (code().instructions[sample->instruction].reaches >= least)
            return moment;
    }
}

FrameQuery View::query_over_frame(Place place, ValueType type, const std::string& name) const {
    constexpr size_t longest_vector = 4;
    FrameQuery query{size_t(&step() - debuggee->steps().data()), {place}, {type}, std::nullopt, name};
    if (place.kind == Place::Kind::variable) {
        const uint32_t variable = code().variables[place.number].variable;
        if (const auto scalars = code().scalars_of(variable); scalars.size() <= longest_vector) {
            query = {.step = query.step, .title = code().program->debug.variables[variable].type.name};
            for (size_t index = 0; index < scalars.size(); ++index) {
                query.places.push_back({Place::Kind::variable, code().first_scalar_of(variable) + index});
                query.types.push_back(scalars[index].type);
            }
        }
    }
    query.address = now->has_ended() ? std::nullopt : std::optional(next().address);
    query.title += query.address ? " at " + describe(site_of(code(), next())) : " at the end";
    return query;
}

std::string missing_source_advice(const Debuggee::Step& step) {
    if (driver::extension_of(step.shader->path).starts_with(".spv"))
        return "This SPIR-V has no line information, so only its machine code can be shown. Compile it with "
               "`glslangValidator -g`, `glslc -g` or `dxc -spirv -Zi`, and do not strip it; or open the GLSL itself.";
    return "This code has no line table, so only its machine code can be shown. Open the source or the assembly that "
           "it was made from, or compile it with line tables, as `clang -gline-tables-only` does.";
}

AtLine parse_line(std::string_view text, const View& view) {
    const size_t colon = text.rfind(':');
    const auto line = uint32_t(driver::parse_count(text.substr(colon == text.npos ? 0 : colon + 1), 1, UINT32_MAX));
    if (colon == text.npos && !view.code().has_lines())
        throw InputError({}, "this code has no source lines");
    if (colon == text.npos)
        return {view.code().files[0].path, line};
    const std::string name(text.substr(0, colon));
    std::vector<std::string_view> known;
    for (const Debuggee::Step& step : view.debuggee->steps()) {
        for (const SourceFile& file : step.code->files) {
            if (file.path.ends_with("/" + name) || driver::same_file(file.path, name))
                return {file.path, line};
            known.push_back(file.path);
        }
    }
    driver::fail_unknown({}, "source file", name, known);
}

}
