"""The families of probes. Each takes a number of rounds, which multiplies its random inputs."""

from collections.abc import Callable, Iterable

from probe import Probe

from . import clusters, matrices, scalars, tensor_copies, textures, warp_groups

FAMILIES: dict[str, Callable[[int], Iterable[Probe]]] = {
    "integers": scalars.integers,
    "video": scalars.video,
    "floats": scalars.floats,
    "approximations": scalars.approximations,
    "conversions": scalars.conversions,
    "atomics": scalars.atomics,
    "warps": scalars.warps,
    "textures": textures.probes,
    "matrices": matrices.probes,
    "warp-groups": warp_groups.probes,
    "tensor-copies": tensor_copies.probes,
    "clusters": clusters.probes,
}
