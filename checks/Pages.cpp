#include "checks/Pages.h"

#include <algorithm>
#include <string_view>

namespace cudalint {
namespace {

constexpr auto kPages = std::to_array<std::pair<std::string_view, llvm::StringLiteral>>({
#include "CheckPages.inc"
});

constexpr llvm::StringRef findPage(std::string_view name) {
  const auto *const page = std::ranges::find_if(kPages, [&](const auto &each) { return each.first == name; });
  return page == kPages.end() ? llvm::StringRef() : llvm::StringRef(page->second);
}

#define CUDALINT_CHECK(Id, name, ...) static_assert(!findPage(name).empty(), "write docs/checks/" name ".md");
#include "core/Checks.def"

} // namespace

llvm::StringRef pageOf(CheckId check) { return findPage(nameOf(check)); }

} // namespace cudalint
