#include "frontend/Architecture.h"

#include <clang/Basic/OffloadArch.h>

namespace cudalint {

/// nvcc has no family before this one.
constexpr unsigned kFirstFamily = 100;

std::optional<Architecture> Architecture::parse(llvm::StringRef name) {
  Architecture parsed;
  if (!name.consume_front("sm_") && !name.consume_front("compute_") && !name.consume_front("lto_"))
    return std::nullopt;
  parsed.extras = name.consume_back("a") ? Extras::All : name.consume_back("f") ? Extras::Family : Extras::None;
  if (name.getAsInteger(10, parsed.number) || (parsed.extras == Extras::Family && parsed.number < kFirstFamily) ||
      !clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(parsed.nameForClang())))
    return std::nullopt;
  return parsed;
}

std::string Architecture::name() const { return nameForClang() + (extras == Extras::Family ? "f" : ""); }

std::string Architecture::nameForClang() const {
  return "sm_" + std::to_string(number) + (extras == Extras::All ? "a" : "");
}

std::vector<std::string> Architecture::deviceMacros() const {
  const std::string value = std::to_string(number * 10);
  std::vector<std::string> macros{"__CUDA_ARCH__=" + value};
  if (extras != Extras::None)
    macros.push_back("__CUDA_ARCH_FAMILY_SPECIFIC__=" + value);
  if (extras == Extras::All)
    macros.insert(macros.end(),
                  {"__CUDA_ARCH_SPECIFIC__=" + value, "__CUDA_ARCH_FEAT_SM" + std::to_string(number) + "_ALL=1"});
  return macros;
}

} // namespace cudalint
