"""Gluon kernels for gfx1250. Triton chooses the lanes and encodes the descriptors, so they test the emulator's."""

from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon.language.amd.gfx1250 import (
    async_copy,
    get_wmma_scale_layout,
    mbarrier,
    tdm,
    wmma,
    wmma_scaled,
)


@gluon.jit
def places(ROWS: gl.constexpr, COLUMNS: gl.constexpr, LAYOUT: gl.constexpr) -> gl.tensor:
    rows = gl.arange(0, ROWS, gl.SliceLayout(1, LAYOUT))
    return rows[:, None] * COLUMNS + gl.arange(0, COLUMNS, gl.SliceLayout(0, LAYOUT))[None, :]


@gluon.jit
def tensor_product(
    A: gl.tensor, B: gl.tensor, C: gl.tensor, depth: gl.tensor, K: gl.constexpr, WAITS: gl.constexpr
) -> None:
    """32 x 32, from padded tiles. The last reaches past the tensors."""
    SUMS: gl.constexpr = gl.amd.AMDWMMALayout(3, True, [2, 2], [16, 16, K])
    LEFT: gl.constexpr = gl.PaddedSharedLayout.with_identity_for([[K, 16]], [32, K], [1, 0])
    RIGHT: gl.constexpr = gl.PaddedSharedLayout.with_identity_for([[32, 16]], [K, 32], [1, 0])
    a = tdm.make_tensor_descriptor(A, (32, depth), (depth, 1), (32, K), LEFT)
    b = tdm.make_tensor_descriptor(B, (depth, 32), (32, 1), (K, 32), RIGHT)
    left = gl.allocate_shared_memory(a.dtype, [32, K], LEFT)
    right = gl.allocate_shared_memory(b.dtype, [K, 32], RIGHT)
    sums = gl.zeros((32, 32), C.dtype.element_ty, SUMS)
    for k in range(0, depth, K):
        tdm.async_load(a, [0, k], left)
        tdm.async_load(b, [k, 0], right)
        if WAITS:
            tdm.async_wait(0)
        gl.thread_barrier()
        sums = wmma(left.load(gl.DotOperandLayout(0, SUMS, 8)), right.load(gl.DotOperandLayout(1, SUMS, 8)), sums)
        gl.thread_barrier()
    gl.store(C + places(32, 32, SUMS), sums)


@gluon.jit
def scaled_product(A: gl.tensor, SA: gl.tensor, B: gl.tensor, SB: gl.tensor, C: gl.tensor) -> None:
    """32 x 128 in fp8 times 128 x 32 in fp4."""
    SUMS: gl.constexpr = gl.amd.AMDWMMALayout(3, True, [2, 2], [16, 16, 128])
    LEFT: gl.constexpr = gl.DotOperandLayout(0, SUMS, 16)
    RIGHT: gl.constexpr = gl.DotOperandLayout(1, gl.amd.AMDWMMALayout(3, True, [2, 2], [16, 16, 64]), 16)
    a = gl.load(A + places(32, 128, LEFT))
    b = gl.load(B + places(64, 32, RIGHT))
    a_scales = gl.load(SA + places(32, 4, get_wmma_scale_layout(LEFT, [32, 4])))
    b_scales = gl.load(SB + places(32, 4, get_wmma_scale_layout(RIGHT, [32, 4])))
    sums = wmma_scaled(a, a_scales, "e4m3", b, b_scales, "e2m1", gl.zeros((32, 32), gl.float32, SUMS))
    gl.store(C + places(32, 32, SUMS), sums)


@gluon.jit
def sum_of_copies(X: gl.tensor, Y: gl.tensor, Z: gl.tensor) -> None:
    """32 x 32. A tensor copy and asynchronous loads each arrive at a barrier in LDS."""
    PLAIN: gl.constexpr = gl.SwizzledSharedLayout(1, 1, 1, [1, 0])
    ROWS: gl.constexpr = gl.BlockedLayout([1, 4], [4, 8], [4, 1], [1, 0])
    COLUMNS: gl.constexpr = gl.BlockedLayout([1, 1], [32, 1], [1, 4], [0, 1])
    tiles = gl.allocate_shared_memory(gl.float32, [2, 32, 32], PLAIN)
    barriers = gl.allocate_shared_memory(gl.int64, [2, 1], mbarrier.MBarrierLayout())
    mbarrier.init(barriers.index(0), 4)
    mbarrier.init(barriers.index(1), 128)
    x = tdm.make_tensor_descriptor(X, (32, 32), (32, 1), (32, 32), PLAIN)
    tdm.async_load(x, [0, 0], tiles.index(0), mbarrier=barriers.index(0))
    async_copy.global_to_shared(tiles.index(1), Y + places(32, 32, ROWS))
    async_copy.mbarrier_arrive(barriers.index(1))
    mbarrier.wait(barriers.index(0), 0)
    mbarrier.wait(barriers.index(1), 0)
    gl.store(Z + places(32, 32, COLUMNS), tiles.index(0).load(COLUMNS) + tiles.index(1).load(COLUMNS))


@gluon.jit
def load_described(X: tdm.tensor_descriptor) -> None:
    tile = gl.allocate_shared_memory(X.dtype, X.block_shape, X.layout)
    tdm.async_load(X, [0, 0], tile)
    tdm.async_wait(0)
