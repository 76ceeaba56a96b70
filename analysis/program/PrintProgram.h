// Prints the steps that the simulator runs.
#pragma once

#include "analysis/program/PreparedKernel.h"

namespace cudalint {

/// The name that the source gives to a buffer or parameter, or "object N".
std::string objectName(const KernelSource &source, llvm::ArrayRef<MemoryObject> objects, ObjectId id);

/// The program that computes addresses. Registers are "rN", except that known constants are shown as their values.
void printProgram(const PreparedKernel &kernel, llvm::raw_ostream &out);

const char *nameOfSync(SyncOp op);

} // namespace cudalint
