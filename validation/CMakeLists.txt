cudalint_library(validation USES analysis rewrite observing PRECOMPILE <llvm/ADT/StringExtras.h> <llvm/Support/Error.h>
                 <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h> <map> <set>)
