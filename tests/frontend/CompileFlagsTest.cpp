#include "frontend/CompileFlags.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

CompileFlags translate(llvm::StringRef command, const std::string &folder = "/nowhere") {
  const auto words = llvm::to_vector_of<std::string>(
      llvm::map_range(llvm::split(command, ' '), [](llvm::StringRef word) { return word.str(); }));
  return FlagTranslator(folder).translateCommand(words);
}

TEST(CompileFlags, ReadEachSpellingOfAValue) {
  EXPECT_THAT(translate("nvcc -Ia -I b -I=c --include-path d --include-path=/e").includeFolders,
              ElementsAre("/nowhere/a", "/nowhere/b", "/nowhere/c", "/nowhere/d", "/e"));
  EXPECT_THAT(translate("nvcc -isystem=/a -isystem /b --system-include /c").systemFolders,
              ElementsAre("/a", "/b", "/c"));
  EXPECT_THAT(translate("nvcc -DA -D B=1 --define-macro=C -UD").macros, ElementsAre("-DA", "-DB=1", "-DC", "-UD"));
  EXPECT_EQ(translate("nvcc -std c++20").standard, "c++20");
  EXPECT_EQ(translate("nvcc --std=c++14").standard, "c++14");
}

TEST(CompileFlags, SplitListsOnlyForNvcc) {
  EXPECT_THAT(translate(R"(ccache /opt/bin/nvcc -DA,B=1\,2)").macros, ElementsAre("-DA", "-DB=1,2"));
  EXPECT_THAT(translate("clang++ -DA=1,2").macros, ElementsAre("-DA=1,2"));
}

TEST(CompileFlags, TakeTheNewestArchitecture) {
  EXPECT_EQ(
      translate("nvcc -gencode arch=compute_70,code=sm_70 --generate-code=arch=compute_86,code=[compute_86,sm_86]")
          .architecture,
      "sm_86");
  EXPECT_EQ(translate("nvcc -arch sm_90a").architecture, "sm_90a");
  EXPECT_EQ(translate("clang++ --cuda-gpu-arch=sm_75").architecture, "sm_75");
  EXPECT_EQ(translate("nvcc -arch=native").architecture, "");
  EXPECT_EQ(translate("nvcc -arch=sm_90 -arch=sm_80").architecture, "sm_80");
}

TEST(CompileFlags, TakeTheVirtualArchitectureWithTheMostFeatures) {
  EXPECT_EQ(translate("nvcc -gencode arch=compute_80,code=sm_90").architecture, "sm_80");
  EXPECT_EQ(translate("nvcc -arch=compute_80 -code=sm_86,sm_90").architecture, "sm_80");
  EXPECT_EQ(translate("nvcc -gencode arch=compute_90,code=sm_90 -gencode arch=compute_90a,code=sm_90a").architecture,
            "sm_90a");
  EXPECT_EQ(translate("nvcc -gencode arch=compute_120f,code=sm_120f -arch=sm_80").architecture, "sm_120f");
}

TEST(CompileFlags, PassOverTheValuesOfOtherTools) {
  const CompileFlags flags = translate(
      "nvcc -Xptxas -Dx -Xcudafe --diag_suppress=20 -ccbin -Iy -o -Dz -Xcompiler=-fPIC,-DHOST -x cu -rdc=true");
  EXPECT_THAT(flags.macros, ElementsAre("-DHOST"));
  EXPECT_THAT(flags.includeFolders, IsEmpty());
  EXPECT_TRUE(flags.isCuda && flags.isRelocatable);
  EXPECT_THAT(translate("nvcc -G --expt-relaxed-constexpr").macros,
              ElementsAre("-D__CUDACC_DEBUG__", "-D__CUDACC_RELAXED_CONSTEXPR__"));
}

TEST(CompileFlags, ReadOptionFilesAndSurviveTheirLoops) {
  const Scratch scratch;
  scratch.write("a.rsp", "-I\"/with space\"\n@b.rsp");
  scratch.write("b.rsp", "-DB");
  scratch.write("loop.rsp", llvm::join(std::vector<std::string>(50, "--options-file loop.rsp"), " "));
  scratch.shell("mkfifo pipe");
  const CompileFlags flags = translate("nvcc --options-file a.rsp,loop.rsp,pipe", scratch.path());
  EXPECT_THAT(flags.includeFolders, ElementsAre("/with space"));
  EXPECT_THAT(flags.macros, ElementsAre("-DB"));
}

} // namespace
} // namespace cudalint::test
