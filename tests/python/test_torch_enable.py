"""test_torch_enable.py cpu|gpu: radixlab.torch.enable(). Without a GPU its kernels stand in on the CPU."""

import contextlib
import importlib
import unittest
import warnings
from unittest import mock

from support import radixlab
from torch_support import DEVICE, ours, torch

overrides = importlib.import_module("radixlab._torch_overrides")

CALLS = {
    "sort": lambda t: torch.sort(t, descending=True),
    "stable sort": lambda t: t.sort(dim=0, stable=True),
    "argsort": lambda t: t.argsort(),
    "msort": torch.msort,
    "topk": lambda t: t.topk(5, 0, False),
    "unsorted topk": lambda t: torch.topk(t, 9, sorted=False).values.amin(-1),
    "kthvalue": lambda t: torch.kthvalue(t, 3, keepdim=True),
    "median": lambda t: t.median(1),
    "median of all": torch.median,
    "quantile": lambda t: torch.quantile(t, 0.3, 1),
}


def distinct(*shape):
    order = torch.randperm(torch.Size(shape).numel(), generator=torch.Generator().manual_seed(1))
    return order.reshape(shape).float().to(DEVICE)


LARGE, SMALL = distinct(128, 32800), distinct(12, 20)


@contextlib.contextmanager
def counting():
    with mock.patch.object(radixlab._core, "sort", wraps=radixlab._core.sort) as sort:
        yield sort


def is_enabled():
    with counting() as sort:
        LARGE[0].topk(1)
    return sort.called


class Enable(unittest.TestCase):
    def setUp(self):
        if DEVICE == "cpu":
            patch = mock.patch.object(overrides, "ON_CUDA", overrides.Overrides("CPU"))
            patch.start()
            self.addCleanup(patch.stop)
        self.addCleanup(ours.disable)

    def assert_same(self, result, expected):
        torch.testing.assert_close(result, expected, rtol=0, atol=0, equal_nan=True, check_stride=True)

    def test_results_are_the_same_and_large_calls_come_to_radixlab(self):
        for name, call in CALLS.items():
            for t in LARGE, LARGE.T, SMALL, SMALL.T:
                expected = call(t)
                with self.subTest(name, shape=t.shape), ours.enable(), counting() as sort:
                    self.assert_same(call(t), expected)
                    # On the CPU, PyTorch's quantile need not sort.
                    if t.numel() > SMALL.numel() and (name != "quantile" or DEVICE == "cuda"):
                        self.assertTrue(sort.called)

    def test_small_columns_stay_with_pytorch(self):
        with ours.enable(), counting() as sort:
            SMALL.sort(0), SMALL.topk(2, 0), SMALL.kthvalue(1), SMALL.median(0)
        sort.assert_not_called()

    def test_gradients_and_vmap_are_pytorchs(self):
        def gradient(call):
            t = LARGE.clone().requires_grad_()
            result = call(t)
            return torch.autograd.grad((result[0] if isinstance(result, tuple) else result).square().sum(), t)

        calls = [call for name, call in CALLS.items() if name != "argsort"]
        calls.append(torch.vmap(lambda row: row.topk(3).values))
        expected = list(map(gradient, calls))
        with ours.enable():
            self.assert_same(list(map(gradient, calls)), expected)

    def test_a_nan_is_the_median(self):
        t = LARGE.clone()
        t[3, 7] = torch.nan
        expected = t.median(), t.median(1)
        with ours.enable():
            self.assert_same((t.median(), t.median(1)), expected)

    def test_what_it_does_not_take_is_as_before(self):
        def outcome(call):
            try:
                return call()
            except (RuntimeError, IndexError) as error:
                return type(error), str(error)

        for call in [
            lambda: LARGE.sort(2),
            lambda: LARGE.topk(129, 0),
            lambda: LARGE.topk(-1),
            lambda: LARGE.kthvalue(0),
            lambda: LARGE.median(-3),
            lambda: LARGE.cfloat().sort(),
            lambda: (LARGE > 9).sort(stable=True).indices.tolist(),
            lambda: LARGE[:0].sort().values.shape,
            lambda: LARGE[0, 0].sort().indices.item(),
        ]:
            expected = outcome(call)
            with ours.enable(), counting() as sort:
                self.assertEqual(outcome(call), expected)
            sort.assert_not_called()

    def test_it_is_off_until_asked_for_and_blocks_nest(self):
        warnings.simplefilter("error")
        states = [is_enabled()]
        with self.assertRaises(KeyError), ours.enable():
            with ours.enable():
                states.append(is_enabled())
            states.append(is_enabled())
            raise KeyError
        states.append(is_enabled())
        for switch in ours.enable, ours.enable, ours.disable, ours.disable:
            switch()
            states.append(is_enabled())
        self.assertEqual(states, [False, True, True, False, True, True, False, False])


if __name__ == "__main__":
    unittest.main()
