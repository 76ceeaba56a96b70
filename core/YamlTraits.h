// The YAML forms that the spec file and the file of launches share.
#pragma once

#include "core/Launch.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLTraits.h>

template <> struct llvm::yaml::ScalarTraits<cudalint::Dim3> {
  static void output(const cudalint::Dim3 &shape, void *, raw_ostream &out) { out << shape.text(); }
  static StringRef input(StringRef text, void *, cudalint::Dim3 &shape) {
    SmallVector<StringRef, 3> parts;
    text.split(parts, 'x');
    const bool isValid =
        parts.size() <= 3 && all_of(zip(parts, std::array{&shape.x, &shape.y, &shape.z}), [](auto part) {
          return to_integer(std::get<0>(part), *std::get<1>(part), 10) && *std::get<1>(part) > 0;
        });
    return isValid ? "" : "expected a shape such as 256 or 32x8";
  }
  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
};

namespace cudalint {

/// Returns false for another version, whose other keys may mean something else.
inline bool mapVersion(llvm::yaml::IO &io, unsigned &version, unsigned known) {
  io.mapRequired("version", version);
  if (io.error() || version == known)
    return true;
  io.setError("this cudalint reads version " + llvm::Twine(known) + " of the format");
  return false;
}

/// The error is the first one, after its line number.
template <typename Record> llvm::Expected<Record> parseYaml(llvm::StringRef text) {
  std::string problem;
  const auto remember = [](const llvm::SMDiagnostic &diagnostic, void *first) {
    if (auto &message = *static_cast<std::string *>(first); message.empty())
      message = "line " + std::to_string(diagnostic.getLineNo()) + ": " + diagnostic.getMessage().str();
  };
  llvm::yaml::Input in(text, nullptr, remember, &problem);
  if (text.trim().empty())
    return llvm::createStringError("it is empty");
  Record record;
  in >> record;
  if (in.error())
    return llvm::createStringError(problem.empty() ? in.error().message() : problem);
  return record;
}

} // namespace cudalint
