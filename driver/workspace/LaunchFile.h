// The file in which `validate --run` saves the launches that it saw, for runs without a GPU.
#pragma once

#include "core/Launch.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace cudalint {

llvm::Expected<std::vector<ObservedLaunch>> readLaunchFile(const std::string &path);
llvm::Error writeLaunchFile(const std::string &path, std::vector<ObservedLaunch> launches);

/// `newer`, and those of `older` that are of other kernels.
std::vector<ObservedLaunch> mergeLaunches(std::vector<ObservedLaunch> older, llvm::ArrayRef<ObservedLaunch> newer);

} // namespace cudalint
