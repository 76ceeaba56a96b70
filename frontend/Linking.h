// Brings into a file's IR the device functions that its kernels call and other files define.
#pragma once

#include "frontend/UnitCode.h"

#include <list>

namespace cudalint {

class Linking {
public:
  Linking(const TranslationUnit &unit, llvm::LLVMContext &context);

  /// That of the file itself.
  UnitCode &own() { return files_.front(); }
  /// Asks for the IR of the kernel and of all that it reaches in any file, and describes them together. A function that
  /// no file or several files define, or that does not parse, stays among `KernelSource::undefinedCallees`.
  KernelSource addKernel(const Closure &closure);
  /// The names, as written, of the functions that no file defines.
  const std::set<std::string> &undefinedNames() const { return undefinedNames_; }
  /// One module for all the files. Call it once.
  std::unique_ptr<llvm::Module> generate();

private:
  unsigned variableCount_ = 0;
  std::list<UnitCode> files_;
  std::set<std::string> undefinedNames_;
};

} // namespace cudalint
