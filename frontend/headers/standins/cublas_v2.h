// Serves a toolkit that was installed without this library.
#pragma once

#include "../builtin/cublas_v2.h"
