#include "validation/tools/Cubin.h"

#include "core/Files.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/Regex.h>

namespace cudalint {
namespace {

using namespace llvm;

std::string withoutHiddenScopes(std::string name) {
  const Regex hidden(R"((\(anonymous namespace\)|_INTERNAL_[A-Za-z0-9_]*)::)");
  while (hidden.match(name))
    name = hidden.sub("", name);
  return name;
}

std::string signatureOf(const std::string &symbol) { return withoutHiddenScopes(demangle(symbol)); }

/// Reads the section `.nv.info`, and returns the sizes by the index of the function's symbol. Each record has a format,
/// an attribute and two bytes that hold a value or, in one format, the length of what follows.
std::map<uint32_t, uint32_t> stackFramesIn(ArrayRef<uint8_t> info) {
  constexpr uint8_t kSized = 4, kFrameSize = 0x11;
  constexpr size_t kHeader = 4, kWord = 4;
  std::map<uint32_t, uint32_t> frames;
  while (info.size() >= kHeader) {
    const size_t length =
        std::min<size_t>(info[0] == kSized ? support::endian::read16le(&info[2]) : 0, info.size() - kHeader);
    if (info[1] == kFrameSize && length == 2 * kWord)
      frames[support::endian::read32le(&info[kHeader])] = support::endian::read32le(&info[kHeader + kWord]);
    info = info.drop_front(kHeader + length);
  }
  return frames;
}

} // namespace

std::string sourceNameOf(const std::string &symbol) {
  ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(symbol.c_str()) || !demangler.isFunction())
    return signatureOf(symbol);
  const std::unique_ptr<char, decltype(&std::free)> name(demangler.getFunctionName(nullptr, nullptr), &std::free);
  return withoutHiddenScopes(name.get());
}

Expected<Cubin> Cubin::read(const std::string &path) {
  Cubin cubin;
  if (Error error = readWholeFile(path).moveInto(cubin.image_))
    return error;
  auto file = object::ELF64LEFile::create(cubin.image_);
  auto sections = file ? file->sections() : file.takeError();
  if (!sections)
    return sections.takeError();
  std::map<uint32_t, uint32_t> frames;
  std::vector<StringRef> symbolNames;
  for (const auto &section : *sections) {
    StringRef name = expectedToOptional(file->getSectionName(section)).value_or("");
    const auto contents = [&] {
      return expectedToOptional(file->getSectionContents(section)).value_or(ArrayRef<uint8_t>());
    };
    if (name == ".nv.info")
      frames = stackFramesIn(contents());
    else if (name.consume_front(".text."))
      cubin.code_[name.str()] = toStringRef(contents());
    else if (name.consume_front(".nv.shared."))
      cubin.sharedBytes_[name.str()] = section.sh_size;
    if (section.sh_type != ELF::SHT_SYMTAB)
      continue;
    const StringRef names = expectedToOptional(file->getStringTableForSymtab(section)).value_or("");
    auto symbols = file->symbols(&section);
    if (!symbols)
      return symbols.takeError();
    for (const auto &symbol : *symbols) {
      symbolNames.push_back(expectedToOptional(symbol.getName(names)).value_or(""));
      if (symbol.getType() != ELF::STT_SECTION)
        cubin.symbols_.push_back(symbolNames.back().str());
    }
  }
  for (const auto &[index, bytes] : frames)
    if (index < symbolNames.size())
      cubin.stackBytes_[symbolNames[index].str()] = bytes;
  return cubin;
}

std::optional<std::string> findSymbol(ArrayRef<std::string> symbols, const std::string &symbol) {
  if (is_contained(symbols, symbol))
    return symbol;
  // The compilers also mangle some dependent parameter types differently, so a name that is unique is enough.
  for (const auto nameOf : {signatureOf, sourceNameOf}) {
    const std::string wanted = nameOf(symbol);
    const auto matches = [&](const std::string &each) { return nameOf(each) == wanted; };
    if (count_if(symbols, matches) == 1)
      return *find_if(symbols, matches);
  }
  return std::nullopt;
}

uint64_t Cubin::sharedBytesOf(const std::string &symbol) const {
  const auto found = sharedBytes_.find(find(symbol).value_or(""));
  return found == sharedBytes_.end() ? 0 : found->second;
}

uint64_t Cubin::stackBytesOf(const std::string &symbol) const {
  const auto found = stackBytes_.find(find(symbol).value_or(""));
  return found == stackBytes_.end() ? 0 : found->second;
}

std::string Cubin::codeOf(const std::string &symbol) const {
  const auto found = code_.find(find(symbol).value_or(""));
  return found == code_.end() ? "" : found->second;
}

} // namespace cudalint
