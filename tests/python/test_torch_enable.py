"""test_torch_enable.py cpu|gpu: radixlab.torch.enable(). Without a GPU its kernels stand in on the CPU."""

import importlib
import sys
import unittest
import warnings
from functools import partial
from unittest import mock

from torch_support import DEVICE, on_gpu, ours, torch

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


def is_taken(call):
    before = torch.ops.radixlab._calls_taken()
    call()
    return torch.ops.radixlab._calls_taken() > before


def is_enabled():
    return is_taken(lambda: SMALL.topk(1))


def outcome(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            return call(), [str(warning.message)[:50] for warning in caught]
        except (RuntimeError, IndexError) as error:
            return type(error), str(error)


class Enable(unittest.TestCase):
    def setUp(self):
        if DEVICE == "cpu":
            patch = mock.patch.object(overrides, "ON_GPU", False)
            patch.start()
            self.addCleanup(patch.stop)
        self.addCleanup(ours.disable)

    def assert_same(self, result, expected):
        torch.testing.assert_close(result, expected, rtol=0, atol=0, equal_nan=True, check_stride=True)

    def test_results_are_the_same_and_come_from_radixlab(self):
        for name, call in CALLS.items():
            for t in LARGE, LARGE.T, SMALL, SMALL.T:
                expected = call(t)
                with self.subTest(name, shape=t.shape), ours.enable():
                    self.assert_same(call(t), expected)
                    # On the CPU, PyTorch's quantile need not sort.
                    if name != "quantile" or DEVICE == "cuda":
                        self.assertTrue(is_taken(partial(call, t)))

    def test_no_call_passes_through_python(self):
        events = []
        with ours.enable():
            sys.setprofile(lambda _frame, event, _argument: events.append(event))
            SMALL.sort(), SMALL.topk(2), SMALL.kthvalue(1), SMALL.median(0), SMALL.bool().sort()
            sys.setprofile(None)
        self.assertEqual(set(events), {"c_call", "c_return"})

    def test_no_tensor_is_kept(self):
        t, outs = SMALL.clone(), (SMALL.new_empty(0), SMALL.new_empty(0).long())
        with ours.enable():
            torch.sort(t, out=outs)
            outcome(lambda: t.topk(99))
            results = [*t.sort(0), *t.bool().sort(), *t[:0].kthvalue(1), t.median(), *ours.topk(t, 2)]
        self.assertEqual({tensor._use_count() for tensor in (t, *outs, *results)}, {1})

    def test_out_is_written_or_resized(self):
        for call in [
            partial(torch.sort, SMALL, dim=0),
            partial(torch.sort, SMALL, stable=True),
            partial(torch.topk, SMALL, 3, 0),
            partial(torch.kthvalue, SMALL, 2),
            partial(torch.median, SMALL, 0, True),
        ]:
            expected = tuple(call())
            for make in torch.zeros_like, lambda t: t.new_empty(0):
                outs = tuple(map(make, expected))
                with self.subTest(call=call), ours.enable():
                    self.assertTrue(is_taken(partial(call, out=outs)))
                    self.assert_same(outs, expected)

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
        def sort_into(values, indices=None, keys=SMALL):
            out = values, SMALL.long() if indices is None else indices
            return [(t.tolist(), t.stride()) for t in torch.sort(keys, out=out)]

        for call in [
            lambda: LARGE.sort(2),
            lambda: LARGE.topk(129, 0),
            lambda: LARGE.topk(-1),
            lambda: LARGE.kthvalue(0),
            lambda: LARGE.kthvalue(1, 2),
            lambda: LARGE.median(-3),
            lambda: LARGE[:0].median(0),
            lambda: LARGE[:0].kthvalue(1).values.shape,
            lambda: LARGE[0, 0].median(0).indices.item(),
            lambda: LARGE.cfloat().sort(),
            lambda: (LARGE > 9).sort(stable=True).indices.tolist(),
            lambda: LARGE[:0].sort().values.shape,
            lambda: LARGE[0, 0].sort().indices.item(),
            lambda: LARGE[:0].median().isnan().item(),
            lambda: sort_into(SMALL.double()),
            lambda: sort_into(SMALL.clone(), SMALL.int()),
            lambda: sort_into(SMALL.new_zeros(3)),
            lambda: sort_into(SMALL.new_zeros(20, 12).T),
            lambda: sort_into(SMALL.new_zeros(0), SMALL.new_zeros(0).long(), SMALL.T),
            lambda: sort_into(own := SMALL.clone(), keys=own),
        ]:
            expected = outcome(call)
            with ours.enable():
                self.assertEqual(outcome(call), expected)
                self.assertFalse(is_taken(partial(outcome, call)))

    def test_a_topk_that_pytorch_is_quicker_at_stays_with_it(self):
        rows = distinct(4, 8192)
        for keys, k, options, taken in [
            (rows, 256, {"sorted": False}, True),
            (rows, 257, {"sorted": False}, False),
            (rows[:, :200], 128, {"sorted": False}, True),
            (rows, 4096, {}, True),
            (rows.byte(), 256, {}, True),
            (rows.byte(), 257, {}, False),
            (rows.half(), 300, {}, True),
            (rows.T.contiguous().half(), 300, {"dim": 0}, False),
            (LARGE.T.contiguous().bfloat16(), 4096, {"dim": -2}, True),
        ]:
            call = partial(torch.topk, keys, k, **options)
            expected = call().values.sort(options.get("dim", -1)).values
            outs = keys.new_empty(0), keys.new_empty(0).long()
            with self.subTest(dtype=keys.dtype, k=k, **options), ours.enable():
                self.assertEqual((is_taken(call), is_taken(partial(call, out=outs))), (taken, taken))
                for values in call().values, outs[0]:
                    self.assertTrue(values.sort(options.get("dim", -1)).values.equal(expected))

    @on_gpu
    def test_running_out_of_memory_is_pytorchs_error(self):
        huge = SMALL[0, :1].expand(1 << 40)
        with ours.enable():
            for call in torch.sort, torch.median, ours.sort, partial(ours.topk, k=1):
                with self.assertRaises(torch.OutOfMemoryError):
                    call(huge)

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
