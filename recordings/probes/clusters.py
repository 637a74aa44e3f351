"""Clusters: their special registers, each other's shared memory, and which launches a driver takes."""

import math
from collections.abc import Iterator

from probe import POISON, Launch, Probe, Triple, kernel, spellings

from .tensor_copies import COUNTING, MAP, ON_BARRIER, U16, WAIT, dense

SYNC = "barrier.cluster.arrive; barrier.cluster.wait;"
SHARED = ".shared .align 128 .b32 tile[32]; .shared .align 8 .b64 barrier;"


def registers(launch: Launch, directives: str = "") -> Probe:
    """Each block gives its special registers, a byte for each."""
    names = spellings("%<clusterid/nclusterid/cluster_ctaid/cluster_nctaid>.<x/y/z>")
    names += ["%cluster_ctarank", "%cluster_nctarank"]
    body = """mov.u32 %r0, %ctaid.z; mov.u32 %r1, %nctaid.y; mov.u32 %r2, %ctaid.y; mad.lo.u32 %r0, %r0, %r1, %r2;
mov.u32 %r1, %nctaid.x; mad.lo.u32 %r0, %r0, %r1, %block; mad.wide.u32 %out, %r0, 16, %out;
mov.pred %p0, %is_explicit_cluster; selp.u32 %r0, 1, 0, %p0; st.global.u8 [%out+14], %r0;
""" + "".join(f"mov.u32 %r0, {name}; st.global.u8 [%out+{index}], %r0;\n" for index, name in enumerate(names))
    name = f"grid={launch.grid} block={launch.block} cluster={launch.cluster}".replace(", ", ",")
    name += " large" * launch.allows_large_clusters + (directives and " " + directives)
    return Probe(
        name, kernel(body, directives=directives), launch, b"", POISON * 16 * math.prod(launch.grid), element_bytes=1
    )


def launches() -> Iterator[Probe]:
    one, grid = (1, 1, 1), (4, 6, 2)
    clusters: list[Triple | None] = [
        None,
        one,
        (2, 1, 1),
        (2, 2, 2),
        (1, 3, 2),
        (3, 1, 1),
        (4, 3, 1),
        (0, 0, 0),
        (2, 0, 1),
    ]
    yield from (registers(Launch(one, grid, cluster)) for cluster in clusters)
    for size in 5, 7, 8, 9, 16, 17, 32:
        yield from (registers(Launch(one, (size, 1, 1), (size, 1, 1), is_large)) for is_large in (False, True))
    yield registers(Launch((1024, 1, 1), (8, 1, 1), (8, 1, 1)))
    for directives in (
        ".reqnctapercluster 2, 1, 1",
        ".explicitcluster",
        ".explicitcluster .reqnctapercluster 2",
        ".maxclusterrank 2",
    ):
        yield from (
            registers(Launch(one, grid, cluster), directives)
            for cluster in (None, one, (2, 1, 1), (1, 2, 1), (4, 1, 1))
        )
    yield registers(Launch(one, (3, 1, 1)), ".reqnctapercluster 2, 1, 1")
    yield registers(Launch(one, (16, 1, 1)), ".reqnctapercluster 16, 1, 1")


def together(name: str, code: str, expected: int = 0) -> Probe:
    """Two clusters of four blocks, with one warp each. The output is each block's tile after `code` has run.

    `%r0` is the block's rank and `%r1` the thread's word of the tile. `%r2`, `%r3` and `%r4` are that word, the tile
    and the barrier of the next block. `%p0` holds in the first thread. Each barrier waits for `expected` bytes.
    """
    body = f"""mov.u32 %r0, %cluster_ctarank; mov.u32 %r3, tile; mad.lo.u32 %r1, %thread, 4, %r3; mov.u32 %r4, barrier;
add.u32 %r5, %r0, 1; and.b32 %r5, %r5, 3; st.shared.b32 [%r1], %id; setp.eq.u32 %p0, %thread, 0;
mapa.shared::cluster.u32 %r2, %r1, %r5; mapa.shared::cluster.u32 %r3, %r3, %r5; mapa.shared::cluster.u32 %r4, %r4, %r5;
@%p0 mbarrier.init.shared.b64 [barrier], 1; fence.mbarrier_init.release.cluster; fence.proxy.async;
{f"@%p0 mbarrier.arrive.expect_tx.shared.b64 _, [barrier], {expected};" if expected else ""}
mov.u64 %l0, map; cvta.param.u64 %l0, %l0; mov.u32 %r7, 0;
{SYNC}
{code};
{WAIT + " @!%p1 st.shared.b32 [%r1], -1;" if expected else ""}
{SYNC}
ld.shared.b32 %r5, [%r1]; mad.wide.u32 %out, %id, 4, %out; st.global.b32 [%out], %r5;"""
    launch, tensor = Launch((32, 1, 1), (8, 1, 1), (4, 1, 1)), dense(U16, (40, 20), (16, 4))
    if "%l0" not in code:
        body = body.replace("mov.u64 %l0, map; cvta.param.u64 %l0, %l0; ", "")
        return Probe(name, kernel(body, SHARED), launch, COUNTING[:2048], POISON * 1024)
    return Probe(name, kernel(body, SHARED, MAP), launch, COUNTING[:2048], POISON * 1024, tensor)


def exchanges() -> Iterator[Probe]:
    keep, generic = (
        f"{SYNC} st.shared.b32 [%r1], %r7",
        "cvt.u64.u32 %l1, %r1; cvta.shared.u64 %l1, %l1; mapa.u64 %l2, %l1, %r5",
    )
    yield together("ld.shared::cluster", f"ld.shared::cluster.b32 %r7, [%r2]; {keep}")
    yield together("st.shared::cluster", "st.shared::cluster.b32 [%r2], %id")
    yield together("atom.shared::cluster", "atom.shared::cluster.add.u32 %r7, [%r3], %id")
    yield together("mapa of a generic address", f"{generic}; ld.b32 %r7, [%l2]; {keep}")
    yield together("getctarank", f"getctarank.shared::cluster.u32 %r7, %r2; {keep}")
    yield together("getctarank of the block's own address", f"getctarank.shared::cluster.u32 %r7, %r1; {keep}")
    yield together("getctarank of a generic address", f"{generic}; getctarank.u64 %r7, %l2; {keep}")
    yield together("mapa less the block's own address", f"sub.u32 %r7, %r2, %r1; {keep}")
    for space in "shared::cta", "shared::cluster":
        for whose, address in ("own", "%l1"), ("mapped", "%l2"):
            code = f"{generic}; isspacep.{space} %p3, {address}; selp.u32 %r7, 1, 0, %p3; {keep}"
            yield together(f"isspacep.{space} of the {whose} address", code)
    yield together(
        "a load from a rank outside the cluster",
        f"mapa.shared::cluster.u32 %r2, %r1, 5; ld.shared::cluster.b32 %r7, [%r2]; {keep}",
    )
    yield together("st.async", f"st.async.weak.shared::cluster.{ON_BARRIER}.b32 [%r2], %id, [%r4]", 128)
    for operation in "add.u32", "min.s32", "inc.u32", "xor.b32":
        code = f"red.async.relaxed.cluster.shared::cluster.{ON_BARRIER}.{operation} [%r2], %id, [%r4]"
        yield together(f"red.async.{operation}", code, 128)
    between = f"async.bulk.shared::cluster.shared::cta.{ON_BARRIER}"
    yield together("cp.async.bulk between blocks", f"@%p0 cp.{between} [%r3+64], [tile], 64, [%r4]", 64)
    yield together(
        "cp.reduce.async.bulk between blocks", f"@%p0 cp.reduce.{between}.add.u32 [%r3+64], [tile], 64, [%r4]", 64
    )
    # Ranks 0 and 1 each send to themselves and to the block two further on.
    first = "setp.lt.and.u32 %p3, %r0, 2, %p0; shl.b32 %r8, 5, %r0; cvt.u16.u32 %h0, %r8; mul.lo.u32 %r8, %block, 8;"
    multicast = f"shared::cluster.global.{ON_BARRIER}.multicast::cluster [tile]"
    code = f"{first} mad.wide.u32 %in, %block, 128, %in; @%p3 cp.async.bulk.{multicast}, [%in], 128, [barrier], %h0"
    yield together("cp.async.bulk with multicast", code, 128)
    code = f"{first} @%p3 cp.async.bulk.tensor.2d.{multicast}, [%l0, {{%r8, 1}}], [barrier], %h0"
    yield together("cp.async.bulk.tensor with multicast", code, 128)
    yield together(
        "mbarrier.complete_tx", "@%p0 mbarrier.complete_tx.relaxed.cluster.shared::cluster.b64 [%r4], 48", 48
    )
    code = f"@%p0 mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%r4]; {WAIT} selp.u32 %r7, 1, 0, %p1; {keep}"
    yield together("mbarrier.arrive on another block's barrier", code)


def transactions() -> Probe:
    """After each step, which phases of a barrier for two arrivals have completed."""
    arrive, count = "mbarrier.arrive.shared.b64 _, [barrier]", "mbarrier.{}_tx.relaxed.cta.shared.b64 [barrier], {}"
    steps = [count.format("expect", 32), arrive, arrive, count.format("complete", 16), count.format("complete", 16)]
    steps += [
        count.format("complete", 8),
        arrive,
        "mbarrier.arrive.expect_tx.shared.b64 _, [barrier], 8",
        arrive,
        arrive,
    ]
    body = "mbarrier.init.shared.b64 [barrier], 2;\n"
    for index, step in enumerate(steps):
        body += f"{step}; mbarrier.test_wait.parity.shared.b64 %p0, [barrier], 0;\n"
        body += f"selp.u32 %r0, 1, 0, %p0; st.global.u32 [%out+{4 * index}], %r0;\n"
    return Probe("mbarrier.expect_tx", kernel(body, SHARED), Launch((1, 1, 1)), b"", POISON * 4 * len(steps))


def probes(_rounds: int) -> Iterator[Probe]:
    yield from launches()
    yield from exchanges()
    yield transactions()
