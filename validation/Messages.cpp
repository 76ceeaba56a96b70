#include "validation/Messages.h"

#include "core/YamlTraits.h"
#include "validation/run/Signature.h"

namespace cudalint {
namespace {

/// Each field's key is its position.
template <typename... Fields> void mapInOrder(llvm::yaml::IO &io, Fields &...fields) {
  static constexpr std::array kKeys{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o"};
  static_assert(sizeof...(fields) <= kKeys.size());
  size_t index = 0;
  const auto map = [&]<typename Type>(Type &field) {
    if constexpr (std::is_enum_v<Type>) {
      auto number = static_cast<unsigned>(field);
      io.mapRequired(kKeys[index++], number);
      field = static_cast<Type>(number);
    } else {
      io.mapOptional(kKeys[index++], field);
    }
  };
  (map(fields), ...);
}

} // namespace
} // namespace cudalint

// The structured binding names every field, so one that is added to a record cannot be forgotten here.
#define CUDALINT_RECORD(Type, ...)                                                                                     \
  template <> struct llvm::yaml::MappingTraits<cudalint::Type> {                                                       \
    static void mapping(IO &io, cudalint::Type &record) {                                                              \
      auto &[__VA_ARGS__] = record;                                                                                    \
      cudalint::mapInOrder(io, __VA_ARGS__);                                                                           \
    }                                                                                                                  \
  };

LLVM_YAML_IS_SEQUENCE_VECTOR(cudalint::Field)
LLVM_YAML_IS_SEQUENCE_VECTOR(cudalint::BufferPlan)
LLVM_YAML_IS_SEQUENCE_VECTOR(cudalint::ArgumentPlan)
LLVM_YAML_IS_SEQUENCE_VECTOR(cudalint::Edit)
LLVM_YAML_IS_SEQUENCE_VECTOR(cudalint::Preparation)
LLVM_YAML_IS_SEQUENCE_VECTOR(cudalint::Signature)
CUDALINT_RECORD(Field, a, b)
CUDALINT_RECORD(BufferPlan, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
CUDALINT_RECORD(ArgumentPlan, a, b, c, d, e, f)
CUDALINT_RECORD(LaunchPlan, a, b, c, d, e, f, g, h, i)
CUDALINT_RECORD(Edit, a, b, c, d)
CUDALINT_RECORD(DeadCodeEdits, a, b, c)
CUDALINT_RECORD(Preparation, a, b, c, d, e, f, g)
CUDALINT_RECORD(UnitPreparation, a, b)
CUDALINT_RECORD(Version, a, b)
CUDALINT_RECORD(Trial, a, b, c, d, e, f, g)
CUDALINT_RECORD(Resources, a, b, c)
CUDALINT_RECORD(Timing, a, b, c, d, e, f, g, h)
CUDALINT_RECORD(Comparison, a, b, c)
CUDALINT_RECORD(TrialResult, a, b, c, d, e, f, g, h, i, j, k, l, m)
CUDALINT_RECORD(SourcePlace, a, b, c)
CUDALINT_RECORD(Signature, a, b, c, d, e, f, g)
CUDALINT_RECORD(UnitSignatures, a, b, c)

namespace cudalint {

template <typename Record> std::string toMessage(Record record) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::yaml::Output out(stream);
  out << record;
  return text;
}

template <typename Record> llvm::Expected<Record> fromMessage(llvm::StringRef text) { return parseYaml<Record>(text); }

template std::string toMessage(UnitPreparation);
template llvm::Expected<UnitPreparation> fromMessage(llvm::StringRef);
template std::string toMessage(UnitSignatures);
template llvm::Expected<UnitSignatures> fromMessage(llvm::StringRef);
template std::string toMessage(Trial);
template llvm::Expected<Trial> fromMessage(llvm::StringRef);
template std::string toMessage(TrialResult);
template llvm::Expected<TrialResult> fromMessage(llvm::StringRef);

} // namespace cudalint
