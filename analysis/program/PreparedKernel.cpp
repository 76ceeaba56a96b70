#include "analysis/program/PreparedKernel.h"

#include "analysis/program/AddressSpace.h"

namespace cudalint {

using namespace llvm;

Expected<std::unique_ptr<const PreparedKernel>> PreparedKernel::create(Flattener &flattener, Function &function,
                                                                       const KernelSource &source) {
  if (Error error = flattener.flatten(function))
    return error;
  std::unique_ptr<const PreparedKernel> kernel(new PreparedKernel(function, source));
  for (const auto &[id, object] : enumerate(kernel->graph.objects.all()))
    if (id > (object.space == Space::Shared ? kMaxSharedObjectId : kMaxObjectId))
      return createStringError("it uses more than " + Twine(id - 1) + " variables in memory");
  return kernel;
}

PreparedKernel::PreparedKernel(Function &function, const KernelSource &source)
    : source(source), graph(function), liveness(graph), deadWork(liveness.deadWork()), compiler(graph), threads(graph),
      unmodelled(findUnmodelledCode(graph, source)), indexedArrays(indexedArraysOf(graph, liveness, compiler)),
      addresses_(buildProgram(graph, liveness, compiler, threads, unmodelled, Detail::Addresses)) {}

const Program &PreparedKernel::program(Detail detail) const {
  if (detail == Detail::Addresses)
    return addresses_;
  std::optional<Program> &program = detail == Detail::Values ? values_ : grid_;
  if (!program)
    program = buildProgram(graph, liveness, compiler, threads, unmodelled, detail);
  return *program;
}

ArrayRef<IssuedInstruction> PreparedKernel::instructions() const {
  if (!instructions_)
    instructions_ = issuedInstructionsOf(graph, liveness, compiler);
  return *instructions_;
}

} // namespace cudalint
