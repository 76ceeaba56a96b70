// The fix for double-promotion: an `f` after each literal of the line's computations.
#include "checks/fixes/Proposal.h"
#include "frontend/Promotions.h"

#include <clang/Basic/CharInfo.h>

#include <cmath>

namespace cudalint {

Proposal fixDoublePromotion(const FixRequest &request) {
  const TranslationUnit &unit = request.syntax.unit();
  EditList edits(unit);
  for (const clang::Stmt *statement : request.syntax.statements()) {
    const std::vector<const clang::FloatingLiteral *> literals = promotingLiteralsOf(*statement);
    if (literals.empty() || !unit.placeOf(literals[0]->getLocation()).onSameLine(request.finding.place))
      continue;
    for (const clang::FloatingLiteral *literal : literals) {
      const Span span = edits.spanOf(literal->getLocation());
      if (span.text().empty() || (!clang::isDigit(span.text()[0]) && span.text()[0] != '.'))
        edits.refuse("it would have to change the body of a macro");
      if (const double value = literal->getValueAsApproximateDouble();
          value != 0 && !std::isnormal(static_cast<float>(value)))
        edits.refuse("the literal is outside the range of a float");
      edits.replace(span.atEnd(), "f");
    }
  }
  Proposal proposal;
  proposal.add(edits, {{"add the suffix f", "a float has enough precision for the computation"}});
  return proposal;
}

} // namespace cudalint
