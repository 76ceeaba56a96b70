// Turns plain values into bytes and back, for other processes and the cache. The bytes are private to one build.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/xxhash.h>

#include <cstring>
#include <ranges>
#include <tuple>

/// Makes a struct serialisable. Give one name for each field: a field that is added and forgotten then fails to
/// compile.
#define CUDALINT_RECORD(Type, ...)                                                                                     \
  inline auto fieldsOf(Type &record) { /* NOLINT(bugprone-macro-parentheses) */                                        \
    auto &[__VA_ARGS__] = record;                                                                                      \
    return std::tie(__VA_ARGS__);                                                                                      \
  }

namespace cudalint {
namespace serialization {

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

} // namespace serialization

/// Equal values give equal bytes.
template <typename Type> std::string serialize(const Type &value) {
  std::string bytes;
  serialization::write(bytes, value);
  serialization::write(bytes, llvm::xxh3_64bits(bytes));
  return bytes;
}

/// `bytes` must come from a value of the same type. It fails if they have been damaged since.
template <typename Type> llvm::Expected<Type> deserialize(llvm::StringRef bytes) {
  llvm::StringRef checksum = bytes.take_back(sizeof(uint64_t));
  bytes = bytes.drop_back(checksum.size());
  if (checksum.size() < sizeof(uint64_t) || serialization::take<uint64_t>(checksum) != llvm::xxh3_64bits(bytes))
    return llvm::createStringError("a message between processes was cut short");
  return serialization::take<Type>(bytes);
}

} // namespace cudalint
