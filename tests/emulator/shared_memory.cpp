// Gives each block its own shared memory. __shared__ variables are ordinary statics, which ASan guards, so a
// block takes their contents with it when it pauses. The tag that language.h gives them shows in the
// program's own symbol table.
#include "emulator.h"
#include <fstream>
#include <link.h>
#include <map>
#include <string_view>
#include <sys/auxv.h>
#include <vector>

namespace emulator {
namespace {

struct Symbol {
  std::string name;
  char *at;
  size_t bytes;
};

struct Symbols {
  std::vector<Symbol> shared;
  std::map<const void *, std::string> functions;
};

template <class T> std::vector<T> read_array(std::ifstream &file, size_t offset, size_t bytes) {
  std::vector<T> items(bytes / sizeof(T));
  file.seekg(static_cast<std::streamoff>(offset));
  if (!file.read(reinterpret_cast<char *>(items.data()), static_cast<std::streamsize>(bytes)))
    fault("cannot read the program's symbols");
  return items;
}

Symbols read_symbols() {
  std::ifstream file("/proc/self/exe", std::ios::binary);
  const auto header = read_array<ElfW(Ehdr)>(file, 0, sizeof(ElfW(Ehdr)))[0];
  const auto sections = read_array<ElfW(Shdr)>(file, header.e_shoff, header.e_shnum * sizeof(ElfW(Shdr)));
  char *base = reinterpret_cast<char *>(getauxval(AT_ENTRY) - header.e_entry); // NOLINT(*-int-to-ptr)
  Symbols found;
  for (const auto &section : sections) {
    if (section.sh_type != SHT_SYMTAB) continue;
    const auto names =
        read_array<char>(file, sections[section.sh_link].sh_offset, sections[section.sh_link].sh_size);
    for (const auto &symbol : read_array<ElfW(Sym)>(file, section.sh_offset, section.sh_size)) {
      const std::string_view name = &names[symbol.st_name];
      if (name.substr(0, 2) != "_Z") continue;
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC)
        found.functions.emplace(base + symbol.st_value, name);
      else if (name.find("B15emulator_shared") != std::string_view::npos)
        found.shared.push_back({std::string(name), base + symbol.st_value, symbol.st_size});
    }
  }
  for (const Symbol &variable : found.shared) std::memset(variable.at, POISON, variable.bytes);
  return found;
}

const Symbols &symbols() {
  static const Symbols all = read_symbols();
  return all;
}

void *running_dynamic = nullptr;

bool is_poison(const Symbol &variable) {
  return static_cast<unsigned char>(*variable.at) == POISON &&
         std::memcmp(variable.at, variable.at + 1, variable.bytes - 1) == 0;
}

} // namespace

// Counts what the kernel declares itself: a static of function _Zf is named _ZZfE and its own name.
size_t static_shared_bytes(const void *kernel) {
  const auto function = symbols().functions.find(kernel);
  if (function == symbols().functions.end()) return 0;
  const std::string prefix = "_ZZ" + function->second.substr(2) + "E";
  size_t bytes = 0;
  for (const Symbol &variable : symbols().shared)
    if (variable.name.compare(0, prefix.size(), prefix) == 0) bytes += variable.bytes;
  return bytes;
}

SharedMemory::SharedMemory(size_t dynamic_bytes) {
  void *memory = nullptr;
  if (posix_memalign(&memory, 16, dynamic_bytes)) fault("no memory for shared memory");
  if (dynamic_bytes) std::memset(memory, POISON, dynamic_bytes);
  dynamic.reset(memory);
}

// Between blocks every variable holds poison, so only those that this block wrote need copying.
void SharedMemory::enter() const {
  running_dynamic = dynamic.get();
  for (const auto &[at, contents] : written) contents.copy(at, contents.size());
}

void SharedMemory::leave() {
  written.clear();
  for (const Symbol &variable : symbols().shared) {
    if (is_poison(variable)) continue;
    written.emplace_back(variable.at, std::string(variable.at, variable.bytes));
    std::memset(variable.at, POISON, variable.bytes);
  }
}

void *dynamic_shared() { return running_dynamic; }

} // namespace emulator
