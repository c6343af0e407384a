"""Writes the encoder's test fixture with Hugging Face's Whisper layers, all at once under a chunk mask.

Needs torch and transformers. Run it from the project's root.
"""

from pathlib import Path

import torch
from transformers import WhisperFeatureExtractor, WhisperModel

FIXTURE = Path("src/features/neural/reference.f32")
SAMPLES = 52_700
KEEP_EVERY = 11
CHUNK_ROWS = 10
CONTEXT_ROWS = 100
FLOOR_POWER = 1e-7


def signal() -> torch.Tensor:
    """A buzz that rises in pitch and pauses once, as in src/features/neural/tests.rs."""
    time_s = torch.arange(SAMPLES, dtype=torch.float64) / 16_000
    phase = 2 * torch.pi * (110 * time_s + 15 * time_s**2)
    harmonics = torch.arange(1, 37)[:, None]
    buzz = (torch.sin(harmonics * phase) / harmonics).sum(dim=0)
    sounding = (time_s < 1) | (time_s >= 1.3)
    return (0.1 * buzz * (1.2 + torch.sin(9 * time_s)) * sounding).float()


def log_mel(samples: torch.Tensor) -> torch.Tensor:
    spectrum = torch.stft(samples, 400, 160, window=torch.hann_window(400), pad_mode="constant", return_complex=True)
    filters = torch.from_numpy(WhisperFeatureExtractor().mel_filters).float()
    power = filters.T @ spectrum[:, :-1].abs() ** 2
    return (power.clamp(min=FLOOR_POWER).log10() + 4) / 4


def chunk_mask(rows: int) -> torch.Tensor:
    key = torch.arange(rows)
    start = (key // CHUNK_ROWS * CHUNK_ROWS)[:, None]
    seen = (key >= start - CONTEXT_ROWS) & (key < start + CHUNK_ROWS)
    return torch.where(seen, 0.0, -torch.inf)[None, None]


@torch.no_grad()
def main() -> None:
    encoder = WhisperModel.from_pretrained("openai/whisper-tiny", attn_implementation="eager").encoder.eval()
    gelu = torch.nn.functional.gelu
    rows = gelu(encoder.conv2(gelu(encoder.conv1(log_mel(signal())[None])))).permute(0, 2, 1)
    rows = rows + encoder.embed_positions.weight[: rows.shape[1]]
    for layer in encoder.layers[:2]:
        rows = layer(rows, chunk_mask(rows.shape[1]))
    FIXTURE.write_bytes(rows.flatten()[::KEEP_EVERY].numpy().astype("<f4").tobytes())


if __name__ == "__main__":
    main()
