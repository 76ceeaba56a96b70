// Sends reports and baselines to their files.
#pragma once

#include "driver/cli/Options.h"
#include "driver/engine/Report.h"

#include <llvm/Support/JSON.h>

namespace cudalint {

/// Fails where a report could not be saved, so that a long run is not lost at its end, or would replace an input.
llvm::Error checkOutputs(const Options &options);
/// Fails where an output would replace a file that the parser read, whatever its name.
llvm::Error checkOutputs(const Options &options, const Report &report);

/// "-" is standard output. A regular file is replaced only once the new text is whole.
llvm::Error writeFile(const std::string &path, llvm::function_ref<void(llvm::raw_ostream &)> write,
                      bool appends = false);

/// GitHub's annotations come with a page for the step's summary, where the runner asks for one.
llvm::Error writeReport(const Output &output, const Options &options, const Report &report, Sources &sources,
                        const llvm::json::Value &shard);

/// Saves the findings as a baseline, which then hides them.
llvm::Error moveToBaseline(Report &report, Sources &sources, const std::string &path);

} // namespace cudalint
