// The launches of one family that are worth simulating: those that may show a fault, and those that put it to the test.
//
// Kernels have unwritten contracts, so a fault at one value means little. It counts only if it stays when each input is
// changed in every way that the host code gives no reason against.
#pragma once

#include "analysis/search/BearingInputs.h"
#include "analysis/search/Solver.h"

namespace cudalint {

struct Challenge {
  enum class Size : uint8_t {
    Ordinary,
    Least, ///< Sizes are 1, which makes many a permutation the identity.
    Huge,  ///< Loops may be stopped before a fault shows.
  };

  Point point;
  Size size = Size::Ordinary;
};

class SearchSpace {
public:
  /// `written` is what the host code fixes. The kernel and its inputs must outlive it.
  SearchSpace(const PreparedKernel &kernel, const BearingInputs &bearing, Launch written, LaunchFamily family);
  SearchSpace(const SearchSpace &) = delete;
  SearchSpace &operator=(const SearchSpace &) = delete;

  /// Whether choosing values can tell anything that `written` does not.
  bool isOpen() const { return isOpen_; }
  bool givesBlock() const { return givesBlock_; }

  /// Every size as near to `size` as the host code lets it be.
  std::optional<Point> round(int64_t size);
  /// The same for the largest sizes, if the host code bounds any.
  std::optional<Point> top();
  /// Where to look for faults, the likeliest first.
  std::vector<Point> explorations();
  /// Points that differ from this one only in ways that the host code gives no reason against. `block` is the shape
  /// that it ran with.
  std::vector<Challenge> challengesOf(const Point &point, Dim3 block);
  /// A fault that shows at all of these shows at every value tried.
  std::vector<Point> spread();
  /// The point with 1 for each size that goes into no argument in `loopBounds`.
  std::optional<Point> withUnitStrides(Point point, Guesses loopBounds);

  Launch launchAt(const Point &point) const;
  bool areAlike(const Launch &a, const Launch &b) const { return bearing_.areAlike(a, b); }
  /// Whether the program surely makes this launch when it gets these inputs.
  bool isSure(const Point &point) const;
  /// In steps of the simulator, each of which takes as long as eight terms.
  uint64_t effort() const { return solver_.effort() / 8; }

private:
  struct Role {
    bool isChosen = false;    ///< It gets a value.
    bool isMode = false;      ///< It has a few values, and is no size.
    bool matters = false;     ///< It bears on what is simulated.
    bool isOperand = false;   ///< It does so other than through the grid.
    bool setsBytes = false;   ///< It bears on the dynamic size, or on that of an allocation.
    bool isExtent = false;    ///< It bears on the grid, and on neither the block nor the dynamic size.
    bool isDoubtful = false;  ///< It is lost, or under a condition that cannot be evaluated.
    bool isBounded = false;   ///< The host code refuses large values, and so admits those below its bound.
    bool isRoundedUp = false; ///< The host code expects values that fill no whole block.
  };

  void assignRoles();
  void findEvidence();
  int64_t sizeAt(TermId size, size_t input, int64_t value) const;
  bool isRoundedUp(size_t input) const;
  bool growsAfter(size_t input, int64_t value) const;
  std::vector<bool> doubtfulAt(const Point &point) const;
  Point wishOf(int64_t extents, int64_t others) const;
  Point ragged(int64_t others) const;
  std::vector<Point> explorationsOfGrid();
  void add(std::vector<Point> &points, const Point &wish, Solver::Demand demand);
  void addLooseInputs(std::vector<Point> &points, const Point &sizes);
  void addKernelConstants(std::vector<Point> &points);

  const PreparedKernel &kernel_;
  const BearingInputs &bearing_;
  const Launch written_;
  const LaunchFamily family_;
  Solver solver_;
  std::vector<Role> roles_;
  std::map<std::pair<Point, Solver::Demand>, std::optional<Point>> solved_;
  bool isOpen_ = false, givesBlock_ = false;
};

} // namespace cudalint
