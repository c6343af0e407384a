"""Loads the VST3 bundle in a real host, pedalboard. Usage: vst3_host.py BUNDLE"""

import sys
import unittest

import numpy as np
import pedalboard

RATES_HZ = (44_100, 48_000, 96_000)
BLOCK_SIZES = (1, 2, 3, 31, 64, 128, 441, 1_000, 4_096, 8_191, 8_192)


def awkward_audio(channels: int, frames: int) -> np.ndarray:
    """Noise beyond full scale, with values that any arithmetic on the way would change."""
    audio = np.random.default_rng(frames).uniform(-1.5, 1.5, (channels, frames)).astype(np.float32)
    audio[:, :3] = [-0.0, 1e-42, 3e38]
    return audio


class Vst3Host(unittest.TestCase):
    def setUp(self) -> None:
        self.plugin = pedalboard.load_plugin(sys.argv[1])

    def test_it_is_an_effect_without_latency(self) -> None:
        self.plugin.process(awkward_audio(2, 512), 48_000)
        self.assertEqual(self.plugin.name, "voicemap")  # type: ignore[attr-defined]
        self.assertTrue(self.plugin.is_effect)
        self.assertEqual(self.plugin.reported_latency_samples, 0)  # type: ignore[attr-defined]

    def test_audio_comes_back_bit_for_bit(self) -> None:
        for channels in (1, 2):
            for rate_hz in RATES_HZ:
                for block_size in BLOCK_SIZES:
                    with self.subTest(channels=channels, rate_hz=rate_hz, block_size=block_size):
                        audio = awkward_audio(channels, 2 * block_size + 1_000)
                        output = self.plugin.process(audio.copy(), rate_hz, buffer_size=block_size)
                        np.testing.assert_array_equal(output.view(np.uint32), audio.view(np.uint32))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
