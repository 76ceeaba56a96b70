// Correct: a tile of two warps has its own barrier.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void tileOf64ThreadsSync(int *g) {
  __shared__ int s[128];
  int t = threadIdx.x;
  auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  s[t] = g[t];
  tile.sync();
  g[t] = s[t ^ 63];
}

void launchTileOf64ThreadsSync(int *g) { tileOf64ThreadsSync<<<1, 128>>>(g); }
