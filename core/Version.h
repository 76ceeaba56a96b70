// The release that this build belongs to.
#pragma once

namespace cudalint {

const char *version();

} // namespace cudalint
