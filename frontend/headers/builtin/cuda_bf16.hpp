// Another name under which programs include cuda_bf16.h.
#pragma once

#include "cuda_bf16.h"
