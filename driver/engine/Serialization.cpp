#include "driver/engine/Serialization.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

#include <cstring>

namespace cudalint {
namespace {

// Structured bindings name every field, so one that is added to a record cannot be forgotten here.
// clang-format off
auto fieldsOf(SourcePlace &r) { auto &[a, b, c] = r; return std::tie(a, b, c); }
auto fieldsOf(LaunchArgument &r) { auto &[a, b, c, d, e, f, g] = r; return std::tie(a, b, c, d, e, f, g); }
auto fieldsOf(Dim3 &r) { auto &[a, b, c] = r; return std::tie(a, b, c); }
auto fieldsOf(Launch &r) { auto &[a, b, c, d, e, f] = r; return std::tie(a, b, c, d, e, f); }
auto fieldsOf(ObservedLaunch &r) { auto &[a, b, c, d, e, f, g] = r; return std::tie(a, b, c, d, e, f, g); }
auto fieldsOf(WarpRequest &r) { auto &[a, b, c, d] = r; return std::tie(a, b, c, d); }
auto fieldsOf(BankCost &r) { auto &[a, b, c, d, e] = r; return std::tie(a, b, c, d, e); }
auto fieldsOf(Edit &r) { auto &[a, b, c, d] = r; return std::tie(a, b, c, d); }
auto fieldsOf(Fix &r) { auto &[a, b, c, d] = r; return std::tie(a, b, c, d); }
auto fieldsOf(Note &r) { auto &[a, b] = r; return std::tie(a, b); }
auto fieldsOf(Conflict &r) { auto &[a, b] = r; return std::tie(a, b); }
auto fieldsOf(LaunchedKernel &r) { auto &[a, b, c, d, e, f, g] = r; return std::tie(a, b, c, d, e, f, g); }
auto fieldsOf(Finding &r) { auto &[a, b, c, d, e, f, g, h, i, j, k, l, m, n, addedLater] = r; return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m, n); }
auto fieldsOf(KernelResult &r) { auto &[a, b, c, d, e, f, g] = r; return std::tie(a, b, c, d, e, f, g); }
auto fieldsOf(ParseError &r) { auto &[a, b] = r; return std::tie(a, b); }
auto fieldsOf(InactiveRegion &r) { auto &[a, b, c, d] = r; return std::tie(a, b, c, d); }
auto fieldsOf(ParseRecord &r) { auto &[a, b, c, d, e] = r; return std::tie(a, b, c, d, e); }
auto fieldsOf(UnitResult &r) { auto &[a, b, c, d] = r; return std::tie(a, b, c, d); }
auto fieldsOf(CacheEntry &r) { auto &[a, b] = r; return std::tie(a, b); }
auto fieldsOf(CompileFlags &r) { auto &[a, b, c, d, e, f, g, h, i, j] = r; return std::tie(a, b, c, d, e, f, g, h, i, j); }
auto fieldsOf(ParseInput &r) { auto &[a, b, c, d] = r; return std::tie(a, b, c, d); }
auto fieldsOf(LaunchHints &r) { auto &[a, b, c, d] = r; return std::tie(a, b, c, d); }
auto fieldsOf(Thresholds &r) { auto &[a, b, c] = r; return std::tie(a, b, c); }
auto fieldsOf(CheckSettings &r) { auto &[a, b] = r; return std::tie(a, b); }
auto fieldsOf(UnitJob &r) { auto &[a, b, c, d, e] = r; return std::tie(a, b, c, d, e); }
// clang-format on
template <typename First, typename Second> auto fieldsOf(std::pair<First, Second> &pair) {
  return std::tie(pair.first, pair.second);
}

template <typename Type>
concept Number = std::is_arithmetic_v<Type> || std::is_enum_v<Type>;
template <typename Type>
concept Optional = requires(Type value) { value.has_value(); };

template <typename Type> void write(std::string &out, const Type &value) {
  if constexpr (Number<Type>) {
    out.append(reinterpret_cast<const char *>(&value), sizeof value);
  } else if constexpr (Optional<Type>) {
    write(out, value.has_value());
    if (value)
      write(out, *value);
  } else if constexpr (std::ranges::range<Type>) {
    write(out, value.size());
    for (const auto &element : value)
      write(out, element);
  } else {
    std::apply([&](const auto &...fields) { (write(out, fields), ...); }, fieldsOf(const_cast<Type &>(value)));
  }
}

template <typename Type> void read(llvm::StringRef &in, Type &value);

template <typename Type> Type take(llvm::StringRef &in) {
  Type value{};
  read(in, value);
  return value;
}

/// The bytes have passed their checksum, so they are those that `write` made.
template <typename Type> void read(llvm::StringRef &in, Type &value) {
  if constexpr (Number<Type>) {
    std::memcpy(&value, in.begin(), sizeof value);
    in = in.drop_front(sizeof value);
  } else if constexpr (Optional<Type>) {
    if (take<bool>(in))
      read(in, value.emplace());
  } else if constexpr (requires { typename Type::mapped_type; }) {
    for (auto count = take<size_t>(in); count > 0; --count)
      read(in, value[take<typename Type::key_type>(in)]);
  } else if constexpr (requires { typename Type::key_type; }) {
    for (auto count = take<size_t>(in); count > 0; --count)
      value.insert(take<typename Type::key_type>(in));
  } else if constexpr (std::ranges::range<Type>) {
    if constexpr (const auto count = take<size_t>(in); requires { value.resize(0); })
      value.resize(count);
    for (auto &element : value)
      read(in, element);
  } else {
    std::apply([&](auto &...fields) { (read(in, fields), ...); }, fieldsOf(value));
  }
}

} // namespace

std::string serialize(const UnitJob &job) {
  std::string bytes;
  write(bytes, job);
  return bytes;
}

std::string serialize(const CacheEntry &entry) {
  std::string bytes;
  write(bytes, entry);
  write(bytes, llvm::xxh3_64bits(bytes));
  return bytes;
}

std::optional<CacheEntry> deserialize(llvm::StringRef bytes) {
  if (bytes.size() < sizeof(uint64_t))
    return std::nullopt;
  llvm::StringRef checksum = bytes.take_back(sizeof(uint64_t));
  bytes = bytes.drop_back(checksum.size());
  return take<uint64_t>(checksum) == llvm::xxh3_64bits(bytes) ? std::optional(take<CacheEntry>(bytes)) : std::nullopt;
}

} // namespace cudalint
