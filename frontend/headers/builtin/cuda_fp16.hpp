// Another name under which programs include cuda_fp16.h.
#pragma once

#include "cuda_fp16.h"
