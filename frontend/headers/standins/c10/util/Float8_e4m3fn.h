// One of the names under which programs include PyTorch's element types.
#pragma once

#include "../../cudalint_torch/scalars.h"
