"""Bodies of kernels for test_replay_rows.py, in the names that replaying.py explains. All their tensors are compared.

A pair is the body for replay, and one that means the same for Triton's interpreter, which cannot run the first.
"""

MINE = "z_fp32_ptr + pid * 16 + lanes"
ROWS = "tl.make_tensor_descriptor({}, [20, n], [48, 1], [{}, 16])"
CONTROL = {
    "an early return": f"""
        if pid == 1:
            return
        tl.store({MINE}, a_fp32)
    """,
    "nested branches": f"""
        x = a_fp32
        if pid > 0:
            if tl.sum(a_fp32) > tl.sum(b_fp32):
                x = b_fp32
            elif pid == 2:
                return
            x += 1
        else:
            tl.store(z_i32_ptr, 5)
        tl.store({MINE}, x if pid < 2 else -x)
    """,
    "a helper with two returns": f"tl.store({MINE}, folded(a_fp32, pid) + folded(b_fp32, pid + 1, TWICE=YES))",
    "flags": f"""
        x = a_fp32
        if MODE == "relu" and not NO:
            x = tl.maximum(x, 0)
        if NOTHING is not None and tl.load(NOTHING) > 0:
            x += 1
        if NOTHING and YES:
            x += 2
        if NOTHING or NO:
            x += 4
        if YES and pid > 0:
            x += 8
        if MODE in ("gelu", "silu") or not NOTHING:
            x += 16
        tl.store({MINE}, x)
    """,
    "a pointer chosen at a branch": f"""
        source = a_fp32_ptr
        if pid == 1:
            source = b_fp32_ptr + 5
        tl.store({MINE}, tl.load(tl.where(lanes < 9, source, c_fp32_ptr) + lanes))
    """,
    "loops of unlike lengths": f"""
        total, last = tl.zeros([16], tl.float32), -1
        for i in range(pid * 2):
            for j in tl.range(i, 0, -1, num_stages=2):
                total = total * 2 + tl.load(m_fp32_ptr + i * j + lanes)
            last = i
        tl.store({MINE}, total + last)
    """,
    "values that change places": f"""
        x, y = a_fp32, b_fp32
        for _ in range(pid + 1):
            x, y = y, x - y
        tl.store({MINE}, x)
    """,
    "steps": f"""
        source, at, total = m_fp32_ptr + lanes, pid, tl.zeros([16], tl.float32)
        for _ in range(pid, n, 16):
            at -= 3
            total += tl.load(source) * at
            source += 16
        tl.store({MINE}, total + tl.load(source) + at)
    """,
    "a step that wraps": """
        x = a_i8
        for _ in range(pid + 2):
            x += 100
        tl.store(z_i32_ptr + pid * 16 + lanes, x)
    """,
    "a sum that starts as a literal": """
        total = 0.0
        count = 0
        for i in range(n):
            total += tl.load(p_fp16_ptr + pid + i) * 1000
            count += tl.load(p_i8_ptr + pid + i) * 10
        tl.store(z_fp32_ptr + pid, total)
        tl.store(z_i32_ptr + pid, count)
    """,
    "a loop's variable is as wide as its bounds": (
        "for i in range(n.to(tl.int64)):\n    tl.store(z_i64_ptr + i, i * 2000000000)",
        "for i in range(n):\n    tl.store(z_i64_ptr + i, tl.cast(i, tl.int64) * 2000000000)",
    ),
    "a search": """
        low, high = 0, n
        while tl.condition(low < high):
            middle = (low + high) // 2
            if middle * middle < pid * 200:
                low = middle + 1
            else:
                high = middle
        tl.store(z_i32_ptr + pid, low)
    """,
    "a while loop with a step": """
        at = pid * 20
        while at < n:
            tl.store(z_i32_ptr + pid * 64 + at, at)
            at += 7
        tl.store(z_i64_ptr + pid, at)
    """,
    "an unrolled loop": f"""
        tiles, total = (a_fp32, b_fp32, c_fp32), tl.zeros([16], tl.float32)
        for i in tl.static_range(3):
            if i != 1:
                total = total * 2 + tiles[i]
            latest = total + i
        tl.store({MINE}, latest)
    """,
}
MEMORY = {
    "stores and loads keep their order": f"""
        before = tl.load({MINE})
        tl.store({MINE}, a_fp32)
        tl.debug_barrier()
        turned = tl.load(z_fp32_ptr + pid * 16 + 15 - lanes)
        tl.debug_barrier()
        tl.store({MINE}, turned + before, mask=lanes % 2 == 0)
    """,
    "a load in a loop sees the store before it": f"""
        for _ in range(3):
            tl.store({MINE}, tl.load({MINE}) * 2 + m_fp32.sum(0))
            tl.debug_barrier()
    """,
    "masks": f"""
        x = tl.load(a_fp32_ptr + lanes, lanes < pid * 5, b_fp32) + tl.load(a_i8_ptr + lanes, mask=a_i1, other=-3)
        tl.store({MINE}, x + tl.load(a_fp16_ptr + pid, mask=pid > 0, other=0.1), mask=pid != 1)
    """,
    "a store converts and stretches": """
        tl.store(z_bf16_ptr + pid * 16 + lanes, a_fp32)
        tl.store(z_i8_ptr + pid * 16 + lanes, a_i32)
        tl.store(z_i1_ptr + pid * 16 + lanes, k_i32 % 3)
        tl.store(z_i32_ptr + pid * 256 + lanes[:, None] * 16 + lanes[None, :], a_fp32[:, None], mask=a_i1[None, :])
        tl.store(z_fp16_ptr + pid * 16 + lanes, 0.1)
    """,
    "offsets of every type": f"""
        x = tl.load(a_fp32_ptr + 200 + a_i8) + tl.load(a_fp32_ptr + a_u8) + tl.load(a_fp32_ptr + 20 - k_i64)
        tl.store({MINE}, x)
    """,
    "descriptors at the edges": f"""
        source, target = {ROWS.format("a_fp32_ptr", 8)}, {ROWS.format("b_fp32_ptr", 8)}
        for column in range(0, n, 16):
            x = source.load([pid * 8 - 2, column]) + tl.load_tensor_descriptor(source, [pid, column + 4])
            tl.store_tensor_descriptor(target, [pid * 8, column], x)
    """,
    "a descriptor that pads with NaN": f"""
        source = tl.make_tensor_descriptor(a_fp32_ptr, [n], [1], [16], padding_option="nan")
        tl.store({MINE}, source.load([pid * 16]))
    """,
    "descriptors merge at a branch": """
        source = tl.make_tensor_descriptor(a_fp32_ptr, [n], [1], [16])
        target = tl.make_tensor_descriptor(z_fp32_ptr, [48], [1], [16])
        if pid == 1:
            source = tl.make_tensor_descriptor(b_fp32_ptr + 4, [20], [1], [16])
        elif pid == 2:
            target = tl.make_tensor_descriptor(c_fp32_ptr, [n + 3], [1], [16])
        copied(source, target, pid * 16)
    """,
    "descriptors change places in a loop": """
        source = tl.make_tensor_descriptor(a_fp32_ptr, [n], [1], [16])
        target = tl.make_tensor_descriptor(z_fp32_ptr, [48], [1], [16])
        for _ in range(pid + 1):
            copied(source, target, pid * 16)
            source, target = target, source
        copied(source, target, pid * 16)
    """,
    "a descriptor is remade at a branch in a loop": f"""
        source, total = tl.make_tensor_descriptor(a_fp32_ptr, [n], [1], [16]), tl.zeros([16], tl.float32)
        for i in range(4):
            total += source.load([i * 8])
            if i == pid:
                source = tl.make_tensor_descriptor(a_fp32_ptr + 64 + i * 4, [n - i], [1], [16])
        tl.store({MINE}, total + source.load([32]))
    """,
    "a descriptor that a flag chose goes round a loop": f"""
        if YES:
            source = tl.make_tensor_descriptor(a_fp32_ptr, [n], [1], [16])
        else:
            source = tl.make_tensor_descriptor(a_fp32_ptr + 64, [9], [1], [16])
        total = tl.zeros([16], tl.float32)
        for i in range(pid + 1):
            total += source.load([i * 8])
            source = tl.make_tensor_descriptor(a_fp32_ptr + i * 4, [n], [1], [16])
        tl.store({MINE}, total)
    """,
    "a gather and a scatter": f"""
        source, target = {ROWS.format("a_fp32_ptr", 1)}, {ROWS.format("b_fp32_ptr", 1)}
        target.scatter(source.gather(k_i32 * 2 - 3, 32 - pid * 16), lanes * 7 % 23, pid * 16)
    """,
    "descriptors through functions": tuple(
        f"""
        source, target = {ROWS.format("a_fp32_ptr", 1)}, {ROWS.format("b_fp32_ptr", 1)}
        {scatter}{gather}k_i32, 16), lanes, pid * 16)
        {store}
        """
        for scatter, gather, store in [
            (
                "tl.descriptor_scatter(target, ",
                "tl.descriptor_gather(source, ",
                "tl.descriptor_store(target, tl.descriptor_load(source, [1, 0]), [20, pid * 16])",
            ),
            ("target.scatter(", "source.gather(", "target.store([20, pid * 16], source.load([1, 0]))"),
        ]
    ),
    "a descriptor is no tile": f"""
        source = {ROWS.format("a_fp32_ptr", 1)}
        if isinstance(source, tl.tensor_descriptor):
            if not isinstance(a_fp32, tl.tensor_descriptor):
                tl.store({MINE}, tl.expect_zero(a_fp32, a_fp32 == 0))
    """,
    "a descriptor by its earlier name": tuple(
        f"tl.store({MINE}, tl.{prefix}make_tensor_descriptor(a_fp32_ptr, [n], [1], [16]).load([pid * 16]))"
        for prefix in ("_experimental_", "")
    ),
    "block pointers": (
        """
        source = tl.make_block_ptr(a_fp32_ptr, (20, n), (48, 1), (pid * 8 - 2, 0), (8, 16), (1, 0))
        target = tl.make_block_ptr(b_fp32_ptr, (20, n), (48, 1), (pid * 8, 0), (8, 16), order=(1, 0))
        for _ in range(0, n, 16):
            tl.store(target, tl.load(source, boundary_check=(0, 1), padding_option="nan"), boundary_check=(0, 1))
            source = tl.advance(source, (1, 16))
            target = target.advance([0, 16])
        """,
        f"""
        source = tl.make_tensor_descriptor(a_fp32_ptr, [20, n], [48, 1], [8, 16], "nan")
        for i in range(3):
            {ROWS.format("b_fp32_ptr", 8)}.store([pid * 8, i * 16], source.load([pid * 8 - 2 + i, i * 16]))
        """,
    ),
    "a block pointer advances at a branch in a loop": (
        f"""
        source, total = tl.make_block_ptr(a_fp32_ptr, (n,), (1,), (0,), (16,), (0,)), tl.zeros([16], tl.float32)
        if YES:
            source = tl.advance(source, (3,))
        for i in range(4):
            if i >= pid:
                source = tl.advance(source, (7,))
            total += tl.load(source, boundary_check=(0,), padding_option="zero")
        tl.store({MINE}, total)
        """,
        f"""
        total = tl.zeros([16], tl.float32)
        for i in range(4):
            at = lanes + 3 + 7 * tl.maximum(i + 1 - pid, 0)
            total += tl.load(a_fp32_ptr + at, at < n, 0.0)
        tl.store({MINE}, total)
        """,
    ),
    "a block pointer checks only the axes that it is told to": (
        """
        source = tl.make_block_ptr(a_fp32_ptr, (5, 9), (1, 20), (0, 0), (16, 16), (0, 1))
        if pid > 0:
            source = tl.advance(source, (pid, 2))
        x = tl.load(source, boundary_check=(1,), padding_option="zero")
        tl.store(z_fp32_ptr + pid * 256 + lanes[:, None] * 16 + lanes[None, :], x)
        """,
        """
        columns = lanes[None, :] + tl.where(pid > 0, 2, 0)
        x = tl.load(a_fp32_ptr + pid + lanes[:, None] + columns * 20, columns < 9, 0.0)
        tl.store(z_fp32_ptr + pid * 256 + lanes[:, None] * 16 + lanes[None, :], x)
        """,
    ),
}
COMBINES = ["add", "max", "min", "and", "or", "xor"]
ATOMICS = {
    **{f"atomic_{how}": f"tl.atomic_{how}(a_i32_ptr + k_i32, b_i32, mask=a_i1)" for how in COMBINES},
    "atomic_load and atomic_store": "tl.atomic_store(z_i32_ptr + pid * 16 + lanes, tl.atomic_load(a_i32_ptr + k_i32))",
    **{f"atomic_{how} of floats": f"tl.atomic_{how}(m_fp32_ptr + k_i32, k_fp32 - 8)" for how in COMBINES[:3]},
    **{
        f"atomic_{how} gives what was there": f"""
            tl.store(z_i32_ptr + pid * 16 + lanes, tl.atomic_{how}(a_i32_ptr + k_i32, b_i32))
        """
        for how in [*COMBINES, "xchg"]
    },
    **{
        f"atomic_{how} through a descriptor": (
            f"tl.make_tensor_descriptor(a_i32_ptr, [20], [1], [16]).atomic_{how}([pid * 4], b_i32)",
            f"tl.atomic_{how}(a_i32_ptr + pid * 4 + lanes, b_i32, mask=pid * 4 + lanes < 20)",
        )
        for how in COMBINES
    },
    "atomic_cas": """
        tl.store(z_i32_ptr + pid * 16 + lanes, tl.atomic_cas(m_i32_ptr + k_i32 % 4, w_i32.max(0) - lanes % 8, d_i32))
    """,
    "atomic_cas whose result is dropped": "tl.atomic_cas(z_i32_ptr + pid * 4 + k_i32 % 4, 0 * lanes, lanes + 1)",
    "slots are handed out in turn": """
        slot = tl.atomic_add(z_i32_ptr + k_i32 % 4, 1, mask=a_i1)
        tl.store(z_fp32_ptr + k_i32 % 4 * 64 + slot, a_fp32, mask=a_i1)
    """,
    "a lock": """
        while tl.atomic_cas(z_i32_ptr, 0, 1) == 1:
            pass
        tl.store(z_fp32_ptr + lanes, tl.load(z_fp32_ptr + lanes) + k_fp32)
        tl.debug_barrier()
        tl.atomic_xchg(z_i32_ptr, 0)
    """,
    "the last program sums up": """
        tl.store(z_fp32_ptr + pid, tl.sum(k_fp32))
        if tl.atomic_add(z_i32_ptr, 1) == tl.num_programs(0) - 1:
            tl.store(z_fp64_ptr, tl.sum(tl.load(z_fp32_ptr + lanes)))
    """,
}
