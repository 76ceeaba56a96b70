#include "driver/workspace/JsonFile.h"

#include <llvm/Support/MemoryBuffer.h>

namespace cudalint {

using namespace llvm;

Expected<json::Object> readJsonObject(const std::string &path) {
  const auto buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    return createStringError("cannot read '" + path + "': " + buffer.getError().message());
  StringRef text = (*buffer)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  if (text.contains('\0'))
    return createStringError("'" + path + "' holds null bytes, so it is binary or UTF-16; save it as UTF-8");
  Expected<json::Value> value = json::parse(text);
  if (!value)
    return createStringError("'" + path + "' is not valid JSON: " + toString(value.takeError()));
  return value->getAsObject() ? std::move(*value->getAsObject()) : json::Object();
}

} // namespace cudalint
