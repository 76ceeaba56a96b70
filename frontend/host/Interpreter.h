// Runs host code in the abstract, far enough to learn the operands of its launches.
//
// Both sides of an unknown branch run, and variables that differ afterwards keep both values. Loops run while their
// condition is known, and then forget what they change. An unknown value keeps its formula, and a path its conditions.
// Recursion is not followed, so a declaration names one variable.
#pragma once

#include "frontend/host/HostCalls.h"
#include "frontend/host/LaunchLog.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

#include <deque>

namespace cudalint {

NumberType numberTypeOf(clang::QualType type, const clang::ASTContext &context);
/// Whether it is a method of `std::function`.
bool isFunctionWrapper(const clang::CXXMethodDecl &method);

class Interpreter {
public:
  Interpreter(const TranslationUnit &unit, const HostCalls &calls, LaunchLog &log)
      : unit_(unit), context_(unit.context()), calls_(calls), log_(log) {}

  /// Runs the function with unknown arguments. They are inputs only if no code in view calls it.
  void run(const clang::FunctionDecl &function, bool isCalled);
  /// The functions of which some call was not followed.
  const llvm::SetVector<const clang::FunctionDecl *> &passedOver() const { return passedOver_; }

private:
  /// Past this many steps from one root, calls are no longer followed.
  static constexpr uint64_t kStepsOfRoot = 1'000'000;

  using State = std::optional<HostState>; ///< Empty on a path that has ended.
  struct Frame {
    const clang::FunctionDecl *function = nullptr;
    HostValue self;
    HostValue closure; ///< Of a lambda.
    State returned;
    HostValue result;
    std::vector<const clang::VarDecl *> toDestroy; ///< The live variables that have a destructor, oldest first.
    unsigned departures = 0;                       ///< How many paths have met a `return` or a `goto`.
    std::map<const clang::Stmt *, State> jumps;    ///< The paths that wait at a `case` or a label.
  };
  struct Exits {
    State broken, continued;
    bool isLoop = true;
    size_t outerVariables = 0; ///< The length of `Frame::toDestroy` outside the statement.
  };
  struct Loop {
    const clang::Expr *condition = nullptr;
    const clang::Stmt *body = nullptr;
    const clang::Expr *step = nullptr;
  };
  /// The first passes of a loop whose count depends on inputs, run only to learn the formulas of its variables.
  struct Rehearsal {
    std::vector<HostState> starts; ///< Of each pass, and after the last.
    std::vector<TermPtr> tests;    ///< Whether each of those is begun.
    bool hasOtherExit = false;
  };

  // Statements.cpp
  void execute(const clang::Stmt *statement);
  void executeForm(const clang::Stmt &statement);
  void declare(const clang::VarDecl &variable);
  /// Runs the destructors of the frame's live variables, but for the first `kept`.
  void destroyVariables(size_t kept);
  void executeReturn(const clang::ReturnStmt &exit);
  void executeBreak(bool continues);
  HostValue branch(const HostValue &condition, llvm::function_ref<HostValue()> ifTrue,
                   llvm::function_ref<HostValue()> ifFalse);
  State assuming(State state, const HostValue &condition, bool holds) const;
  HostValue matches(const HostValue &selector, const clang::CaseStmt &label);
  void executeSwitch(const clang::SwitchStmt &choice);
  void arriveAt(const clang::Stmt &label);
  void executeIf(const clang::IfStmt &choice);
  void mayThrow();
  void executeTry(const clang::CXXTryStmt &attempt);
  /// Returns the condition under which the path that leaves is the one that was taken.
  Condition leaveTo(State &target);

  // Loops.cpp
  void beginExits(bool isLoop);
  void executeLoop(const Loop &loop, bool testsFirst);
  void executeRangeLoop(const clang::CXXForRangeStmt &loop);
  HostValue test(const Loop &loop);
  void executePass(const Loop &loop);
  void summarise(const Loop &loop, const HostValue &holds);
  Rehearsal rehearse(const Loop &loop, HostValue holds);
  std::vector<const void *> forgetChangesSince(const HostState &before);
  void endExits();

  // Inputs.cpp
  HostValue input(Input described);
  HostValue inputOf(const std::string &name, clang::QualType type, unsigned depth);
  HostValue argumentFor(const clang::FunctionDecl &root, const clang::ParmVarDecl &parameter);
  static HostValue withDeviceProperty(HostValue value, llvm::StringRef name);
  HostValue sizeOf(const HostValue &object, const std::string &which);
  HostValue elementsOf(const HostValue &sizes);
  std::optional<HostValue> callOnTensor(const clang::CallExpr &call, llvm::StringRef name, const HostValue &self,
                                        llvm::ArrayRef<HostValue> arguments);
  std::optional<HostValue> callForInput(const clang::CallExpr &call, llvm::StringRef name,
                                        llvm::ArrayRef<HostValue> arguments);

  // Allocations.cpp
  HostValue allocate(const HostValue &bytes);
  HostValue bytesOf(const HostValue &elements, clang::QualType element);
  HostValue advance(const HostValue &pointer, clang::BinaryOperatorKind direction, const HostValue &elements,
                    clang::QualType element);
  /// A tensor or a vector that the host code creates. `sizes` is what stands for the tensors that it only gets.
  HostValue container(const HostValue &sizes);
  static HostValue sizesIn(const HostValue &tensor);
  std::optional<HostValue> constructContainer(const clang::CXXConstructExpr &construction,
                                              llvm::ArrayRef<HostValue> arguments);
  std::optional<HostValue> callOnContainer(const clang::CallExpr &call, llvm::StringRef name, const HostValue &self,
                                           llvm::ArrayRef<HostValue> arguments);
  std::optional<HostValue> callToAllocate(const clang::CallExpr &call, llvm::StringRef name,
                                          llvm::ArrayRef<HostValue> arguments);

  // Expressions.cpp
  HostValue evaluate(const clang::Expr *expression);
  /// The address of an lvalue, or the value of anything else: what a parameter of that category is given.
  HostValue bind(const clang::Expr *expression);
  HostValue evaluateConstant(const clang::Expr &expression);
  HostValue evaluateCast(const clang::CastExpr &cast);
  HostValue evaluateUnary(const clang::UnaryOperator &operation);
  HostValue evaluateBinary(const clang::BinaryOperator &operation);
  HostValue evaluateList(const clang::InitListExpr &list);
  HostValue zeroOf(clang::QualType type);
  HostValue evaluateOther(const clang::Expr &expression);
  HostValue unknown() { return {.symbol = ++symbols_}; }

  // Arithmetic.cpp
  HostValue convert(const HostValue &value, clang::QualType type) const;
  /// A comparison's `operands` have another type than its result.
  HostValue compute(clang::BinaryOperatorKind operation, const HostValue &a, const HostValue &b, clang::QualType type,
                    clang::QualType operands = {});

  // Storage.cpp
  HostValue addressOf(const clang::Expr &expression);
  HostValue initialValueOf(const clang::VarDecl &variable, const clang::Expr &initialiser);
  HostValue addressOfVariable(const clang::VarDecl &variable);
  HostValue load(const HostValue &address);
  void store(const HostValue &address, const HostValue &value);
  /// Other code may keep the addresses in the value, and store through them later.
  void letEscape(const HostValue &value);
  void forgetEscapedNumbers();

  // Closures.cpp
  HostValue makeClosure(const clang::LambdaExpr &lambda);
  /// The address of a closure's copy of a variable, or with null of its `this`. `closure` may be its address.
  HostValue slotOf(const HostValue &closure, const clang::ValueDecl *variable);
  /// The address of the copy that the running lambda, or one around it, has captured.
  std::optional<HostValue> copyInClosure(const clang::VarDecl &variable);
  void forgetCapturesChangedBy(const clang::FunctionDecl *lambda, const HostValue &closure);
  void callBack(const HostValue &closure);
  std::optional<HostValue> callOnWrapper(const clang::CXXMethodDecl &method, const HostValue &self,
                                         llvm::ArrayRef<HostValue> arguments);

  // Lifetimes.cpp
  HostValue construct(const clang::CXXConstructExpr &construction, const HostValue &self);
  /// What an object or a reference at `place` starts as. A constructor runs there, as it may keep its members'
  /// addresses.
  HostValue evaluateAt(const clang::Expr *initialiser, clang::QualType type, const HostValue &place);
  void initialise(const clang::CXXConstructorDecl &constructor, const HostValue &self);
  void destroy(const HostValue &address, clang::QualType type);

  // Calls.cpp
  HostValue call(const clang::CallExpr &call);
  HostValue invoke(const clang::FunctionDecl *callee, const HostValue &self, llvm::ArrayRef<HostValue> arguments);
  bool isLibrary(const clang::Decl &declaration) const { return !unit_.isUserCode(declaration.getLocation()); }
  bool isWorthFollowing(const clang::FunctionDecl *definition) const;
  void launchWithChevrons(const clang::CUDAKernelCallExpr &call);
  void launchThroughApi(const clang::CallExpr &call, LaunchApi api, llvm::ArrayRef<HostValue> arguments);
  std::optional<HostValue> callLibrary(const clang::CallExpr &call, llvm::ArrayRef<HostValue> bound);
  void handOver(const HostValue &argument, bool mayChange, unsigned depth = 0);
  void handOverArguments(const clang::FunctionDecl *callee, const HostValue &self, llvm::ArrayRef<HostValue> arguments);
  HostValue passOver(const clang::FunctionDecl *callee, const HostValue &self, llvm::ArrayRef<HostValue> arguments);
  void launch(LaunchOperands operands);

  const TranslationUnit &unit_;
  clang::ASTContext &context_;
  const HostCalls &calls_;
  LaunchLog &log_;
  State state_;
  std::vector<Frame> frames_;
  std::vector<Exits> exits_;
  std::vector<State> thrown_; ///< For each `try` block that is running: what holds wherever it has thrown or may have.
  /// What is learnt of an unknown when a condition holds: that it equals a number.
  std::map<Symbol, std::pair<Symbol, int64_t>> equalities_;
  /// Their addresses name objects with no declaration: closures, and what a root's reference parameters stand for.
  std::deque<char> referents_;
  std::vector<Location> escaped_;
  llvm::SetVector<const clang::FunctionDecl *> passedOver_;
  bool isRehearsing_ = false;
  Symbol symbols_ = 0;
  uint64_t steps_ = 0;
  unsigned depth_ = 0;
};

} // namespace cudalint
