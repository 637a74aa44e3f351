"""Trains a small convolutional network with tinygrad, on the device that DEV names, and prints each step's loss.

The first argument lists the devices among which each batch is split. The step is compiled to a graph after two runs.
"""

import importlib
import json
import random
import sys
from typing import Any

# It is installed only for the suite.
tinygrad: Any = importlib.import_module("tinygrad")
Tensor, nn = tinygrad.Tensor, tinygrad.nn

SIDE, BATCH, STEPS = 8, 32, 20


def picture(label: int, noise: random.Random) -> list[float]:
    """A row, a column or a diagonal, in noise."""
    at = noise.randrange(SIDE)
    pixels = [(y == at, x == at, (x + y) % SIDE == at)[label] for y in range(SIDE) for x in range(SIDE)]
    return [pixel + noise.gauss(0, 0.1) for pixel in pixels]


def main() -> None:
    devices = tuple(sys.argv[1].split(","))
    noise = random.Random(1)
    Tensor.manual_seed(1)
    convolution, norm, classifier = nn.Conv2d(1, 8, 3), nn.LayerNorm(72), nn.Linear(72, 3)
    parameters = nn.state.get_parameters([convolution, norm, classifier])
    if len(devices) > 1:
        for parameter in parameters:
            parameter.to_(devices)
    optimizer = nn.optim.Adam(parameters, lr=0.01)

    def step(pictures: Any, labels: Any) -> Any:
        optimizer.zero_grad()
        # Stored, since a maximum's gradient looks for an equal value. The CPU back end would compute it a second time,
        # round it differently, and lose some gradients.
        features = convolution(pictures).gelu().contiguous()
        scores = classifier(norm(features.max_pool2d().flatten(1)))
        loss = scores.sparse_categorical_crossentropy(labels).backward()
        return loss.realize(*optimizer.schedule_step())

    compiled, losses = tinygrad.TinyJit(step), []
    with tinygrad.Context(TRAINING=1):
        for _ in range(STEPS):
            labels = [noise.randrange(3) for _ in range(BATCH)]
            batch = [Tensor([picture(label, noise) for label in labels]).reshape(BATCH, 1, SIDE, SIDE), Tensor(labels)]
            batch = [part.shard(devices, axis=0) if len(devices) > 1 else part for part in batch]
            batch = [part.contiguous().realize() for part in batch]
            # tinygrad launches a graph in one device's stream, and does not wait for the inputs that another is making.
            for device in devices:
                tinygrad.Device[device].synchronize()
            losses.append(compiled(*batch).item())
    print(json.dumps(losses))


if __name__ == "__main__":
    main()
