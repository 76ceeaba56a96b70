// What the source says about one kernel instantiation and its IR does not: names, declarations and intent.
#pragma once

#include "core/SourcePlace.h"

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace cudalint {

/// The front end annotates each local variable with this prefix and its index in `KernelSource::variables`.
constexpr const char *kVariableAnnotation = "cudalint.variable.";

struct SharedDeclaration {
  std::string symbol; ///< The name of its IR global.
  std::string name;
  SourcePlace place;                  ///< No line when a library declares it.
  uint64_t elementBytes = 0;          ///< Of the innermost element of an array, or of the whole variable.
  std::vector<uint64_t> innerExtents; ///< Of all dimensions but the first.
  bool isArray = false;
  bool isDynamic = false;
  bool mayBeUnused = false;
};

struct LocalVariable {
  std::string name;
  SourcePlace place;
  bool mayBeUnused = false; ///< Marked so, or in a helper whose other callers may need it.
};

/// A number or a pointer that a kernel takes: a parameter, or a field of a struct that is passed by value.
struct ScalarArgument {
  std::string name; ///< Such as "rows" or "params.rows".
  unsigned parameter = 0;
  uint64_t offset = 0;

  /// A field also goes by its offset, as in "params+16".
  bool hasName(const std::string &given) const {
    const size_t dot = name.find('.');
    return given == name || (dot != std::string::npos && given == name.substr(0, dot) + "+" + std::to_string(offset));
  }
};

struct Parameter {
  std::string name;
  SourcePlace place;
  bool isPointer = false;
  bool isMentioned = true; ///< Anywhere in the kernel's text, in every instantiation and preprocessor branch.
};

/// A `double` literal that makes a `float` computation run in `double`.
struct Promotion {
  SourcePlace place;
  std::string literal;
};

struct KernelSource {
  std::string name;          ///< As written, without scope or template arguments.
  std::string instantiation; ///< With template arguments.
  std::string symbol;        ///< Mangled.
  SourcePlace place;
  std::vector<Parameter> parameters;
  std::vector<ScalarArgument> integers, otherScalars;
  std::vector<SharedDeclaration> buffers;
  std::map<unsigned, LocalVariable> variables;
  /// Each mention of a variable that points into a part of dynamic shared memory, with the name of that part.
  std::map<SourcePlace, std::string> carvedNames;
  std::vector<Promotion> promotions;
  std::vector<std::string> undefinedCallees; ///< Symbols of the user's functions that have no body in this file.
  /// The real path of each of the user's files, by its name in the debug locations. Other files are libraries.
  std::map<std::string, std::string, std::less<>> userFiles;
  /// The functions in which no finding is placed, by the line of their names. Columns are 0.
  std::set<SourcePlace> passedHelpers;
  unsigned maxThreads = 0; ///< From `__launch_bounds__`, or 0.
  /// A preprocessor or compile-time condition removes some of its code, so what is dead here may be live elsewhere.
  bool hasDisabledCode = false;
  bool isUnused = false; ///< No other file can launch it, and nothing in its own names it.
  bool hasGuessedTemplateArguments = false;
  bool hasGuessedTemplateNumbers = false; ///< Some of those are numbers, and not types.
};

} // namespace cudalint
