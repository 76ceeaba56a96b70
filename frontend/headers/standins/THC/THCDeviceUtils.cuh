// One of the names under which programs include PyTorch's utilities for kernels.
#pragma once

#include "../cudalint_torch/device.h"
