// One of the names under which programs include PyTorch.
#pragma once

#include "../cudalint_torch/torch.h"
