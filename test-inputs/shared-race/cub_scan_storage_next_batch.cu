// Each batch scans through the same CUB storage, with no barrier between one batch's reads and the next one's writes.
// checks: shared-race
// found only with the toolkit, since the stand-in for CUB hides its accesses
#include <cub/block/block_scan.cuh>

constexpr int kThreads = 128;

__global__ void number_present_values(const unsigned char *levels, const int *page_start, int *slot, int max_level)
{
    using Scan = cub::BlockScan<int, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ Scan::TempStorage storage;
    const int begin = page_start[blockIdx.x], end = page_start[blockIdx.x + 1];
    int seen = 0;

    for (int batch = begin; batch < end; batch += kThreads) {
        const int i = batch + threadIdx.x;
        const int present = i < end && levels[i] >= max_level;
        int before, in_batch;
        Scan(storage).ExclusiveSum(present, before, in_batch); // expect: shared-race
        if (i < end)
            slot[i] = present ? seen + before : -1;
        seen += in_batch;
    }
}

void number_pages(const unsigned char *levels, const int *page_start, int pages, int *slot, int max_level,
                  cudaStream_t stream)
{
    number_present_values<<<pages, kThreads, 0, stream>>>(levels, page_start, slot, max_level);
}
