#include "isa/object/libelf.hpp"
#include "isa/object/object_file.hpp"
#include "support/process.hpp"

#include <deque>
#include <map>

namespace lanewise::object {
namespace {

template <class T>
T* checked(T* result) {
    if (result == nullptr)
        throw std::logic_error(std::format("libelf: {}", elf_errmsg(-1)));
    return result;
}

template <class T>
void append(std::string& bytes, const T& item, size_t size = sizeof(T)) {
    bytes.append(reinterpret_cast<const char*>(&item), size);
}

// The object's own sections come first, then its symbols, the names, and last the relocations.
class ElfWriter {
public:
    explicit ElfWriter(const ObjectFile& object) : object_(object) {}

    std::string write() {
        write_header();
        for (const Section& section : std::span(object_.sections).subspan(1))
            add_section(section.name, {.sh_type = section.type, .sh_flags = section.flags}, section.alignment,
                        section.bytes);
        write_symbols();
        Elf_Data* names = add_section(".strtab", {.sh_type = SHT_STRTAB}, 1, {});
        for (uint32_t index = 1; index < object_.sections.size(); ++index) {
            if (!object_.sections[index].relocations.empty())
                write_relocations(index);
        }
        names->d_buf = names_.data();
        names->d_size = names_.size();
        if (elf_update(elf_.get(), ELF_C_WRITE) < 0)
            throw std::runtime_error("the object could not be laid out in memory");
        return file_.contents();
    }

private:
    void write_header() {
        elf_version(EV_CURRENT);
        elf_.reset(checked(elf_begin(file_.descriptor(), ELF_C_WRITE, nullptr)));
        Elf64_Ehdr& header = *checked(elf64_newehdr(elf_.get()));
        header.e_ident[EI_DATA] = ELFDATA2LSB;
        header.e_ident[EI_OSABI] = static_cast<uint8_t>(object_.os);
        header.e_ident[EI_ABIVERSION] = object_.abi_version;
        header.e_type = ET_REL;
        header.e_machine = EM_AMDGPU;
        header.e_version = EV_CURRENT;
        header.e_flags = object_.target.elf_machine;
        header.e_shstrndx = static_cast<Elf64_Half>(symbols_index_ + 1);
    }

    Elf64_Word add_name(std::string_view name) {
        const auto offset = static_cast<Elf64_Word>(names_.size());
        names_.append(name).push_back('\0');
        return offset;
    }

    // `bytes` must stay where they are until the file is written.
    Elf_Data* add_section(std::string_view name, Elf64_Shdr header, uint64_t alignment, std::string_view bytes) {
        header.sh_name = add_name(name);
        header.sh_addralign = alignment;
        Elf_Scn* section = checked(elf_newscn(elf_.get()));
        *checked(elf64_getshdr(section)) = header;
        Elf_Data* data = checked(elf_newdata(section));
        data->d_buf = const_cast<char*>(bytes.data());
        data->d_size = bytes.size();
        data->d_align = alignment;
        return data;
    }

    // A section's symbol has the section's own number, and local symbols must come before the others.
    void write_symbols() {
        std::string& table = tables_.emplace_back(sizeof(Elf64_Sym), '\0');
        for (size_t index = 1; index < object_.sections.size(); ++index)
            append(table, Elf64_Sym{.st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION),
                                    .st_shndx = static_cast<Elf64_Section>(index)});
        const auto add_symbols = [&](bool local) {
            for (const Symbol& symbol : object_.symbols) {
                if ((symbol.binding == STB_LOCAL) != local)
                    continue;
                symbol_numbers_[symbol.name] = table.size() / sizeof(Elf64_Sym);
                append(table,
                       Elf64_Sym{add_name(symbol.name),
                                 static_cast<uint8_t>(ELF64_ST_INFO(symbol.binding, symbol.type)), symbol.visibility,
                                 static_cast<Elf64_Section>(symbol.section), symbol.value, symbol.size});
            }
            return static_cast<Elf64_Word>(table.size() / sizeof(Elf64_Sym));
        };
        const Elf64_Word locals = add_symbols(true);
        add_symbols(false);
        add_section(
            ".symtab",
            {.sh_type = SHT_SYMTAB, .sh_link = symbols_index_ + 1, .sh_info = locals, .sh_entsize = sizeof(Elf64_Sym)},
            alignof(Elf64_Sym), table);
    }

    void write_relocations(uint32_t index) {
        const Section& section = object_.sections[index];
        const bool has_addends = object_.has_explicit_addends();
        const size_t entry_size = has_addends ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
        std::string& table = tables_.emplace_back();
        for (const auto& [offset, kind, symbol, addend] : section.relocations) {
            const uint64_t number = symbol.name.empty() ? symbol.section : symbol_numbers_.at(symbol.name);
            append(table, Elf64_Rela{offset, ELF64_R_INFO(number, static_cast<uint64_t>(kind->type)), addend},
                   entry_size);
        }
        add_section((has_addends ? ".rela" : ".rel") + section.name,
                    {.sh_type = static_cast<Elf64_Word>(has_addends ? SHT_RELA : SHT_REL),
                     .sh_flags = SHF_INFO_LINK,
                     .sh_link = symbols_index_,
                     .sh_info = index,
                     .sh_entsize = entry_size},
                    alignof(Elf64_Rela), table);
    }

    const ObjectFile& object_;
    const Elf64_Word symbols_index_ = static_cast<Elf64_Word>(object_.sections.size());
    MemoryFile file_; // libelf writes only to a file
    ElfHandle elf_{nullptr, elf_end};
    std::string names_{'\0'};
    std::deque<std::string> tables_;
    std::map<std::string_view, uint64_t> symbol_numbers_;
};

}

std::string write_elf(const ObjectFile& object) { return ElfWriter(object).write(); }

}
