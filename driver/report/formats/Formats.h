// The report formats.
#pragma once

#include "driver/report/formats/Presentation.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// Compiler-style, in colour if the stream has colours enabled.
void writeText(const Report &report, Sources &sources, bool showsBanks, llvm::raw_ostream &out);
/// One finding of that format.
void writeFinding(const Finding &finding, Sources &sources, PathStyle style, llvm::raw_ostream &out);
/// What `--show-banks` adds to it.
void writeBankMaps(const Finding &finding, llvm::raw_ostream &out);
/// `shard` is null in a whole run.
void writeJson(const Report &report, Sources &sources, const llvm::json::Value &shard, llvm::raw_ostream &out);
void writeSarif(const Report &report, Sources &sources, llvm::raw_ostream &out);
void writeGithub(const Report &report, Sources &sources, llvm::raw_ostream &out);
void writeGitlab(const Report &report, Sources &sources, llvm::raw_ostream &out);
/// Leaves out the mildest findings, and says so, where the page would be longer than `mostBytes`.
void writeMarkdown(const Report &report, Sources &sources, size_t mostBytes, llvm::raw_ostream &out);
void writeHtml(const Report &report, Sources &sources, llvm::raw_ostream &out);

/// For standard error: the files that failed, the kernels that were skipped or fail the run, and the totals. Under
/// `--since` the kernels are the changed ones with any gap. `showsUnchecked` lists the gaps of all that are reported.
void writeSummary(const Report &report, bool showsUnchecked, llvm::raw_ostream &out);

/// Text from the user's files as valid UTF-8 on one line, with control characters made visible.
std::string printable(llvm::StringRef text);
/// The length in bytes of the name, with its subscripts and members, that starts at a column.
size_t lengthOfTermAt(llvm::StringRef line, unsigned column);

} // namespace cudalint
