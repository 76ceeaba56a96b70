// Finds a kernel, a variable and machine code in a cubin.
#pragma once

#include <llvm/Support/Error.h>

#include <map>

namespace cudalint {

/// One compiler's name for what another calls `symbol`. They differ for what is static or in an unnamed namespace.
std::optional<std::string> findSymbol(llvm::ArrayRef<std::string> symbols, const std::string &symbol);

class Cubin {
public:
  static llvm::Expected<Cubin> read(const std::string &path);

  std::optional<std::string> find(const std::string &symbol) const { return findSymbol(symbols_, symbol); }
  /// Under just this name.
  bool hasKernel(const std::string &symbol) const { return code_.contains(symbol); }
  /// Empty for a kernel that is not there.
  std::string codeOf(const std::string &symbol) const;
  /// Static ones, with those that the driver keeps for itself.
  uint64_t sharedBytesOf(const std::string &symbol) const;
  /// The local memory of each thread, which ptxas calls the stack frame.
  uint64_t stackBytesOf(const std::string &symbol) const;
  const std::string &image() const { return image_; }

private:
  std::string image_;
  std::vector<std::string> symbols_;
  std::map<std::string, std::string> code_;
  std::map<std::string, uint64_t> sharedBytes_, stackBytes_;
};

/// How the end of a file can name a function, such as "ns::reduce<float, 256>".
std::string sourceNameOf(const std::string &symbol);

} // namespace cudalint
