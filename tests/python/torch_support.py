"""What the tests of PyTorch share. The first argument, cpu or gpu, chooses their device."""

import unittest

import support
from support import np, radixlab

DEVICE = {"cpu": "cpu", "gpu": "cuda"}[support.device_argument()]
torch = support.require("torch")
if DEVICE == "cuda" and not torch.cuda.is_available():
    support.skip("this PyTorch has no GPU")
ours = radixlab.torch
on_gpu = unittest.skipUnless(DEVICE == "cuda", "needs a GPU")


def theirs(t, dim=-1, descending=False):
    return torch.sort(t, dim=dim, descending=descending, stable=True)


def ties(*shape, **options):
    """Few values, so that a gradient is right only if the sort is stable."""
    numbers = np.random.default_rng(shape).integers(0, 9, shape)
    return torch.tensor(numbers, dtype=torch.float32, device=DEVICE, **options)


def raw(t):
    t = t.detach().cpu()
    return (t.view(torch.int16) if t.dtype == torch.bfloat16 else t).numpy().tobytes()


class TensorTest(unittest.TestCase):
    def assert_equal(self, results, expected):
        for result, wanted in zip(results, expected, strict=True):
            self.assertEqual((result.dtype, result.shape), (wanted.dtype, wanted.shape))
            self.assertTrue(raw(result) == raw(wanted), f"\n{result}\n{wanted}")
