#include "tests/support/Scratch.h"

#include "frontend/Environment.h"

#include <gtest/gtest.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

namespace cudalint::test {

using namespace llvm;

std::string readFile(const std::string &path) {
  const auto buffer = MemoryBuffer::getFile(path);
  EXPECT_TRUE(buffer) << path;
  return buffer ? (*buffer)->getBuffer().str() : "";
}

std::string inputPath(const std::string &name) { return CUDALINT_SOURCE_DIR "/test-inputs/" + name; }

std::string testCache() { return CUDALINT_BINARY_DIR "/test-cache"; }

json::Object CommandResult::json() const {
  Expected<json::Value> value = json::parse(out);
  if (value && value->getAsObject())
    return *value->getAsObject();
  ADD_FAILURE() << "not a JSON object: " << toString(value.takeError()) << "\n" << out << err;
  return json::Object{{"findings", json::Array()}, {"kernels", json::Array()}};
}

std::vector<std::string> CommandResult::findings() const {
  std::vector<std::string> lines;
  for (const json::Object report = json(); const json::Value &each : *report.getArray("findings")) {
    const json::Object &finding = *each.getAsObject();
    lines.push_back(
        formatv("{0}:{1} {2}", *finding.getString("file"), *finding.getInteger("line"), *finding.getString("check")));
  }
  return lines;
}

std::vector<std::string> CommandResult::kernels() const {
  std::vector<std::string> lines;
  for (const json::Object report = json(); const json::Value &each : *report.getArray("kernels"))
    lines.push_back(
        formatv("{0} {1}", *each.getAsObject()->getString("name"), *each.getAsObject()->getString("status")));
  return lines;
}

Scratch::Scratch() {
  SmallString<128> folder;
  EXPECT_FALSE(sys::fs::createUniqueDirectory("cudalint-test", folder));
  root_ = realPathOf(folder) + "/tree";
  EXPECT_FALSE(sys::fs::create_directory(root_));
}

Scratch::~Scratch() { std::ignore = sys::fs::remove_directories(sys::path::parent_path(root_)); }

void Scratch::write(const std::string &name, const std::string &text) const {
  EXPECT_FALSE(sys::fs::create_directories(sys::path::parent_path(path(name))));
  std::error_code error;
  raw_fd_ostream(path(name), error) << text;
  EXPECT_FALSE(error) << name;
}

std::string Scratch::read(const std::string &name) const { return readFile(path(name)); }

CommandResult Scratch::shell(const std::string &command) const {
  const std::string script =
      R"(cd "$1" && export PATH="$2:$PATH" CUDALINT_CACHE_DIR="$3" && exec >../out 2>../err </dev/null && )" + command;
  const std::string programs = CUDALINT_BINARY_DIR "/bin";
  const int status = sys::ExecuteAndWait("/bin/sh", {"sh", "-c", script, "sh", root_, programs, testCache()});
  return {status, read("../out"), read("../err")};
}

void Scratch::commitAll(const std::string &folder) const {
  const CommandResult result =
      shell("cd " + folder + " && export GIT_CONFIG_GLOBAL=/dev/null && git init -q && git add -A && " +
            "git -c user.name=test -c user.email=test@example.invalid commit -qm test");
  EXPECT_EQ(result.status, 0) << result.err;
}

CommandResult Scratch::lint(const std::string &arguments) const {
  return shell("cudalint --cuda-path none --format json " + arguments);
}

} // namespace cudalint::test
