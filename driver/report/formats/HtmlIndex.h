// The table of findings at the top of the HTML report. Its buttons sort and filter through style rules, with no script.
#pragma once

#include "core/Finding.h"

namespace cudalint {

/// The classes by which the filters pick a finding's row and its article.
std::string filterClassesOf(const Finding &finding);

/// Each row links to "#finding-N", where N is its place in `ranked`, from 1.
void writeHtmlIndex(llvm::ArrayRef<const Finding *> ranked, llvm::raw_ostream &out);

} // namespace cudalint
