"""Trains a network on what `dataset.py` made: `train.py pitch|formants STEPS FOLDER`.

The layers and the meaning of each output are those of `src/signal/network.rs` and the two trackers. The last
fiftieth of the scenes is held out, and the loss on it is what settings are chosen by.
"""

import math
import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, log_softmax, relu

WIDTHS = {"pitch": 128, "formants": 192}
MEMORY, OUTPUTS = 64, 128
STREAMS, CHUNK = 96, 40
FORMANT_RANGES_HZ = [(180, 1500), (500, 4000), (1300, 5200), (2400, 6600)]


class Network(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.entry, self.memory = nn.Linear(inputs, width), nn.GRU(width, MEMORY)
        self.mixer, self.exit = nn.Linear(width + MEMORY, width), nn.Linear(width, OUTPUTS)

    def forward(self, inputs: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        with torch.autocast("cpu", torch.bfloat16):
            entered = relu(self.entry(inputs))
        remembered, memory = self.memory(entered.float(), memory)
        with torch.autocast("cpu", torch.bfloat16):
            mixed = relu(self.mixer(torch.cat([entered, remembered.bfloat16()], dim=-1)))
        return self.exit(mixed.float()), memory

    def save(self, path: Path) -> None:
        names = {
            f"memory.{part}_{side}_l0": f"gates_from_{source}.{part}"
            for part in ("weight", "bias")
            for side, source in (("ih", "entry"), ("hh", "memory"))
        }
        tensors = {names.get(name, name): value for name, value in self.state_dict().items()}
        save_file({name: value.bfloat16() if value.ndim == 2 else value for name, value in tensors.items()}, path)


def yes_or_no_loss(logits: Tensor, truth: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, truth.nan_to_num(), weight=truth.isfinite().float())


def frequency_loss(logits: Tensor, hz: Tensor, range_hz: tuple[int, int], bins: int, blur: float) -> Tensor:
    """Divergence from a bump at the true frequency. A logit beyond the bins stands for none, given as 0 Hz."""
    known = hz.isfinite()
    logits, hz = logits[known], hz[known]
    position = (hz / range_hz[0]).log() / math.log(range_hz[1] / range_hz[0]) * (bins - 1)
    distance = (torch.arange(logits.shape[1]) - position.clamp(0, bins - 1)[:, None]) / blur
    closeness = (-distance.square() / 2).clamp(min=-30)
    closeness[:, bins:] = torch.where(hz > 0, -30.0, 30.0)[:, None]
    target = log_softmax(closeness, dim=1)
    return (target.exp() * (target - log_softmax(logits, dim=1))).sum() / known.numel()


def losses(network: str, outputs: Tensor, truth: Tensor) -> Tensor:
    if network == "pitch":
        return torch.stack(
            [
                0.5 * frequency_loss(outputs[..., :96], truth[..., 0], (50, 1200), 96, 0.8),
                2 * yes_or_no_loss(outputs[..., 96], truth[..., 1]),
                yes_or_no_loss(outputs[..., 97], truth[..., 2]),
            ]
        )
    formants = [
        weight * frequency_loss(outputs[..., 31 * n : 31 * n + 31], truth[..., n], FORMANT_RANGES_HZ[n], 30, 0.6)
        for n, weight in enumerate([2, 1.5, 0.5, 0.2])
    ]
    scale_error = (outputs[..., 125] / 10 - (truth[..., 5] / 1.2).log().nan_to_num()) * truth[..., 5].isfinite()
    return torch.stack([*formants, yes_or_no_loss(outputs[..., 124], truth[..., 4]), 3 * scale_error.abs().mean()])


def main(network: str, steps: int, folder: Path) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    table = torch.from_numpy(np.load(folder / f"{network}.targets.npy"))
    starts, targets = table[:, 0].nonzero()[:, 0], table[:, 1:]
    inputs = torch.from_numpy(np.fromfile(folder / f"{network}.inputs", np.float16)).reshape(len(table), -1)
    held_out = len(starts) // 50
    model = Network(inputs.shape[1], WIDTHS[network])
    matrices = [value for value in model.parameters() if value.ndim == 2]
    optimizers = [
        torch.optim.Muon(matrices, lr=0.004, weight_decay=0.03, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam([value for value in model.parameters() if value.ndim == 1], lr=0.003),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 50, 1.3 * (1 - step / steps), 1))
        for optimizer in optimizers
    ]

    # Each stream reads on through the scenes with its memory kept, so that the network learns to run for long.
    at, memory = torch.zeros(STREAMS, dtype=torch.long), torch.zeros(1, STREAMS, MEMORY)
    for step in range(steps):
        restart = (torch.rand(STREAMS) < 0.05) | (at + CHUNK > starts[-held_out]) | (step == 0)
        at = torch.where(restart, starts[torch.randint(len(starts) - held_out - 1, (STREAMS,))], at)
        rows = at + torch.arange(CHUNK)[:, None]
        outputs, memory = model(inputs[rows].bfloat16(), memory.detach() * ~restart[:, None])
        at = at + CHUNK
        model.zero_grad()
        losses(network, outputs, targets[rows]).sum().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 2)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            schedule.step()
        if (step + 1) % 500 == 0:
            with torch.no_grad():
                rows = starts[-held_out:-2] + torch.arange(500)[:, None]
                outputs, _ = model(inputs[rows].bfloat16(), torch.zeros(1, rows.shape[1], MEMORY))
                print(step + 1, losses(network, outputs, targets[rows]).numpy().round(4), flush=True)
            model.save(folder / f"{network}.safetensors")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
