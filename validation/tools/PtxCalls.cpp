#include "validation/tools/PtxCalls.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace cudalint {
namespace {

using namespace llvm;

/// The types of the result and the parameters, from the text of a declaration or a call's prototype.
std::string signatureOf(StringRef declaration) {
  const Regex part(R"([()]|\.[bufs][0-9]+|\[[0-9]+\])");
  std::string signature;
  for (SmallVector<StringRef, 1> found; part.match(declaration, &found);
       declaration = declaration.substr(found[0].end() - declaration.begin()))
    signature += found[0];
  // A prototype writes no result as `()`.
  return StringRef(signature).starts_with("()(") ? signature.substr(2) : signature;
}

/// The text from that row up to the end of its statement, or to a function's body.
std::string statementAt(ArrayRef<StringRef> rows) {
  const auto *last = find_if(rows, [](StringRef row) { return row.find_first_of(";{") != StringRef::npos; });
  return join(rows.take_front(last - rows.begin() + 1), "");
}

} // namespace

Expected<std::string> withCallees(StringRef ptx) {
  const Regex function(R"(^(\.[a-z]+ +)*\.func +(\([^)]*\) *)?([^ (]+))");
  const Regex variable(R"((\.global|\.const) .*\.u64 ([^ []+)[^=]*= \{?([^,;} ]+))");
  const Regex target("%rd[0-9]+");
  SmallVector<StringRef> rows, parts;
  ptx.split(rows, '\n');
  std::map<StringRef, std::string> signatures;
  std::map<std::string, std::pair<StringRef, StringRef>> holders; // By signature: a variable's space and name.
  std::string result;
  bool hasCalls = false, hasCallees = false;
  for (const auto [index, row] : enumerate(rows)) {
    const ArrayRef<StringRef> rest = ArrayRef(rows).drop_front(index);
    if (row.starts_with(".") && function.match(row, &parts)) {
      signatures[parts[3]] = signatureOf(statementAt(rest));
    } else if (row.starts_with(".") && variable.match(row, &parts) && signatures.contains(parts[3])) {
      holders.try_emplace(signatures[parts[3]], parts[1], parts[2]);
    } else if (row.contains(".callprototype")) {
      hasCalls = true;
      const std::string call = statementAt(rest.drop_front());
      if (const auto holder = holders.find(signatureOf(row)); holder != holders.end() && target.match(call, &parts)) {
        result += formatv("ld{0}.u64 {1}, [{2}];\n", holder->second.first, parts[0], holder->second.second);
        hasCallees = true;
      }
    }
    result += row.str() + "\n";
  }
  if (hasCalls && !hasCallees)
    return createStringError("it calls a function through a pointer, and no __device__ variable holds one that fits");
  return result;
}

} // namespace cudalint
