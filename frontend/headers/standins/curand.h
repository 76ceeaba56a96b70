// Serves a toolkit that was installed without this library.
#pragma once

#include "../builtin/curand.h"
