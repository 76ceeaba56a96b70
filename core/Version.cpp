#include "core/Version.h"

namespace cudalint {

const char *version() { return CUDALINT_VERSION; }

} // namespace cudalint
