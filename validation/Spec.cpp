#include "validation/Spec.h"

#include "core/Files.h"
#include "core/YamlTraits.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <cmath>

LLVM_YAML_IS_SEQUENCE_VECTOR(cudalint::ArgumentSpec)
LLVM_YAML_IS_SEQUENCE_VECTOR(cudalint::KernelSpec)

template <> struct llvm::yaml::ScalarEnumerationTraits<cudalint::Scalar> {
  static void enumeration(IO &io, cudalint::Scalar &value) {
    for (uint8_t index = 0; index <= static_cast<uint8_t>(cudalint::Scalar::Pointer); ++index)
      io.enumCase(value, nameOf(static_cast<cudalint::Scalar>(index)), static_cast<cudalint::Scalar>(index));
  }
};

template <> struct llvm::yaml::MappingTraits<cudalint::ArgumentSpec> {
  static void mapping(IO &io, cudalint::ArgumentSpec &spec) {
    io.mapRequired("name", spec.name);
    io.mapOptional("value", spec.value);
    io.mapOptional("bytes", spec.bytes);
    io.mapOptional("type", spec.type);
    io.mapOptional("min", spec.least);
    io.mapOptional("max", spec.most);
    io.mapOptional("file", spec.file);
  }
  static std::string validate(IO &, cudalint::ArgumentSpec &spec) {
    if (spec.least.has_value() != spec.most.has_value() ||
        (spec.least && (*spec.least > *spec.most || !std::isfinite(*spec.most - *spec.least))))
      return "min and max go together, and min is the smaller";
    if (spec.value && (spec.bytes || spec.type || spec.least || !spec.file.empty()))
      return "an argument with a value takes no other key";
    return spec.type == cudalint::Scalar::Pointer ? "a buffer cannot hold pointers" : "";
  }
};

template <> struct llvm::yaml::MappingTraits<cudalint::KernelSpec> {
  static void mapping(IO &io, cudalint::KernelSpec &spec) {
    io.mapRequired("name", spec.name);
    io.mapOptional("grid", spec.grid);
    io.mapOptional("block", spec.block);
    io.mapOptional("cluster", spec.cluster);
    io.mapOptional("shared-bytes", spec.sharedBytes);
    io.mapOptional("tolerance", spec.tolerance);
    io.mapOptional("arguments", spec.arguments);
  }
  static std::string validate(IO &, cudalint::KernelSpec &spec) {
    if (spec.tolerance && (*spec.tolerance < 0 || !std::isfinite(*spec.tolerance)))
      return "the tolerance must be 0 or more";
    return spec.block && !spec.block->isValidBlock() ? "a block has at most 1024 threads" : "";
  }
};

template <> struct llvm::yaml::MappingTraits<cudalint::Spec> {
  static void mapping(IO &io, cudalint::Spec &spec) {
    if (cudalint::mapVersion(io, spec.version, cudalint::kSpecVersion))
      io.mapRequired("kernels", spec.kernels);
  }
};

namespace cudalint {

using namespace llvm;

Expected<Spec> Spec::read(const std::string &path) {
  Expected<std::string> text = readWholeFile(path);
  if (!text)
    return text.takeError();
  Expected<Spec> spec = parseYaml<Spec>(*text);
  if (!spec || spec->version != kSpecVersion)
    return createStringError(path + ": " + (spec ? "it has no 'version'" : toString(spec.takeError())));
  for (KernelSpec &kernel : spec->kernels)
    for (ArgumentSpec &argument : kernel.arguments) {
      if (argument.file.empty())
        continue;
      SmallString<256> file(sys::path::is_absolute(argument.file) ? "" : sys::path::parent_path(path));
      sys::path::append(file, argument.file);
      uint64_t bytes = 0;
      if (const std::error_code error = sys::fs::file_size(file, bytes))
        return createStringError(path + ": cannot read '" + file + "': " + error.message());
      if (argument.bytes.value_or(bytes) != bytes)
        return createStringError(path + ": '" + file + "' has " + Twine(bytes) + " bytes, not " +
                                 Twine(*argument.bytes));
      argument.file = file.str();
      argument.bytes = bytes;
    }
  return spec;
}

KernelSpec Spec::find(StringRef kernel, StringRef instantiation) const {
  for (const StringRef name : {instantiation, kernel})
    for (const KernelSpec &each : kernels)
      if (each.name == name)
        return each;
  return {};
}

std::string specOf(StringRef kernel, const LaunchPlan &plan) {
  std::string text = formatv("version: {0}\nkernels:\n  - name: \"{1}\"\n    grid: {2}\n    block: {3}\n"
                             "    shared-bytes: {4}\n    arguments:\n",
                             kSpecVersion, yaml::escape(kernel), plan.grid.text(), plan.block.text(), plan.sharedBytes);
  for (const ArgumentPlan &argument : plan.arguments)
    if (!argument.buffer && !argument.texture)
      text += "      - {name: " + argument.name + ", value: " + valueText(argument) + "}\n";
  for (const BufferPlan &buffer : plan.buffers) {
    if (buffer.parts)
      continue;
    text += "      - {name: " + buffer.name + (buffer.symbol.empty() ? ", bytes: " + utostr(buffer.bytes) : "");
    const Scalar type = buffer.fields[0].type;
    if (buffer.fields.size() == 1 && isInteger(type) && !buffer.keepsInitializer)
      text += formatv(", type: {0}, min: {1}, max: {2}", nameOf(type), buffer.leastInteger, buffer.mostInteger);
    text += "}\n";
  }
  return text;
}

} // namespace cudalint
