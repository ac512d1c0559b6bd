// Labels, assignments and instructions. The text is read again for as long as that teaches more about its symbols.
#include "isa/assembly/directives.hpp"
#include "isa/assembly/header_symbols.hpp"
#include "isa/assembly/macros.hpp"
#include "support/blame.hpp"
#include "support/text.hpp"

namespace lanewise::assembly {
namespace {

constexpr unsigned max_passes = 16;

class Pass {
public:
    Pass(Reader& reader, Dialect& dialect, const Target& target) : in_(reader), dialect_(dialect), out_(target) {}

    void run(bool last) {
        in_.go_to(0);
        in_.symbols.start_pass(last);
        dialect_.start(in_);
        macros_.read_all();
        dialect_.finish(out_);
    }

    Program result() {
        Program program = out_.finish(std::move(program_), in_.symbols);
        program.debug.files = in_.files();
        return program;
    }

private:
    void statement() {
        in_.here = out_.here();
        while (in_.peek(1).is(":") && !dialect_.is_prefix(in_.peek()))
            label();
        if (in_.at_end_of_line())
            return;
        const Location where = in_.where(in_.peek());
        blaming(where, [&] {
            if (in_.peek(1).is("="))
                assignment();
            else if (!macros_.read())
                emit(where);
        });
    }

    void emit(const Location& where) {
        const Value start = out_.here();
        if (in_.peek().text.starts_with('.'))
            directive();
        else
            instruction();
        if (out_.here().section == start.section && out_.here().number != start.number)
            out_.add_line(start, in_.file_index(where.file), where.line);
    }

    void instruction() {
        if (!out_.section().is_code())
            throw InputError({}, "an instruction must be in a section of code, such as .text, and not in {}",
                             out_.section().name);
        if (in_.here.number % 4 != 0)
            throw InputError({}, "an instruction must start at a multiple of 4 bytes; put .p2align 2 before it");
        dialect_.read_instruction(in_, out_);
    }

    void label() {
        const bool is_numeric = in_.peek().text.find_first_not_of("0123456789") == std::string_view::npos;
        const Token& name = is_numeric ? in_.take() : in_.take_name("a label's name");
        in_.expect(":");
        in_.symbols.define_label(name, out_.here(), in_);
        if (!is_numeric)
            out_.add_label(name.text);
    }

    void assignment() {
        if (in_.peek().text.starts_with(header_prefix))
            return header_value();
        const Token& name = in_.take_name("a symbol's name");
        if (!in_.accept("="))
            in_.expect(",");
        in_.symbols.assign(name, in_.expression(), in_);
    }

    void header_value() {
        std::vector<std::string_view> names;
        for (const HeaderSymbol& symbol : header_symbols())
            names.push_back(symbol.name);
        const Token& name = in_.peek();
        const HeaderSymbol& symbol = header_symbols()[in_.take_one_of(names, "header symbol")];
        if (!in_.accept("="))
            in_.expect(",");
        const Token& start = in_.peek();
        const Value value = in_.expression();
        symbol.set(program_.header, static_cast<uint32_t>(in_.in_range(value, start, 0, UINT32_MAX, symbol.name)));
        in_.symbols.assign(name, value, in_);
    }

    void directive() {
        const Token& name = in_.take();
        if (name.is(".set") || name.is(".equ"))
            return assignment();
        if (directives_.read(name) || dialect_.read_directive(name, in_, out_))
            return;
        std::vector<std::string_view> names{".set", ".equ"};
        for (const auto& more : {Directives::names(), Macros::names(), dialect_.directive_names()})
            names.append_range(more);
        throw InputError(in_.where(name), "the directive '{}' is not supported; the nearest supported one is '{}'",
                         name.text, nearest_name(name.text, names));
    }

    Reader& in_;
    Dialect& dialect_;
    Output out_;
    Directives directives_{in_, out_, dialect_.padding_word()};
    Macros macros_{in_, [this] { statement(); }};
    Program program_;
};

}

Program assemble(std::string_view text, const std::string& file, const Target& target, Dialect& dialect) {
    Reader reader(text, file);
    reader.file_index(file);
    size_t known_before = 0;
    for (unsigned number = 1;; ++number) {
        const size_t known = reader.symbols.known_count();
        Pass pass(reader, dialect, target);
        pass.run(number > 1 && (number == max_passes || reader.symbols.all_known() || known == known_before));
        if (!reader.symbols.guessed())
            return blaming({file}, [&] { return pass.result(); });
        known_before = known;
    }
}

}
