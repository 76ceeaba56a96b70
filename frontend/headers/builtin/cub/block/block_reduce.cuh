// One of the names under which programs include CUB.
#pragma once

#include "../cub.cuh"
